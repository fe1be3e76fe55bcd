#include "train/training_set.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/genome/holdout.h"

namespace metarnn {
namespace {

using Groups = std::vector<std::vector<uint32_t>>;

template <typename Key>
Groups group_by(const std::vector<Key>& keys, Examples examples) {
  std::map<Key, std::vector<uint32_t>> by_key;
  for (const uint32_t example : examples) by_key[keys[example]].push_back(example);
  Groups groups;
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
  return groups;
}

Groups group_examples(const Dataset& dataset, Examples examples, SplitBy split) {
  if (split == SplitBy::gene) return group_by(dataset.genes, examples);
  return split == SplitBy::codon ? group_by(dataset.codons, examples) : group_by(dataset.variants, examples);
}

size_t live_rows(const Windows& windows, size_t window) {
  return std::ranges::count(std::span(windows.mask).subspan(window * windows.rows, windows.rows), 1);
}

void mask_context(Windows& windows) {
  for (size_t row = 0; row < windows.mask.size(); ++row) {
    if (row % windows.rows == kSnvCenterRow) continue;
    windows.mask[row] = 0;
    std::fill_n(&windows.x[row * windows.features], windows.features, 0.0F);
  }
}

}  // namespace

size_t TrainingSet::count_pathogenic(Examples examples) const {
  return std::ranges::count_if(examples, [&](uint32_t example) { return dataset->labels[example] == 1; });
}

TrainingSet make_training_set(const Dataset& dataset, const Recipe& recipe, const std::string& name) {
  TrainingSet set{&dataset, dataset.preprocessing.select(recipe.features)};
  set.windows = set.preprocessing == dataset.preprocessing ? dataset.windows
                                                           : prepare_windows(dataset, set.preprocessing);
  if (!recipe.context) mask_context(set.windows);

  std::vector<uint32_t> usable;
  for (uint32_t example = 0; example < dataset.size(); ++example) {
    if (dataset.kind == VariantKind::snv ? !set.windows.live(example, kSnvCenterRow)
                                         : live_rows(set.windows, example) == 0) {
      reject("{}: is damaged: the window of {} masks the variant itself. Make it again", name,
             dataset.variants[example].text());
    }
    if (!is_held_out(dataset.codons[example], recipe.holdout)) usable.push_back(example);
  }
  set.held_out = dataset.size() - usable.size();

  const size_t pathogenic = set.count_pathogenic(usable);
  const size_t benign = usable.size() - pathogenic;
  const std::string labels = fmt::format("{} pathogenic and {} benign labels{}", pathogenic, benign,
                                         set.held_out > 0 ? " outside the holdout" : "");
  if (pathogenic == 0 || benign == 0) reject("{}: has {}, and training needs both classes", name, labels);
  const Groups groups = group_examples(dataset, usable, recipe.split);
  auto split = stratified_split(groups, dataset.labels, recipe.validation, recipe.seed);
  if (!split) {
    reject(
        "{0}: its {1}, in {2} {3}{4}, cannot be split by {3} so that training and validation both get both "
        "classes. Add labels{5}",
        name, labels, groups.size(), metarnn::name(recipe.split), groups.size() == 1 ? "" : "s",
        recipe.split == SplitBy::gene ? ", or use split: codon" : "");
  }
  set.split = std::move(*split);
  set.has_context = std::ranges::any_of(
      set.split.training, [&](uint32_t example) { return live_rows(set.windows, example) > 1; });
  return set;
}

}  // namespace metarnn
