// A trained model: everything that scoring needs, and what it was trained on.
#pragma once

#include <string>
#include <vector>

#include "core/features/preprocessing.h"
#include "core/genome/variant.h"
#include "core/model/network.h"

namespace metarnn {

inline constexpr size_t kMostMembers = 64;

struct Model {
  // One network, or an ensemble of one shape. The score is the sigmoid of the mean of their logits.
  std::vector<Network> members;
  Preprocessing preprocessing;
  std::string config;  // YAML, as trained

  // The variants that it was trained or validated on, and their codons (see Dataset), for leaving them out of
  // any evaluation.
  Assembly assembly = Assembly::grch38;
  std::vector<Variant> variants;
  std::vector<Locus> codons;
  std::vector<uint8_t> validated;  // 1 where the variant was on the validation side
  double holdout = 0;              // the share of codons, on `assembly`, that is_held_out kept from it

  std::string checksum;  // of the model file's contents; empty until it has been read from one

  const Shape& shape() const { return members.front().shape; }
};

}  // namespace metarnn
