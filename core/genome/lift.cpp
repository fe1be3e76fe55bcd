#include "core/genome/lift.h"

#include <algorithm>
#include <utility>

namespace metarnn {

void LiftBuilder::add(Locus locus, std::optional<Locus> other) {
  if (other && open_) {
    LiftSegment& segment = segments_.back();
    if (segment.contig == locus.contig && segment.other_contig == other->contig) {
      // The second position of a segment is the first to show its direction.
      if (segment.first == segment.last && locus.position > segment.first &&
          segment.other_first - other->position == locus.position - segment.first) {
        segment.strand = Strand::reverse;
      }
      if (segment.to_other(locus.position) == other->position) {
        segment.last = locus.position;
        return;
      }
    }
  }
  open_ = other.has_value();
  if (other)
    segments_.push_back({locus.position, locus.position, other->position, locus.contig, other->contig});
}

Lift::Lift(std::vector<LiftSegment> segments) : segments_(std::move(segments)) {
  std::stable_sort(segments_.begin(), segments_.end(), [](const LiftSegment& a, const LiftSegment& b) {
    return Locus{a.contig, a.first} < Locus{b.contig, b.first};
  });
  for (uint32_t i = 0; i < segments_.size(); ++i) {
    const LiftSegment& segment = segments_[i];
    const Position other_last = segment.to_other(segment.last);
    spans_.at(index(segment.other_contig))
        .push_back(
            {std::min(segment.other_first, other_last), std::max(segment.other_first, other_last), {}, i});
  }
  for (std::vector<Span>& spans : spans_) {
    std::stable_sort(spans.begin(), spans.end(), [](const Span& a, const Span& b) { return a.low < b.low; });
    Position highest;
    for (Span& span : spans) span.highest_so_far = highest = std::max(highest, span.high);
  }
}

std::optional<LiftedLocus> Lift::to_other(Locus locus) const {
  const auto after = std::partition_point(
      segments_.begin(), segments_.end(),
      [&](const LiftSegment& segment) { return Locus{segment.contig, segment.first} <= locus; });
  if (after == segments_.begin()) return {};
  const LiftSegment& segment = after[-1];
  if (segment.contig != locus.contig || segment.last < locus.position) return {};
  return LiftedLocus{{segment.other_contig, segment.to_other(locus.position)}, segment.strand};
}

void Lift::from_other(Locus other, std::vector<LiftedLocus>& found, int32_t margin) const {
  const std::vector<Span>& spans = spans_[index(other.contig)];
  auto span = std::partition_point(spans.begin(), spans.end(),
                                   [&](const Span& s) { return s.highest_so_far + margin < other.position; });
  const size_t before = found.size();
  for (; span != spans.end() && span->low - margin <= other.position; ++span) {
    if (span->high + margin < other.position) continue;
    const LiftSegment& segment = segments_[span->segment];
    const Locus locus{segment.contig, segment.from_other(other.position)};
    const bool repeated = std::any_of(found.begin() + static_cast<std::ptrdiff_t>(before), found.end(),
                                      [&](const LiftedLocus& known) { return known.locus == locus; });
    if (!repeated) found.push_back({locus, segment.strand});
  }
}

}  // namespace metarnn
