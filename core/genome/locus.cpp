#include "core/genome/locus.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace metarnn {
namespace {

struct Chromosome {
  std::string_view name;
  int32_t grch38_length;
  int32_t grch37_length;
};

constexpr std::array<Chromosome, kContigCount> kChromosomes{{
    {"1", 248956422, 249250621},  {"2", 242193529, 243199373},  {"3", 198295559, 198022430},
    {"4", 190214555, 191154276},  {"5", 181538259, 180915260},  {"6", 170805979, 171115067},
    {"7", 159345973, 159138663},  {"8", 145138636, 146364022},  {"9", 138394717, 141213431},
    {"10", 133797422, 135534747}, {"11", 135086622, 135006516}, {"12", 133275309, 133851895},
    {"13", 114364328, 115169878}, {"14", 107043718, 107349540}, {"15", 101991189, 102531392},
    {"16", 90338345, 90354753},   {"17", 83257441, 81195210},   {"18", 80373285, 78077248},
    {"19", 58617616, 59128983},   {"20", 64444167, 63025520},   {"21", 46709983, 48129895},
    {"22", 50818468, 51304566},   {"X", 156040895, 155270560},  {"Y", 57227415, 59373566},
    {"MT", 16569, 16569},
}};

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!equals_ignoring_case(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<Contig> numbered(std::optional<int64_t> number, int last) {
  if (!number || *number < 1 || *number > last) return {};
  return contig_number(static_cast<int>(*number));
}

}  // namespace

std::string_view name(Assembly assembly) {
  return assembly == Assembly::grch38 ? "GRCh38" : "GRCh37";
}

std::optional<Assembly> parse_assembly(std::string_view text) {
  const std::string word = to_lower(take_until(text, '.'));
  if (word == "grch38" || word == "hg38") return Assembly::grch38;
  if (word == "grch37" || word == "hg19" || word == "b37") return Assembly::grch37;
  return {};
}

std::string_view name(Contig contig) {
  return kChromosomes.at(index(contig)).name;
}

std::optional<Contig> parse_contig(std::string_view text) {
  if (remove_prefix(text, "NC_")) {
    constexpr int64_t kMitochondrialAccession = 12920;
    const auto accession = parse_integer(take_until(text, '.'));
    return accession == kMitochondrialAccession ? Contig::mt
                                                : numbered(accession, static_cast<int>(Contig::y));
  }
  remove_prefix(text, "chr");
  if (equals_ignoring_case(text, "X")) return Contig::x;
  if (equals_ignoring_case(text, "Y")) return Contig::y;
  if (equals_ignoring_case(text, "M") || equals_ignoring_case(text, "MT")) return Contig::mt;
  return numbered(parse_integer(text), 22);
}

int32_t length(Contig contig, Assembly assembly) {
  const Chromosome& chromosome = kChromosomes.at(index(contig));
  return assembly == Assembly::grch38 ? chromosome.grch38_length : chromosome.grch37_length;
}

std::optional<Position> parse_position(std::string_view text) {
  const auto value = parse_integer(text);
  if (!value || *value < 1 || *value > kLastPosition.one_based()) return {};
  return Position(static_cast<int32_t>(*value));
}

std::optional<Region> parse_region(std::string_view text) {
  const auto contig = parse_contig(take_until(text, ':'));
  if (!contig) return {};
  if (text.empty()) return Region{*contig};

  std::string digits(text);
  std::erase(digits, ',');
  const std::vector<std::string_view> ends = split(digits, '-');
  const auto first = parse_position(ends.front());
  const auto last = ends.back().empty() ? kLastPosition : parse_position(ends.back());
  if (ends.size() > 2 || !first || !last || *last < *first) return {};
  return Region{*contig, *first, *last};
}

}  // namespace metarnn
