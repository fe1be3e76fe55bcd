// How often a table's REF is the store's, at the positions that both have.
#pragma once

#include <cstdint>
#include <string>

#include "core/text.h"

namespace metarnn {

// On the wrong assembly a variant lands on a row only by chance, and then has another REF three times in
// four.
struct RefCheck {
  static constexpr int64_t kLeastEvidence = 3;
  static constexpr int64_t kToleratedOneIn = 5;

  int64_t agreeing = 0;
  int64_t differing = 0;

  bool show_wrong_assembly() const {
    return differing >= kLeastEvidence && differing * kToleratedOneIn > agreeing + differing;
  }
  std::string describe() const {
    return "REF is not the store's in " + with_commas(differing) + " of " +
           with_commas(agreeing + differing) +
           " cases. Positions must count from 1, and alleles be on the forward strand";
  }
};

}  // namespace metarnn
