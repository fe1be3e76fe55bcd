#include "core/genome/transcript.h"

#include "core/text.h"

namespace metarnn {
namespace {

constexpr int kLastClass = 15;

int leading_digit(std::string_view text) {
  return !text.empty() && text[0] >= '1' && text[0] <= '5' ? text[0] - '0' : kLastClass;
}

// principal1 to principal5, then alternative1 and alternative2.
int appris_class(std::string_view text) {
  if (text.empty() || leading_digit(text.substr(text.size() - 1)) == kLastClass) return kLastClass;
  const int level = text.back() - '0';
  return (text[0] | 0x20) == 'p' ? level : 5 + level;
}

}  // namespace

TranscriptRank transcript_rank(std::string_view mane, std::string_view canonical, std::string_view appris,
                               std::string_view support_level) {
  const int not_select =
      equals_ignoring_case(mane, "Select") || equals_ignoring_case(mane, "MANE_Select") ? 0 : 1;
  const int not_canonical = equals_ignoring_case(canonical, "YES") ? 0 : 1;
  return static_cast<TranscriptRank>(not_select << 9 | not_canonical << 8 | appris_class(appris) << 4 |
                                     leading_digit(support_level));
}

std::string_view name(TranscriptRule rule) {
  return rule == TranscriptRule::max ? "max" : rule == TranscriptRule::canonical ? "canonical" : "all";
}

std::optional<TranscriptRule> parse_transcript_rule(std::string_view text) {
  for (const TranscriptRule rule : {TranscriptRule::max, TranscriptRule::canonical, TranscriptRule::all}) {
    if (equals_ignoring_case(text, name(rule))) return rule;
  }
  return {};
}

}  // namespace metarnn
