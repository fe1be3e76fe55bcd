#include "core/io/bed_file.h"

#include "core/error.h"
#include "core/io/line_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

// BED separates its fields by tabs or spaces.
std::string_view take_word(std::string_view& rest) {
  rest = trim(rest);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
  rest.remove_prefix(word.size());
  return word;
}

}  // namespace

std::vector<Region> read_bed(const Path& path) {
  std::vector<Region> regions;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    std::string_view rest = *line;
    const std::string_view first_word = take_word(rest);
    if (first_word.empty() || first_word[0] == '#' || first_word == "track" || first_word == "browser")
      continue;
    const auto start = parse_integer(take_word(rest));
    const auto end = parse_position(take_word(rest));
    if (!start || !end || *start < 0 || *start >= end->one_based()) {
      reject(
          "{}, line {}: {} is not BED. It needs a chromosome, a start from 0 and a greater end, with tabs "
          "between them; a line of titles must start with #",
          lines.name(), lines.line_number(), quote(*line));
    }
    const auto contig = parse_contig(first_word);
    if (!contig) {
      reject("{}, line {}: {} is none of the chromosomes 1 to 22, X, Y and MT. Remove the line", lines.name(),
             lines.line_number(), quote(first_word));
    }
    regions.push_back({*contig, Position::from_zero_based(*start), *end});
  }
  if (regions.empty()) reject("{}: has no regions", lines.name());
  return regions;
}

}  // namespace metarnn
