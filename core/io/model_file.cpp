#include "core/io/model_file.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/io/example_arrays.h"
#include "core/text.h"

namespace metarnn {
namespace {

std::string member_group(size_t member) {
  return fmt::format("members/{}/", member);
}

Dimensions dimensions_of(const std::string& name, size_t values, size_t rows) {
  return name.ends_with("bias") ? Dimensions{rows} : Dimensions{rows, values / rows};
}

bool all_finite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

std::vector<size_t> read_layers(const Hdf5Reader& file, const std::string& name) {
  const std::vector<uint64_t> units = file.read<uint64_t>(name);
  if (units.size() > kMostLayers ||
      !std::ranges::all_of(units, [](uint64_t count) { return count >= 1 && count <= kMostUnits; })) {
    reject("{}: {} is past the limits of {} layers of 1 to {} units", file.name(), name, kMostLayers,
           kMostUnits);
  }
  return {units.begin(), units.end()};
}

Network read_network(const Hdf5Reader& file, const std::string& group, const Shape& shape) {
  Network network = zero_network(shape);
  for_each_array(network, [&](const std::string& name, std::vector<float>& values, size_t rows) {
    file.check(file.dimensions(group + name) == dimensions_of(name, values.size(), rows),
               group + name + " does not fit the model's shape");
    // Located arrays must have a checksum: weights replaced by another program would keep the model's
    // identity.
    file.read(file.locate(group + name), std::as_writable_bytes(std::span(values)), group + name);
    file.check(all_finite(values), group + name + " holds a weight that is not finite");
  });
  return network;
}

// What `metarnn info` shows. Nothing reads these back.
void describe(Hdf5Writer& file, const Model& model) {
  const auto validated = std::ranges::count(model.validated, 1);
  const bool uses_frequency = std::ranges::count(model.preprocessing.uses_frequency, 1) > 0;
  file.set_attribute("kind", std::string(name(model.shape().kind)));
  file.set_attribute("shape", model.shape().text());
  file.set_attribute("members", std::ssize(model.members));
  file.set_attribute("parameters", static_cast<int64_t>(parameter_count(model.members.front())));
  file.set_attribute("features", join(model.preprocessing.features, "\n"));
  file.set_attribute("uses_frequency", uses_frequency ? "yes" : "no");
  file.set_attribute("trained_on", std::ssize(model.variants) - validated);
  file.set_attribute("validated_on", validated);
  file.set_attribute("holdout", fmt::format("{}", model.holdout));
}

}  // namespace

Model read_model(const Path& path) {
  const Hdf5Reader file(path);
  if (file.attribute("keras_version")) {
    reject(
        "{}: is a Keras model, which only `metarnn predict` reads. The scaling of its inputs was never "
        "published, so it cannot score variants. For the published scores use `metarnn score --column "
        "MetaRNN_score`, or make a model with `metarnn train`",
        file.name());
  }
  require_format(file, kModelFormat);

  Model model;
  model.preprocessing = read_preprocessing(file);
  const auto kind = parse_variant_kind(file.read_text("kind"));
  file.check(kind.has_value(), "its kind is neither snv nor indel");
  const Shape shape{*kind, model.preprocessing.size(), read_layers(file, "gru_units"),
                    read_layers(file, "dense_units")};
  file.check(!shape.gru.empty(), "it has no GRU layer");
  // Before any memory is set aside: a layer's recurrent weights alone are 6 x units x units values.
  size_t least_bytes = 0;
  for (const size_t units : shape.gru) least_bytes += 6 * units * units * sizeof(float);
  file.check(least_bytes <= file.file_size(), "it is too small for its shape");
  const size_t members = file.children("members").size();
  file.check(members >= 1 && members <= kMostMembers,
             fmt::format("it has {} members, and the limits are 1 and {}", members, kMostMembers));
  for (size_t member = 0; member < members; ++member) {
    model.members.push_back(read_network(file, member_group(member), shape));
  }

  model.config = file.read_text("config");
  const auto assembly = read_provenance(file).assembly;
  file.check(assembly.has_value(), "it names no assembly");
  model.assembly = *assembly;
  model.variants = read_variants(file, "training/variant");
  model.codons = read_loci(file, "training/codon", model.variants.size());
  model.validated = file.read<uint8_t>("training/validated", model.variants.size());
  model.holdout = file.read<double>("training/holdout", 1).front();
  file.check(model.holdout >= 0 && model.holdout < 1, "its holdout is not a share");
  model.checksum = content_checksum(file);
  file.check(!model.checksum.empty(), "it has no checksum");
  return model;
}

void write_model(const Path& path, const Model& model, const Provenance& provenance) {
  Hdf5Writer file(path);
  const Shape& shape = model.shape();
  file.write_text("kind", std::string(name(shape.kind)));
  file.write("gru_units", shape.gru);
  file.write("dense_units", shape.dense);
  for (size_t member = 0; member < model.members.size(); ++member) {
    for_each_array(
        model.members[member], [&](const std::string& name, const std::vector<float>& values, size_t rows) {
          if (!all_finite(values)) fail("{}: not written: {} is not finite", path.string(), name);
          file.write(member_group(member) + name, values, dimensions_of(name, values.size(), rows));
        });
  }
  write_preprocessing(file, model.preprocessing);
  file.write_text("config", model.config);
  write_variants(file, "training/variant", model.variants);
  write_loci(file, "training/codon", model.codons);
  file.write("training/validated", model.validated);
  file.write("training/holdout", std::array{model.holdout});
  describe(file, model);

  Provenance own = provenance;
  own.assembly = model.assembly;
  finish_file(file, kModelFormat, own);
}

}  // namespace metarnn
