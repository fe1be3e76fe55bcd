// BCF's bytes for htslib's headers and records. htslib's own writer compresses as it goes, and ends even a
// failed stream with the mark of a whole one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/io/htslib.h"
#include "core/io/vcf_output.h"

namespace metarnn {

std::string bcf_header_bytes(const bcf_hdr_t& header);
// The record must have no pending changes: bcf_copy applies them.
void append_bcf_record(const bcf1_t& record, std::string& bytes);

// Writes text VCF as BCF. A BCF header must declare every contig and tag, and a text header need not. So the
// records wait in a temporary file until all are known, except on their way to a pipe with contigs declared.
class TextToBcf {
 public:
  TextToBcf(const std::string& header, std::string input_name, VcfOutput& output);

  // Whole lines, in order.
  void write(std::string_view lines);
  void finish();

 private:
  std::string input_name_;
  VcfOutput& output_;
  Htslib<bcf_hdr_t> header_;
  Htslib<bcf1_t> record_ = new_record();
  std::optional<FileDescriptor> waiting_;
};

}  // namespace metarnn
