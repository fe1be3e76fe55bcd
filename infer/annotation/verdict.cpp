#include "infer/annotation/verdict.h"

#include <algorithm>

namespace metarnn {

const Verdict::Score& Verdict::headline(TranscriptRule rule) const {
  if (rule == TranscriptRule::canonical) return scores.front();
  return origin->column.low_is_damaging ? *std::ranges::min_element(scores, {}, &Score::code)
                                        : *std::ranges::max_element(scores, {}, &Score::code);
}

}  // namespace metarnn
