#include "core/dataset/builder.h"

#include <algorithm>
#include <map>

#include "core/dataset/example_source.h"
#include "core/dataset/locate.h"
#include "core/error.h"
#include "core/io/ordered_pipeline.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

std::unique_ptr<ExampleSource> example_source(const Store& store, const WindowOptions& options) {
  return (options.kind == VariantKind::snv ? snv_examples : indel_examples)(store, options.transcripts);
}

// `list` is sorted, so a variant's records are adjacent and the benign ones come first.
void keep_one_of_each(VariantList& list) {
  std::vector<Label> kept;
  for (auto first = list.labels.begin(); first != list.labels.end();) {
    const auto end = std::find_if(first, list.labels.end(),
                                  [&](const Label& label) { return label.variant != first->variant; });
    if (first->pathogenic != end[-1].pathogenic) {
      list.counts.add("skipped: labelled both pathogenic and benign", end - first);
    } else {
      list.counts.add_if_any("skipped: repeat of an earlier allele", end - first - 1);
      kept.push_back(std::move(*first));
    }
    first = end;
  }
  list.labels = std::move(kept);
}

// `list` must be on the store's assembly.
void choose_variants(VariantList& list, VariantKind kind) {
  const bool snvs = kind == VariantKind::snv;
  list.counts.add_if_any(
      snvs ? "skipped: not an SNV" : "skipped: an SNV",
      std::erase_if(list.labels, [&](const Label& label) { return label.variant.is_snv() != snvs; }));
  keep_one_of_each(list);
}

// gnomAD's exomes and genomes are one database; any other frequency column is one of its own.
bool is_absent_from_a_database(const Dataset& dataset, size_t window) {
  std::map<std::string, bool> seen_in;
  const auto note = [&](const Column& column, bool seen) {
    if (column.is_frequency)
      seen_in[to_lower(column.name).starts_with("gnomad") ? "gnomad" : column.name] |= seen;
  };
  const std::span<const Code> own = dataset.alleles(window, kSnvCenterRow);
  for (size_t i = 0; i < own.size(); ++i) note(dataset.columns[i], own[i] != 0);
  const size_t width = dataset.comparison_columns.size();
  for (size_t i = 0; i < width; ++i)
    note(dataset.comparison_columns[i], dataset.comparisons[window * width + i] > 0);
  return std::ranges::any_of(seen_in, [](const auto& database) { return !database.second; });
}

// The windows of the variants that pass.
std::vector<size_t> filter_by_frequency(const Dataset& dataset, const FrequencyFilter& filter,
                                        Tally& counts) {
  // The limit takes the same rounding as the stored values, so that a frequency equal to it passes.
  const Column coding{.is_frequency = true};
  const auto highest = static_cast<float>(coding.value(coding.encode(filter.limit())).value_or(1));
  std::vector<size_t> kept;
  const std::vector<size_t> starts = dataset.variant_starts();
  for (size_t v = 0; v + 1 < starts.size(); ++v) {
    if (dataset.frequencies[starts[v]] > highest) {
      counts.add("skipped: above the highest frequency");
    } else if (filter.paper_rule && !is_absent_from_a_database(dataset, starts[v])) {
      counts.add("skipped: seen in every population database");
    } else {
      for (size_t window = starts[v]; window < starts[v + 1]; ++window) kept.push_back(window);
    }
  }
  return kept;
}

// Makes room for `more` values. Doubling would touch twice the memory, so this aims at the size that is
// likely once all of the work is done.
template <typename T>
void make_room(std::vector<T>& values, size_t more, double share_done) {
  const size_t needed = values.size() + more;
  if (needed <= values.capacity()) return;
  values.reserve(static_cast<size_t>(static_cast<double>(needed) * std::min(1.25 / share_done, 16.0)));
}

