#include "phenotype/model_file.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "phenotype/training_set.h"

namespace metarnn::phenotype {
namespace {

constexpr std::string_view kLogistic = "logistic/";

std::string network_group(size_t member) {
  return fmt::format("networks/{}/", member);
}

std::string layer_name(std::string_view group, size_t layer, size_t layers) {
  return layer + 1 == layers ? fmt::format("{}output/", group) : fmt::format("{}hidden{}/", group, layer);
}

std::string thresholds_name(ModelKind kind) {
  return fmt::format("thresholds/{}", name(kind));
}

// Every array must have its checksum: numbers replaced by another program would keep the model's identity.
template <typename T>
std::vector<T> read_numbers(const Hdf5Reader& file, const std::string& name, const Dimensions& dimensions) {
  file.check(file.dimensions(name) == dimensions, name + " does not fit the model's shape");
  std::vector<T> values = file.read<T>(name);
  file.read(file.locate(name), std::as_writable_bytes(std::span(values)), name);
  file.check(std::ranges::all_of(values, [](T value) { return std::isfinite(value); }),
             name + " holds a number that is not finite");
  return values;
}

WideDeep read_network(const Hdf5Reader& file, std::string_view group, std::span<const size_t> hidden,
                      const Model& model) {
  WideDeep network;
  for (size_t layer = 0; layer <= hidden.size(); ++layer) {
    const bool last = layer == hidden.size();
    const size_t outputs = last ? model.traits.size() : hidden[layer];
    const size_t inputs =
        (layer > 0 ? hidden[layer - 1] : 0) + (layer == 0 || last ? model.features.size() : 0);
    const std::string name = layer_name(group, layer, hidden.size() + 1);
    network.push_back({read_numbers<float>(file, name + "weight", {outputs, inputs}),
                       read_numbers<float>(file, name + "bias", {outputs})});
  }
  return network;
}

void write_network(Hdf5Writer& file, std::string_view group, const WideDeep& network) {
  for (size_t layer = 0; layer < network.size(); ++layer) {
    const auto& [weight, bias] = network[layer];
    const std::string name = layer_name(group, layer, network.size());
    file.write(name + "weight", weight, {bias.size(), weight.size() / bias.size()});
    file.write(name + "bias", bias);
  }
}

Features read_features(const Hdf5Reader& file) {
  Features features{.identities = file.read_strings("variants/identity"),
                    .names = file.read_strings("variants/name"),
                    .uncalled_values = file.read<float>("variants/uncalled_value"),
                    .pools = file.read_strings("pools")};
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  file.check(features.size() > 0 && features.identities.size() == features.names.size() &&
                 features.uncalled_values.size() == features.names.size() &&
                 std::ranges::all_of(features.uncalled_values, is_share) &&
                 std::ranges::is_sorted(features.identities) && std::ranges::is_sorted(features.pools),
             "its features are inconsistent");
  return features;
}

}  // namespace

Model read_model(const Path& path, Provenance& provenance) {
  const Hdf5Reader file(path);
  require_format(file, kModelFormat);
  provenance.add_input(path, content_checksum(file));
  Model model{read_recipe(Config::parse(file.read_text("config"), "the config in " + file.name())),
              file.read_strings("traits"), read_features(file)};
  file.check(!model.traits.empty(), "it has no trait");
  if (model.recipe.kind != ModelKind::network) {
    model.logistic = read_network(file, kLogistic, {}, model);
    model.logistic_c = read_numbers<double>(file, "logistic/C", {model.traits.size()});
  }
  if (model.recipe.kind != ModelKind::logistic) {
    const std::vector<size_t> hidden = file.read<size_t>("hidden_units");
    file.check(!hidden.empty() && std::ranges::count(hidden, 0) == 0, "its networks have no hidden units");
    for (size_t member = 0; member < kInnerFolds; ++member) {
      model.networks.push_back(read_network(file, network_group(member), hidden, model));
    }
  }
  for (const ModelKind kind : parts_of(model.recipe.kind)) {
    model.thresholds[kind] = read_numbers<double>(file, thresholds_name(kind), {model.traits.size()});
  }
  model.from_vcf = file.read_text("training/calls") == "vcf";
  model.contigs = file.read_strings("training/contigs");
  model.fingerprints = file.read<uint64_t>("training/fingerprints");
  return model;
}

void write_model(Hdf5Writer& file, const Model& model, const Provenance& provenance) {
  file.write_text("config", model.recipe.yaml);
  file.write_strings("traits", model.traits);
  file.write_strings("variants/identity", model.features.identities);
  file.write_strings("variants/name", model.features.names);
  file.write("variants/uncalled_value", model.features.uncalled_values);
  file.write_strings("pools", model.features.pools);
  write_network(file, kLogistic, model.logistic);
  if (!model.logistic.empty()) file.write("logistic/C", model.logistic_c);
  if (!model.networks.empty()) file.write("hidden_units", model.recipe.network.layers);
  for (size_t member = 0; member < model.networks.size(); ++member) {
    write_network(file, network_group(member), model.networks[member]);
  }
  for (const ModelKind kind : parts_of(model.recipe.kind))
    file.write(thresholds_name(kind), model.thresholds[kind]);
  file.write_text("training/calls", model.from_vcf ? "vcf" : "table");
  file.write_strings("training/contigs", model.contigs);
  file.write("training/fingerprints", model.fingerprints);

  // What `metarnn info` shows. Nothing reads these back.
  file.set_attribute("kind", std::string(name(model.recipe.kind)));
  file.set_attribute("traits", join(model.traits, ", "));
  file.set_attribute("common_variants", std::ssize(model.features.names));
  file.set_attribute("pools", std::ssize(model.features.pools));
  file.set_attribute("trained_on", std::ssize(model.fingerprints));
  finish_file(file, kModelFormat, provenance);
}

}  // namespace metarnn::phenotype
