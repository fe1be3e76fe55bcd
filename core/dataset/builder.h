// Joins variants to a store and gives their windows: for training, evaluation, calibration and explanation.
// Only the blocks that hold a variant are read, in parallel.
#pragma once

#include <optional>
#include <vector>

#include "core/features/dataset.h"
#include "core/io/label_file.h"
#include "core/io/store.h"

namespace metarnn {

// Both rules need a store with frequency columns.
struct FrequencyFilter {
  std::optional<double> highest;
  double highest_by_default = 1;  // unlike `highest`, it lets indels pass, whose frequencies no store has
  bool paper_rule = false;        // absent from at least one population database

  double limit() const { return highest.value_or(highest_by_default); }
};

// Which labels to use. cli/label_options.h declares the flags.
struct LabelOptions {
  Path labels;
  std::vector<Path> exclude;
  std::optional<Assembly> assembly;  // of the files that do not say; by default the store's
  ReviewFilter review;
  FrequencyFilter frequency;
};

struct WindowOptions {
  VariantKind kind = VariantKind::snv;
  // canonical: one window for each variant, on the highest-ranked transcript on which it is missense.
  // all: one for each such transcript. max: as all, less those whose window and comparison values repeat a
  // higher-ranked one's, and so cannot change a maximum.
  TranscriptRule transcripts = TranscriptRule::canonical;
};

struct BuiltDataset {
  Dataset dataset;
  Tally counts;           // what was skipped, by reason, and what was kept
  Provenance provenance;  // all but the command
};

// `preprocessing` may be of any of the store's features, or of none if only comparison columns are wanted.
// A wrong assembly is an InputError, as is being left without a pathogenic or without a benign variant.
BuiltDataset build_dataset(const Store& store, const Preprocessing& preprocessing, const LabelOptions& labels,
                           const WindowOptions& options = {});

// For variants from read_variants, or a list made by hand. One with no assembly is on the store's. The result
// may be empty, and then its counts say why.
BuiltDataset build_dataset(const Store& store, const Preprocessing& preprocessing, VariantList variants,
                           const WindowOptions& options = {});

bool has_frequencies(const Store& store);

}  // namespace metarnn
