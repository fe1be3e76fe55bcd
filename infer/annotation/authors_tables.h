// The two tables that the authors' MetaRNN.py writes: a line for each scored allele, with `;` lists by
// transcript.
#pragma once

#include <array>
#include <string>

#include "core/io/text_writer.h"
#include "core/io/vcf_input.h"
#include "infer/annotation/info_fields.h"

namespace metarnn {

class AuthorsTables {
 public:
  // Lines of the SNV table and of the indel table.
  using Lines = std::array<std::string, 2>;

  static std::array<Path, 2> paths(const Path& prefix);
  // For a scored allele.
  static void append_line(const VcfSite& site, const JudgedAllele& allele, Lines& lines);

  explicit AuthorsTables(const Path& prefix);
  void write(const Lines& lines);
  void commit();

 private:
  TextWriter snvs_;
  TextWriter indels_;
};

}  // namespace metarnn
