// A simulated genome as the files that users bring. Each function returns what it wrote, counted by kind.
// A text file whose name ends in .gz is BGZF.
#pragma once

#include <optional>
#include <string>

#include "core/io/store_writer.h"
#include "simulate/genome.h"

namespace metarnn::simulate {

// dbNSFP 4 text, with the columns that configs/features/dbnsfp4.yaml needs.
Tally write_dbnsfp(const Genome& genome, const Path& path);
// The store that ingesting that text gives.
Tally write_store(const Genome& genome, const Path& path, size_t block_rows = kBlockRows,
                  const std::string& command = "");

// About how many variants are classified as pathogenic or benign.
struct LabelCounts {
  std::optional<uint64_t> missense;  // by default a tenth of the rows, and 100,000 at most
  std::optional<uint64_t> indels;    // by default a fiftieth, and 20,000 at most
};

// ClinVar's VCF: 34% of the classified missense variants and 66% of the in-frame indels are pathogenic.
// Uncertain, synonymous, stop and frameshift records come on top.
Tally write_clinvar(const Genome& genome, const Path& path, const LabelCounts& counts = {});
// One person's genome: a record for every 20 rows, under 1% of them in coding sequence.
Tally write_sample(const Genome& genome, const Path& path);

}  // namespace metarnn::simulate
