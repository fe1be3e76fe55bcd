// Places in the human genome: assemblies, chromosomes and positions.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metarnn {

enum class Assembly : uint8_t { grch38, grch37 };

constexpr Assembly other_than(Assembly assembly) {
  return assembly == Assembly::grch38 ? Assembly::grch37 : Assembly::grch38;
}
std::string_view name(Assembly assembly);
// Takes GRCh38, hg38, GRCh37, hg19 and b37 in any letter case, with or without a patch suffix such as `.p13`.
std::optional<Assembly> parse_assembly(std::string_view text);

// A chromosome of the primary assembly. 1 to 22 are their own numbers.
enum class Contig : uint8_t { x = 23, y = 24, mt = 25 };
inline constexpr int kContigCount = 25;

constexpr Contig contig_number(int number) {
  return static_cast<Contig>(number);
}
// 0 to kContigCount - 1.
constexpr size_t index(Contig contig) {
  return static_cast<size_t>(contig) - 1;
}
// Without `chr`; the mitochondrion is MT.
std::string_view name(Contig contig);
// Takes `1`, `chr1`, `1.0`, `M`, `chrMT`, and RefSeq accessions, in any letter case. Unplaced and alternate
// sequences give nothing.
std::optional<Contig> parse_contig(std::string_view text);
int32_t length(Contig contig, Assembly assembly);

// A 1-based position, as in VCF and dbNSFP. htslib's 0-based ones are converted where they enter.
class Position {
 public:
  constexpr Position() = default;
  constexpr explicit Position(int32_t one_based) : value_(one_based) {}
  static constexpr Position from_zero_based(int64_t offset) {
    return Position(static_cast<int32_t>(offset + 1));
  }

  constexpr int32_t one_based() const { return value_; }
  constexpr int32_t zero_based() const { return value_ - 1; }

  friend constexpr auto operator<=>(Position, Position) = default;
  friend constexpr Position operator+(Position at, int32_t bases) { return Position(at.value_ + bases); }
  friend constexpr Position operator-(Position at, int32_t bases) { return Position(at.value_ - bases); }
  friend constexpr int32_t operator-(Position a, Position b) { return a.value_ - b.value_; }

 private:
  int32_t value_ = 0;
};

// Far above any human chromosome, and low enough that sums of positions and lengths cannot overflow.
inline constexpr Position kLastPosition{1'000'000'000};
std::optional<Position> parse_position(std::string_view text);

struct Locus {
  Contig contig{};
  Position position;

  friend constexpr auto operator<=>(const Locus&, const Locus&) = default;
};

// Both ends are included.
struct Region {
  Contig contig{};
  Position first{1};
  Position last = kLastPosition;

  bool contains(Position position) const { return first <= position && position <= last; }
  bool overlaps(const Region& other) const {
    return contig == other.contig && first <= other.last && other.first <= last;
  }
};

// `17`, `17:7675088` (one base), `17:7675000-` or `chr17:7,675,000-7,676,000`.
std::optional<Region> parse_region(std::string_view text);

}  // namespace metarnn
