// What the `##` lines of a VCF or BCF say about the genome that its records are on.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/genome/locus.h"

namespace metarnn {

struct VcfGenome {
  std::optional<Assembly> assembly;  // nothing if neither the header nor the user names one
  bool shown_by_contigs = false;
  std::map<std::string, int64_t, std::less<>> mitochondrion_lengths;  // by the contig's name

  // Whether a mitochondrial contig is the rCRS, which both assemblies have. UCSC hg19's chrM has other
  // positions, so on GRCh37 that name counts only with the length of the rCRS declared.
  bool is_rcrs(std::string_view contig_name) const;
};

// `header` is the header's lines, with LF or CRLF ends; `stated` is --assembly. The evidence is the lengths
// and RefSeq accessions of the primary chromosomes, of which one is enough, and the reference line. A build
// that is neither assembly is an InputError, and so is a conflict. The one exception: `stated` together with
// the contig lines overrules the reference line, which liftover tools leave stale.
VcfGenome find_genome(std::string_view header, std::string_view file_name, std::optional<Assembly> stated);
// As find_genome, but with no evidence at all it asks for --assembly.
VcfGenome require_genome(std::string_view header, std::string_view file_name, std::optional<Assembly> stated);

// Whether a chromosome's name can be of this assembly. Only versioned RefSeq accessions can fail.
bool fits_assembly(std::string_view contig_name, Assembly assembly);

// The value of `key` in a line such as `##contig=<ID=1,length=248956422>`, without its quotes.
std::optional<std::string_view> header_value(std::string_view line, std::string_view key);

}  // namespace metarnn
