// Classifies indels on every transcript of a store, and gives the windows of those that are in frame.
#pragma once

#include <vector>

#include "core/dataset/coding_regions.h"
#include "core/features/dataset.h"
#include "core/genome/indel.h"

namespace metarnn {

// A variant with no row this near is outside the coding sequence.
inline constexpr int32_t kIndelReach = 16;

struct IndelOnTranscript {
  const Transcript* transcript = nullptr;
  uint32_t index = 0;  // among the chromosome's transcripts
  CodingChange change;
};

struct ClassifiedIndel {
  IndelEffect effect = IndelEffect::outside;  // in_frame if it is so on any transcript
  // On the store's assembly. All spellings of an in-frame change give the same one here.
  Variant variant;
  std::vector<IndelOnTranscript> transcripts;  // all that it touches, highest-ranked first
  bool near_rows = false;                      // whether the store has anything to say of the place
};

struct TranscriptWindow {
  const Transcript* transcript = nullptr;
  size_t window = 0;  // in the dataset
};

// One for each thread.
class IndelClassifier {
 public:
  // Throws InputError if the store came from a plain table, without codons.
  explicit IndelClassifier(const Store& store);

  // For anything but an SNV.
  ClassifiedIndel classify(const Variant& variant, Assembly assembly);
  // Adds to `dataset` an example, complete but for `windows`, for each in-frame transcript that the rule
  // needs: the highest-ranked, all, or for `max` those whose windows differ. Returns which window serves each
  // transcript. One whose window would have no live row is left out.
  std::vector<TranscriptWindow> add_examples(const ClassifiedIndel& indel, TranscriptRule rule,
                                             bool pathogenic, Dataset& dataset);

 private:
  struct Surroundings;

  Surroundings surroundings(const Variant& variant, Spellings spellings);
  ClassifiedIndel classify_here(const Variant& variant);
  bool lifts_whole(const Variant& here, const Variant& there, Strand strand);

  const Store* store_;
  CodingRegions regions_;
};

}  // namespace metarnn
