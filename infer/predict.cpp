#include "infer/predict.h"

#include <algorithm>
#include <cmath>

#include "core/dataset/score_windows.h"
#include "core/error.h"
#include "core/io/dataset_file.h"
#include "core/io/keras_file.h"
#include "core/io/model_file.h"

namespace metarnn {
namespace {

Windows read_bare_windows(const Hdf5Reader& file) {
  const Dimensions size = file.has("/x") ? file.dimensions("/x") : Dimensions();
  if (size.size() != 3 || size[1] == 0 || size[2] == 0) {
    reject(
        "{}: has no windows. They must be an array /x of [count, rows, features], as `metarnn dataset` "
        "writes",
        file.name());
  }
  Windows windows{size[1], size[2], file.read<float>("/x")};
  if (file.has("/mask")) {
    windows.mask = file.read<uint8_t>("/mask", size[0] * size[1]);
    return windows;
  }
  windows.mask.resize(size[0] * size[1]);
  for (size_t i = 0; i < windows.x.size(); ++i)
    windows.mask[i / windows.features] |= windows.x[i] != 0 ? 1 : 0;
  return windows;
}

}  // namespace

void require_fit(const Windows& windows, const Shape& shape, const std::string& file) {
  if (windows.rows != window_rows(shape.kind) || windows.features != shape.inputs) {
    reject("{}: its windows are {} rows of {} features, and the model takes {} rows of {}", file,
           windows.rows, windows.features, window_rows(shape.kind), shape.inputs);
  }
  for (size_t w = 0; w < windows.size(); ++w) {
    bool has_live_row = false;
    for (size_t r = 0; r < windows.rows; ++r) {
      if (!windows.live(w, r)) continue;
      has_live_row = true;
      const std::span<const float> row = windows.row(w, r);
      if (!std::all_of(row.begin(), row.end(), [](float value) { return std::abs(value) < 1e15F; })) {
        reject("{}: /x[{}, {}] holds NaN, or a value too large to be a standardised feature", file, w, r);
      }
    }
    if (shape.kind == VariantKind::snv ? !windows.live(w, kSnvCenterRow) : !has_live_row) {
      reject("{}: /x[{}] has no variant in it: {} masked", file, w,
             shape.kind == VariantKind::snv ? "its centre row is" : "all of its rows are");
    }
  }
}

std::vector<float> predict(const Path& model_path, const Path& data, const Device& device) {
  Model model;
  if (const Hdf5Reader model_file(model_path); is_keras_file(model_file)) {
    model.members = {read_keras(model_file)};
  } else {
    model = read_model(model_path);
  }

  const Hdf5Reader file(data);
  if (file.attribute("format").value_or("").starts_with("metarnn ")) require_format(file, kDatasetFormat);
  Windows windows;
  if (has_format(file, kDatasetFormat) && model.preprocessing.size() > 0) {
    const Dataset dataset = read_dataset(file);
    try {
      windows = prepare_windows(dataset, model.preprocessing);
    } catch (const InputError& error) {
      reject("{} does not fit {}: {}", model_path.string(), file.name(), error.what());
    }
  } else {
    windows = read_bare_windows(file);
  }
  require_fit(windows, model.shape(), file.name());
  return score_windows(*device.window_scorer(model.members), windows);
}

}  // namespace metarnn
