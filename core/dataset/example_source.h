// Where a variant becomes a window: one source for each kind of variant.
#pragma once

#include <memory>
#include <span>

#include "core/features/dataset.h"
#include "core/io/label_file.h"
#include "core/io/store.h"

namespace metarnn {

// Keeps its working memory between calls. One for each thread.
class ExampleSource {
 public:
  ExampleSource() = default;
  virtual ~ExampleSource() = default;
  ExampleSource(const ExampleSource&) = delete;
  ExampleSource& operator=(const ExampleSource&) = delete;

  // Adds each label's examples to `dataset`, or counts why it has none. Everything is filled in but
  // `windows`, which the builder prepares from the allele codes. `labels` are on the store's assembly, sorted
  // and distinct, and start in one block or between the same two.
  virtual void add(std::span<const Label> labels, Dataset& dataset, Tally& counts) = 0;
};

// WindowOptions says what `rule` means here.
std::unique_ptr<ExampleSource> snv_examples(const Store& store, TranscriptRule rule);
std::unique_ptr<ExampleSource> indel_examples(const Store& store, TranscriptRule rule);

}  // namespace metarnn