BuiltDataset join(const Store& store, const Preprocessing& preprocessing, const VariantList& list,
                  const FrequencyFilter& filter, const WindowOptions& options) {
  const Dataset blank{.kind = options.kind,
                      .assembly = store.assembly(),
                      .preprocessing = preprocessing,
                      .windows = {window_rows(options.kind), preprocessing.size()},
                      .columns = store.columns().features,
                      .comparison_columns = store.columns().comparisons};
  BuiltDataset built{blank, list.counts, {.assembly = store.assembly(), .source = store.provenance().source}};
  built.provenance.add_input(store.name(), store.checksum());
  built.provenance.add_input(list.name, list.checksum);

  const FeatureBinding binding(preprocessing, blank.columns);
  struct Work {
    std::unique_ptr<ExampleSource> source;
    RowPreparer preparer;
    std::span<const Label> labels;
    Dataset examples;
    std::vector<size_t> kept;
    Tally counts;
  };
  const auto runs =
      split_by_block(store, std::span(list.labels), [](const Label& l) { return l.variant.locus; });
  size_t next = 0;
  size_t done = 0;
  Progress progress("join", list.labels.size(), "variants");
  const auto take = [&](Work& work) {
    if (next < runs.size()) work.labels = runs[next];
    return next++ < runs.size();
  };
  const auto build = [&](Work& work) {
    work.examples = blank;
    work.counts = {};
    work.source->add(work.labels, work.examples, work.counts);
    work.examples.windows = prepare_windows(work.examples, work.preparer);
    work.kept = filter_by_frequency(work.examples, filter, work.counts);
  };
  const auto append = [&](const Work& work) {
    done += work.labels.size();
    const double share = static_cast<double>(done) / static_cast<double>(list.labels.size());
    make_room(built.dataset.windows.x, work.examples.windows.x.size(), share);
    make_room(built.dataset.allele_codes, work.examples.allele_codes.size(), share);
    for (const size_t window : work.kept) built.dataset.add(work.examples, window);
    built.counts.add(work.counts);
    progress.advance(work.labels.size());
  };
  run_in_order(
      [&] { return std::make_unique<Work>(Work{example_source(store, options), RowPreparer(binding)}); },
      take, build, append);
  return built;
}

void count_classes(BuiltDataset& built, const std::string& file) {
  const std::vector<size_t> starts = built.dataset.variant_starts();
  const auto pathogenic = static_cast<size_t>(std::count_if(
      starts.begin(), starts.end() - 1, [&](size_t window) { return built.dataset.labels[window] != 0; }));
  const size_t benign = starts.size() - 1 - pathogenic;
  if (pathogenic == 0 || benign == 0) {
    std::string skipped;
    for (const auto& [reason, count] : built.counts.entries()) {
      skipped += fmt::format("\n  {} {}", with_commas(count), reason);
    }
    reject(
        "{}: gives {} pathogenic and {} benign variants, and both classes are needed. Check its labels, its "
        "assembly and the filters{}",
        file, with_commas(pathogenic), with_commas(benign), skipped);
  }
  built.counts.add("pathogenic variants", pathogenic);
  built.counts.add("benign variants", benign);
}

}  // namespace

bool has_frequencies(const Store& store) {
  return std::ranges::any_of(store.columns().features, &Column::is_frequency) ||
         std::ranges::any_of(store.columns().comparisons, &Column::is_frequency);
}

BuiltDataset build_dataset(const Store& store, const Preprocessing& preprocessing, const LabelOptions& labels,
                           const WindowOptions& options) {
  const FrequencyFilter& filter = labels.frequency;
  const bool snvs = options.kind == VariantKind::snv;
  if ((snvs ? filter.limit() : filter.highest.value_or(1)) < 1 || filter.paper_rule) {
    if (!has_frequencies(store)) {
      reject(
          "{}: has no frequency column to filter by. Add one to the store, or filter the labels yourself and "
          "give --max-frequency 1 without --paper-rule",
          store.name());
    }
    if (!snvs) {
      reject(
          "a store has no frequencies of indels. Filter the labels yourself, and give --max-frequency 1 "
          "without --paper-rule");
    }
  }
  VariantList list = read_labels(labels.labels, labels.review, store.assembly(), labels.assembly);
  move_to_store(store, list, options.kind);
  choose_variants(list, options.kind);

  Provenance exclusions;
  for (const Path& path : labels.exclude) {
    VariantList excluded = read_variants(path, store.assembly());
    if (!excluded.assembly) excluded.assembly = labels.assembly;
    move_to_store(store, excluded, options.kind);
    const auto is_excluded = [&](const Label& label) {
      return std::ranges::binary_search(excluded.labels, label.variant, {}, &Label::variant);
    };
    list.counts.add("skipped: in " + path.filename().string(), std::erase_if(list.labels, is_excluded));
    exclusions.add_input(path, excluded.checksum);
  }

  BuiltDataset built = join(store, preprocessing, list, filter, options);
  std::ranges::copy(exclusions.inputs, std::back_inserter(built.provenance.inputs));
  if (!snvs && filter.limit() < 1) {
    built.counts.add("kept at any frequency, since a store has none for indels",
                     built.dataset.variant_starts().size() - 1);
  }
  count_classes(built, list.name);
  return built;
}

BuiltDataset build_dataset(const Store& store, const Preprocessing& preprocessing, VariantList variants,
                           const WindowOptions& options) {
  move_to_store(store, variants, options.kind);
  choose_variants(variants, options.kind);
  return join(store, preprocessing, variants, {}, options);
}

}  // namespace metarnn
