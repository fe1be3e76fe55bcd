#include "cli/label_options.h"

#include <fmt/core.h>

namespace metarnn::cli {

void add_label_options(Command& command, LabelOptions& options) {
  command
      .input("--labels", options.labels,
             "A ClinVar VCF or variant_summary, or a table of chr, pos, ref, alt and label")
      .required();
  command.input("--exclude", options.exclude,
                "Leave out the variants of this file, such as an older ClinVar release; may be repeated");
  command.option("--assembly", options.assembly,
                 "The assembly of label files that do not name theirs (default: the store's)");
  command
      .option("--min-stars", options.review.min_stars,
              "The fewest ClinVar review stars (default: 1, where the file has them)")
      .range(0, 4);
  command.option("--since", options.review.since, "Keep labels last evaluated on or after this day")
      .value_name("YYYY-MM-DD");
  command.option("--until", options.review.until, "Keep labels last evaluated on or before this day")
      .value_name("YYYY-MM-DD");
  const double limit = options.frequency.limit();
  command
      .option("--max-frequency", options.frequency.highest,
              "Keep variants whose highest allele frequency in the store is at most this" +
                  (limit < 1 ? fmt::format(" (default: {} for SNVs)", limit) : ""))
      .range(0, 1);
  command.flag("--paper-rule", options.frequency.paper_rule,
               "Keep variants that are absent from at least one of gnomAD, ExAC and 1000 Genomes");
}

}  // namespace metarnn::cli
