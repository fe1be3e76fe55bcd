#include "core/io/keras_file.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/features/column.h"
#include "core/features/windows.h"
#include "core/text.h"

namespace metarnn {
namespace {

using nlohmann::json;

class KerasReader {
 public:
  explicit KerasReader(const Hdf5Reader& file) : file_(file) {}

  Network read(const json& layers) {
    for (const json& layer : layers) read_layer(layer.at("class_name"), layer.at("config"));
    require(masks_ && !gru_groups_.empty() && has_output_,
            "a model that is not Masking, GRUs, dense layers and a sigmoid");
    require(shape_.gru.size() <= kMostLayers && shape_.dense.size() <= kMostLayers, "so many layers");
    shape_.kind = crops_ ? VariantKind::snv : VariantKind::indel;
    require(rows_ == window_rows(shape_.kind) && crops_ == returns_sequences_,
            "a window that is neither 11 rows read at the centre nor 58 read at the ends");

    Network network = zero_network(shape_);
    for (size_t layer = 0; layer < gru_groups_.size(); ++layer) {
      read_gru(gru_groups_[layer], "/forward_", network.gru[layer][0]);
      read_gru(gru_groups_[layer], "/backward_", network.gru[layer][1]);
    }
    for (size_t layer = 0; layer < dense_groups_.size(); ++layer) {
      DenseWeights& dense = network.dense[layer];
      dense.bias = array(dense_groups_[layer], "", "bias", dense.bias.size());
      dense.weight =
          transposed(array(dense_groups_[layer], "", "kernel", dense.weight.size()), dense.bias.size());
    }
    return network;
  }

 private:
  void require(bool supported, std::string_view what) const {
    if (!supported)
      reject("{}: is a Keras model that metarnn cannot run: it does not support {}", file_.name(), what);
  }

  size_t size_in(const json& value, size_t most) const {
    const auto size = value.get<size_t>();
    require(size >= 1 && size <= most, "a layer of that size");
    return size;
  }

  void read_layer(const std::string& kind, const json& config) {
    const std::string group = "/model_weights/" + config.at("name").get<std::string>();
    if (kind == "InputLayer") {
      rows_ = config.at("batch_input_shape").at(1);
      shape_.inputs = size_in(config.at("batch_input_shape").at(2), kMostColumns);
    } else if (kind == "Masking") {
      const json& value = config.at("mask_value");  // a number, or one for each feature
      masks_ = gru_groups_.empty() &&
               std::all_of(value.begin(), value.end(), [](const json& v) { return v == 0; });
    } else if (kind == "Bidirectional") {
      const json& gru = config.at("layer").at("config");
      require(config.at("layer").at("class_name") == "GRU" && config.at("merge_mode") == "concat" &&
                  gru.at("reset_after") == true && gru.at("activation") == "tanh" &&
                  gru.at("go_backwards") == false && gru.at("recurrent_activation") == "sigmoid" &&
                  dense_groups_.empty() && !crops_,
              "recurrent layers other than Keras's default GRU");
      shape_.gru.push_back(size_in(gru.at("units"), kMostUnits));
      returns_sequences_ = gru.at("return_sequences");
      gru_groups_.push_back(group);
    } else if (kind == "Cropping1D") {
      require(config.at("cropping") == json{kSnvCenterRow, kSnvCenterRow},
              "a crop to anything but the centre row");
      crops_ = true;
    } else if (kind == "Dense") {
      require(!has_output_, "layers after the sigmoid");
      has_output_ = config.at("activation") == "sigmoid" && config.at("units") == 1;
      require(has_output_ || config.at("activation") == "relu", "hidden layers without ReLU");
      if (!has_output_) shape_.dense.push_back(size_in(config.at("units"), kMostUnits));
      dense_groups_.push_back(group);
    } else {
      require(kind == "Flatten" || kind == "Dropout", "the layer " + quote(kind));
    }
  }

  // Keras nests a layer's arrays in groups whose names vary.
  std::string find_array(const std::string& group, std::string_view part, const std::string& leaf,
                         int depth) const {
    for (const std::string& child : file_.children(group)) {
      std::string path = fmt::format("{}/{}", group, child);
      if (!child.ends_with(":0") && depth > 0) path = find_array(path, part, leaf, depth - 1);
      if (path.ends_with('/' + leaf + ":0") && path.find(part) != std::string::npos) return path;
    }
    return "";
  }

  std::vector<float> array(const std::string& group, std::string_view part, const std::string& leaf,
                           size_t size) const {
    const std::string path = find_array(group, part, leaf, 3);
    file_.check(!path.empty(), group + " lacks its " + leaf);
    std::vector<float> values = file_.read<float>(path, size);
    file_.check(std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); }),
                path + " is not finite");
    return values;
  }

  // From [inputs, outputs] to [outputs, inputs].
  static std::vector<float> transposed(const std::vector<float>& values, size_t outputs) {
    std::vector<float> result(values.size());
    const size_t inputs = values.size() / outputs;
    for (size_t i = 0; i < values.size(); ++i) result[i % outputs * inputs + i / outputs] = values[i];
    return result;
  }

  void read_gru(const std::string& group, std::string_view direction, GruWeights& weights) const {
    const size_t gates = weights.input_bias.size();
    const std::vector<float> biases = array(group, direction, "bias", 2 * gates);
    weights = {transposed(array(group, direction, "kernel", weights.input.size()), gates),
               transposed(array(group, direction, "recurrent_kernel", weights.recurrent.size()), gates),
               {biases.data(), biases.data() + gates},
               {biases.data() + gates, biases.data() + 2 * gates}};
    // Keras orders the gates z, r, n.
    for (std::vector<float>* values :
         {&weights.input, &weights.recurrent, &weights.input_bias, &weights.recurrent_bias}) {
      float* second = values->data() + values->size() / 3;
      std::swap_ranges(values->data(), second, second);
    }
  }

  const Hdf5Reader& file_;
  Shape shape_;
  size_t rows_ = 0;
  bool masks_ = false;
  bool crops_ = false;
  bool returns_sequences_ = false;
  bool has_output_ = false;
  std::vector<std::string> gru_groups_;
  std::vector<std::string> dense_groups_;
};

}  // namespace

bool is_keras_file(const Hdf5Reader& file) {
  return file.attribute("keras_version").has_value();
}

Network read_keras(const Hdf5Reader& file) {
  try {
    return KerasReader(file).read(
        json::parse(file.attribute("model_config").value_or("")).at("config").at("layers"));
  } catch (const json::exception& error) {
    reject("{}: is a Keras file whose model metarnn cannot read: {}", file.name(), error.what());
  }
}

}  // namespace metarnn
