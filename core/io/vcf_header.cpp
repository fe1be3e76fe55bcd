#include "core/io/vcf_header.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/error.h"
#include "core/io/line_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr std::array kAssemblies{Assembly::grch38, Assembly::grch37};

// A line that names a build.
struct Evidence {
  std::optional<Assembly> assembly;  // nothing for any other build
  std::string_view line;
  size_t line_number = 0;
};

struct BuildName {
  std::string_view word;
  std::optional<Assembly> assembly;
};

constexpr auto kBuildNames = std::to_array<BuildName>({
    {"grch38", Assembly::grch38},
    {"hg38", Assembly::grch38},
    {"hs38", Assembly::grch38},
    {"b38", Assembly::grch38},
    {"assembly38", Assembly::grch38},
    {"grch37", Assembly::grch37},
    {"ncbi37", Assembly::grch37},
    {"hg19", Assembly::grch37},
    {"hs37", Assembly::grch37},
    {"b37", Assembly::grch37},
    {"g1k_v37", Assembly::grch37},
    {"assembly19", Assembly::grch37},
    {"ncbi36", {}},
    {"ncbi35", {}},
    {"b36", {}},
    {"hg18", {}},
    {"hg17", {}},
    {"assembly18", {}},
    {"chm13", {}},
    {"hs1", {}},
    {"grcm38", {}},
    {"grcm39", {}},
    {"mm9", {}},
    {"mm10", {}},
    {"mm39", {}},
});

// `hs37` is in `hs37d5.fa`, but `hg19` is not in the sample `hg19240`, nor `b37` in the hash `5b37e1`.
bool mentions(std::string_view text, std::string_view word) {
  const auto is_digit = [&](size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
  const auto is_letter = [&](size_t at) { return at < text.size() && text[at] >= 'a' && text[at] <= 'z'; };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    const bool stands_alone = !is_digit(at - 1) && !is_letter(at - 1) && !is_letter(end);
    if (!is_digit(end) && (word.size() > 3 || stands_alone)) return true;
  }
  return false;
}

// The last part of the path that names a build decides. One that names two, such as hg19ToHg38, says nothing.
std::optional<Evidence> read_reference(std::string_view line, size_t line_number) {
  const std::string path = to_lower(line);
  const std::vector<std::string_view> parts = split(path, '/');
  for (size_t i = parts.size(); i-- > 0;) {
    std::optional<Evidence> found;
    for (const BuildName& build : kBuildNames) {
      if (!mentions(parts[i], build.word)) continue;
      if (found && found->assembly != build.assembly) return {};
      found = Evidence{build.assembly, line, line_number};
    }
    if (found) return found;
  }
  return {};
}

std::optional<Evidence> read_chromosome(std::string_view id, Contig contig, std::optional<int64_t> declared,
                                        std::string_view line, size_t line_number) {
  Evidence evidence{{}, line, line_number};
  for (const Assembly assembly : kAssemblies) {
    if (!fits_assembly(id, assembly) || (declared && *declared != length(contig, assembly))) continue;
    if (evidence.assembly) return {};  // it fits both
    evidence.assembly = assembly;
  }
  return evidence;
}

Assembly known_assembly(const Evidence& evidence, std::string_view file_name) {
  if (!evidence.assembly) {
    reject(
        "{}, line {}: {} is of a build that is neither GRCh38 nor GRCh37. Lift the file over to one of them, "
        "or correct its header",
        file_name, evidence.line_number, quote(evidence.line));
  }
  return *evidence.assembly;
}

void require_agreement(const Evidence& a, const Evidence& b, std::string_view file_name,
                       std::string_view remedy) {
  const Assembly first = known_assembly(a, file_name);
  const Assembly second = known_assembly(b, file_name);
  if (first == second) return;
  reject("{}: the header is in conflict: line {} ({}) is of {}, but line {} ({}) is of {}. {}", file_name,
         a.line_number, quote(a.line), name(first), b.line_number, quote(b.line), name(second), remedy);
}

}  // namespace

