#include "core/io/model_for_store.h"

#include <algorithm>

#include "core/error.h"
#include "core/features/release.h"
#include "core/io/model_file.h"

namespace metarnn {
namespace {

// Training without context leaves the recurrent weights at zero.
bool learnt_from_context(const Model& model) {
  const std::vector<float>& recurrent = model.members[0].gru[0][0].recurrent;
  return !model.variants.empty() && std::ranges::any_of(recurrent, [](float weight) { return weight != 0; });
}

// A store has one kind of source, so any block with a missense row shows it.
bool lacks_codons(const Store& store) {
  const auto found =
      std::ranges::find_if(store.blocks(), [](const BlockSummary& b) { return b.missense_rows > 0; });
  if (found == store.blocks().end()) return false;
  Block block;
  store.read_block(found - store.blocks().begin(), block);
  return std::ranges::all_of(block.placements,
                             [](const Placement& placement) { return placement.direction == 0; });
}

}  // namespace

void require_suited(const Store& store, const Model& model, const std::string& model_name,
                    const std::string& model_source) {
  require_same_meanings(model_name, model_source, store.name(), store.provenance().source,
                        "Retrain on this store");
  if (learnt_from_context(model) && lacks_codons(store)) {
    reject(
        "{} reads the codons around a variant, and {} has none. Ingest a source with the columns aapos, "
        "codonpos, refcodon and cds_strand, or train with `--set context=false`",
        model_name, store.name());
  }
}

Model read_model_for(const Store& store, const Path& path) {
  Model model = read_model(path);
  require_suited(store, model, path.string(), read_provenance(Hdf5Reader(path)).source);
  return model;
}

}  // namespace metarnn
