// A set for each gene of an annotated VCF, in which SNVs and indels weigh their scores.
#pragma once

#include <string>

#include "core/io/text_writer.h"
#include "core/tally.h"

namespace metarnn::assoc {

struct GroupOptions {
  std::string tag = "METARNN";
  double least_score = 0;
  double truncating_weight = 1;  // 0 leaves stops and frameshifts out
};

// Genes come in order of first appearance, and an allele joins each gene that it alters.
Tally write_gene_groups(const Path& annotated, const GroupOptions& options, TextWriter& output);

}  // namespace metarnn::assoc
