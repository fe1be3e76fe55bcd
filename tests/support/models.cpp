#include "tests/support/models.h"

#include "core/io/model_file.h"
#include "simulate/files.h"

namespace metarnn::test {

Model random_model(const Store& store, Shape shape, uint64_t seed, size_t members) {
  Model model{.preprocessing = store.fit_preprocessing(), .assembly = store.assembly()};
  shape.inputs = model.preprocessing.size();
  for (size_t member = 0; member < members; ++member)
    model.members.push_back(random_network(shape, seed + member));
  return model;
}

std::string simulated_store(const Scratch& folder, const simulate::Options& options, size_t block_rows) {
  simulate::write_store(simulate::Genome(options), folder / "store.h5", block_rows);
  return folder / "store.h5";
}

std::string random_model_file(const Scratch& folder, const Path& store, Shape shape, uint64_t seed) {
  write_model(folder / "model.h5", random_model(Store(store), std::move(shape), seed), {});
  return folder / "model.h5";
}

}  // namespace metarnn::test
