// The correspondence between a source's own assembly and the other one, as stretches of constant offset.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/genome/codon.h"
#include "core/genome/locus.h"

namespace metarnn {

// Stored as it is. Offsets are known only where the source has rows; between rows they are taken to hold.
struct LiftSegment {
  Position first;  // on the source's assembly
  Position last;
  Position other_first;  // where `first` lies on the other assembly
  Contig contig{};
  Contig other_contig{};
  Strand strand = Strand::forward;  // reverse where one assembly has the stretch inverted
  uint8_t unused = 0;

  Position to_other(Position position) const {
    return other_first + static_cast<int>(strand) * (position - first);
  }
  Position from_other(Position position) const {
    return first + static_cast<int>(strand) * (position - other_first);
  }
  friend bool operator==(const LiftSegment&, const LiftSegment&) = default;
};

// Takes a source's rows in order.
class LiftBuilder {
 public:
  void add(Locus locus, std::optional<Locus> other);
  const std::vector<LiftSegment>& segments() const { return segments_; }

 private:
  std::vector<LiftSegment> segments_;
  bool open_ = false;
};

struct LiftedLocus {
  Locus locus;
  Strand strand = Strand::forward;  // if reverse, alleles must be reverse-complemented
};

class Lift {
 public:
  Lift() = default;
  explicit Lift(std::vector<LiftSegment> segments);

  bool empty() const { return segments_.empty(); }
  std::span<const LiftSegment> segments() const { return segments_; }

  std::optional<LiftedLocus> to_other(Locus locus) const;
  // Appends the places on the source's assembly that a locus of the other one may be: none, one, or several
  // where the source's assembly has copies of a gene. `margin` extends each segment by that many bases at
  // both ends, for variants that start or end beyond the outermost row.
  void from_other(Locus other, std::vector<LiftedLocus>& found, int32_t margin = 0) const;

 private:
  struct Span {
    Position low;  // on the other assembly
    Position high;
    Position highest_so_far;
    uint32_t segment;
  };

  std::vector<LiftSegment> segments_;                  // sorted by locus
  std::array<std::vector<Span>, kContigCount> spans_;  // sorted by `low`
};

}  // namespace metarnn
