#include "eval/loaded_model.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/io/model_for_store.h"
#include "core/text.h"
#include "eval/seen.h"

namespace metarnn {

std::vector<LoadedModel> load_models(const Store& store, std::span<const Path> paths, const Device& device) {
  std::vector<LoadedModel> models;
  for (const Path& path : paths) {
    LoadedModel loaded{path.string(), read_model_for(store, path)};
    for (const LoadedModel& earlier : models) {
      if (earlier.kind() != loaded.kind()) continue;
      reject("{} and {} are both {} models. Give one model, or one for missense variants and one for indels",
             earlier.name, loaded.name, name(loaded.kind()));
    }
    loaded.scorer = device.window_scorer(loaded.model.members);
    const auto place = loaded.kind() == VariantKind::snv ? models.begin() : models.end();
    models.insert(place, std::move(loaded));
  }
  return models;
}

BuiltDataset build_unseen(const Store& store, const LoadedModel& model, const LabelOptions& labels,
                          TranscriptRule rule) {
  const Seen seen(model.model, store.assembly(), store.lift());
  if (!seen.can_tell()) {
    reject(
        "{}: was trained on {} variants, and {} has only {} positions, so they cannot be left out. Use a "
        "store that has the model's assembly",
        model.name, name(model.model.assembly), store.name(), name(store.assembly()));
  }
  BuiltDataset built =
      build_dataset(store, model.model.preprocessing, labels, {model.kind(), windows_for(rule)});
  built.provenance.add_input(model.name, model.model.checksum);
  const Dataset& all = built.dataset;
  const std::vector<size_t> starts = all.variant_starts();
  std::vector<size_t> kept;
  std::array<size_t, 2> unseen{};
  size_t trained = 0;
  size_t in_codons = 0;
  for (size_t v = 0; v + 1 < starts.size(); ++v) {
    const Variant& variant = all.variants[starts[v]];
    const std::span<const Locus> codons = std::span(all.codons).subspan(starts[v], starts[v + 1] - starts[v]);
    if (seen.has_variant(variant)) {
      ++trained;
    } else if (std::ranges::any_of(codons, [&](Locus codon) { return seen.shares_codon(variant, codon); })) {
      ++in_codons;
    } else {
      ++unseen[all.labels[starts[v]]];
      for (size_t window = starts[v]; window < starts[v + 1]; ++window) kept.push_back(window);
    }
  }
  if (unseen[0] == 0 || unseen[1] == 0) {
    reject(
        "{}: has {} pathogenic and {} benign variants that {} has not seen, and both classes are needed. It "
        "was trained or validated on {} of them, and {} more share their codons. Use newer labels, or train "
        "with `holdout: 0.25`",
        labels.labels.string(), with_commas(unseen[1]), with_commas(unseen[0]), model.name,
        with_commas(trained), with_commas(in_codons));
  }
  built.counts.add("left out: the model was trained or validated on it", trained);
  built.counts.add("left out: in a codon that the model has seen", in_codons);
  built.counts.add("unseen pathogenic variants", unseen[1]);
  built.counts.add("unseen benign variants", unseen[0]);
  if (kept.size() < all.size()) built.dataset = all.select(kept);
  return built;
}

}  // namespace metarnn
