// Bases, codons and the standard genetic code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metarnn {

enum class Base : uint8_t { a, c, g, t };

constexpr char letter(Base base) {
  return "ACGT"[static_cast<int>(base)];
}
constexpr Base complement(Base base) {
  return static_cast<Base>(3 - static_cast<int>(base));
}

constexpr std::optional<Base> parse_base(char c) {
  switch (c | 0x20) {
    case 'a':
      return Base::a;
    case 'c':
      return Base::c;
    case 'g':
      return Base::g;
    case 't':
      return Base::t;
    default:
      return {};
  }
}

constexpr std::optional<Base> parse_base(std::string_view text) {
  return text.size() == 1 ? parse_base(text[0]) : std::nullopt;
}

enum class Strand : int8_t { forward = 1, reverse = -1 };

// A genomic base as the strand reads it, and the other way round.
constexpr Base on_strand(Base base, Strand strand) {
  return strand == Strand::forward ? base : complement(base);
}

// Residues are one-letter codes. As in dbNSFP, a stop is X and a row outside any codon has a dot.
inline constexpr char kStop = 'X';
inline constexpr char kNoResidue = '.';

// Three bases of a coding strand, 5' to 3', or unknown.
class Codon {
 public:
  constexpr Codon() = default;
  constexpr Codon(Base first, Base second, Base third)
      : code_(static_cast<int>(first) << 4 | static_cast<int>(second) << 2 | static_cast<int>(third)) {}
  // Codes 0 to 63 are AAA to TTT; any other is the unknown codon.
  static constexpr Codon from_code(uint8_t code) {
    Codon codon;
    if (code < kUnknown) codon.code_ = code;
    return codon;
  }
  // Unknown unless the text is three of ACGT.
  static constexpr Codon parse(std::string_view text) {
    if (text.size() != 3) return {};
    const auto first = parse_base(text[0]);
    const auto second = parse_base(text[1]);
    const auto third = parse_base(text[2]);
    return first && second && third ? Codon(*first, *second, *third) : Codon();
  }

  constexpr bool known() const { return code_ < kUnknown; }
  constexpr uint8_t code() const { return code_; }
  // `phase` is 0, 1 or 2: dbNSFP's codonpos less one.
  constexpr Base base(int phase) const { return static_cast<Base>(code_ >> shift(phase) & 3); }
  constexpr Codon with(int phase, Base replacement) const {
    return from_code((code_ & ~(3 << shift(phase))) | static_cast<int>(replacement) << shift(phase));
  }
  constexpr char residue() const {
    return known() ? "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVXYXYSSSSXCWCLFLF"[code_] : kNoResidue;
  }
  std::string text() const {
    return known() ? std::string{letter(base(0)), letter(base(1)), letter(base(2))} : ".";
  }

  friend constexpr bool operator==(Codon, Codon) = default;

 private:
  static constexpr uint8_t kUnknown = 64;
  static constexpr int shift(int phase) { return 4 - 2 * phase; }
  uint8_t code_ = kUnknown;
};

}  // namespace metarnn