bool VcfGenome::is_rcrs(std::string_view contig_name) const {
  const auto declared = mitochondrion_lengths.find(contig_name);
  if (declared != mitochondrion_lengths.end())
    return declared->second == length(Contig::mt, Assembly::grch38);
  return assembly != Assembly::grch37 || !to_lower(contig_name).ends_with('m');
}

std::optional<std::string_view> header_value(std::string_view line, std::string_view key) {
  take_until(line, '<');
  line = trim(line);
  if (line.ends_with('>')) line.remove_suffix(1);
  while (!line.empty()) {
    const bool wanted = equals_ignoring_case(trim(take_until(line, '=')), key);
    std::string_view value;
    if (line.starts_with('"')) {
      size_t end = 1;
      while (end < line.size() && line[end] != '"') end += line[end] == '\\' ? 2 : 1;
      value = line.substr(1, end - 1);
      line.remove_prefix(std::min(end, line.size()));
      take_until(line, ',');
    } else {
      value = trim(take_until(line, ','));
    }
    if (wanted) return value;
  }
  return {};
}

bool fits_assembly(std::string_view contig_name, Assembly assembly) {
  // Each chromosome's accession went up by one version from GRCh37.
  static constexpr std::array kGrch38Versions{11, 12, 12, 12, 10, 12, 14, 11, 12, 11, 10, 12,
                                              11, 9,  10, 10, 11, 10, 10, 11, 9,  11, 11, 10};
  if (!equals_ignoring_case(contig_name.substr(0, 3), "NC_")) return true;
  const auto contig = parse_contig(contig_name);
  take_until(contig_name, '.');
  const auto version = parse_integer(contig_name);
  if (!contig || contig == Contig::mt || !version) return true;
  return *version == kGrch38Versions.at(index(*contig)) - (assembly == Assembly::grch37 ? 1 : 0);
}

VcfGenome find_genome(std::string_view header, std::string_view file_name, std::optional<Assembly> stated) {
  std::optional<Evidence> chromosome;
  std::optional<Evidence> reference;
  VcfGenome genome{stated};
  for (size_t line_number = 1; !header.empty(); ++line_number) {
    const std::string_view line = take_line(header);
    if (line.starts_with("##reference=")) {
      if (const auto found = read_reference(line, line_number)) reference = found;
    }
    if (!line.starts_with("##contig=")) continue;
    const std::string_view id = header_value(line, "ID").value_or("");
    const auto contig = parse_contig(id);
    if (!contig) continue;
    auto declared = parse_integer(header_value(line, "length").value_or(""));
    // PLINK and others write 0 or the largest integer for a length that they do not know.
    if (declared && (*declared <= 0 || *declared > kLastPosition.one_based())) declared.reset();
    if (contig == Contig::mt) {
      if (declared) genome.mitochondrion_lengths[std::string(id)] = *declared;
    } else if (const auto found = read_chromosome(id, *contig, declared, line, line_number)) {
      if (!chromosome) chromosome = found;
      require_agreement(*chromosome, *found, file_name, "Correct the contig lines");
    }
  }

  genome.shown_by_contigs = chromosome.has_value();
  if (chromosome && reference && !stated) {
    require_agreement(*chromosome, *reference, file_name,
                      "If the contig lines are right, confirm them with --assembly");
  }
  if (const auto& evidence = chromosome ? chromosome : reference) {
    genome.assembly = known_assembly(*evidence, file_name);
    if (stated && stated != genome.assembly) {
      reject(
          "{}, line {}: {} is of {}, which is in conflict with --assembly {}. Correct the one that is wrong",
          file_name, evidence->line_number, quote(evidence->line), name(*genome.assembly), name(*stated));
    }
  }
  return genome;
}

VcfGenome require_genome(std::string_view header, std::string_view file_name,
                         std::optional<Assembly> stated) {
  VcfGenome genome = find_genome(header, file_name, stated);
  if (!genome.assembly) {
    reject(
        "{}: the header has no contig length or reference line that tells the assembly. Give "
        "--assembly GRCh38 or --assembly GRCh37",
        file_name);
  }
  return genome;
}

}  // namespace metarnn
