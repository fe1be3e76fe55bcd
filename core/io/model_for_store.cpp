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

}  // namespace

void require_suited(const Store& store, const Model& model, const std::string& model_name,
                    const std::string& model_source) {
  require_same_meanings(model_name, model_source, store.name(), store.provenance().source,
                        "Retrain on this store");
  if (learnt_from_context(model) && !store.has_codons()) {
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
