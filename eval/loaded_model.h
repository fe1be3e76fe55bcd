// Models ready to score, and their scores of the labels that they have not seen.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/dataset/builder.h"
#include "core/model/scorer.h"

namespace metarnn {

struct LoadedModel {
  std::string name;  // of its file
  Model model;
  std::unique_ptr<WindowScorer> scorer;

  VariantKind kind() const { return model.shape().kind; }
};

// At most one of each kind; missense first.
std::vector<LoadedModel> load_models(const Store& store, std::span<const Path> paths, const Device& device);

// The labels of the model's kind, without the variants that it was trained or validated on and without the
// others in their codons, which share most of their windows. Being left without either class is an
// InputError. The windows are those that `rule` has to choose among.
BuiltDataset build_unseen(const Store& store, const LoadedModel& model, const LabelOptions& labels,
                          TranscriptRule rule);

// `canonical` needs the other transcripts too, for a column that has no value on the first.
constexpr TranscriptRule windows_for(TranscriptRule rule) {
  return rule == TranscriptRule::all ? TranscriptRule::all : TranscriptRule::max;
}

}  // namespace metarnn
