#include "infer/annotation/verdict.h"

#include <algorithm>

namespace metarnn {

const Verdict::Score& Verdict::headline(TranscriptRule rule) const {
  if (rule == TranscriptRule::canonical) return scores.front();
  return origin->column.low_is_damaging ? *std::ranges::min_element(scores, {}, &Score::code)
                                        : *std::ranges::max_element(scores, {}, &Score::code);
}

std::vector<Verdict::Score> Verdict::by_gene(TranscriptRule rule) const {
  std::vector<Score> effects = scores;
  if (finding == Finding::scored || finding == Finding::stop || finding == Finding::frameshift) {
    for (const Transcript* transcript : truncated) effects.push_back({transcript, kMissingCode});
  }
  std::ranges::stable_sort(effects, ranks_before,
                           [](const Score& effect) -> const Transcript& { return *effect.transcript; });
  std::vector<Score> genes;
  for (const Score& effect : effects) {
    const auto kept = std::ranges::find_if(
        genes, [&](const Score& other) { return other.transcript->gene == effect.transcript->gene; });
    if (kept == genes.end()) {
      genes.push_back(effect);
    } else if (rule != TranscriptRule::canonical && kept->code != kMissingCode &&
               (effect.code == kMissingCode ||
                (effect.code < kept->code) == origin->column.low_is_damaging)) {
      *kept = effect;
    }
  }
  return genes;
}

}  // namespace metarnn
