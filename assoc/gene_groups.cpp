#include "assoc/gene_groups.h"

#include <unordered_map>
#include <vector>

#include "core/error.h"
#include "core/io/annotated_vcf.h"
#include "core/io/group_file.h"

namespace metarnn::assoc {
namespace {

// Scores have five decimals, but one that went through a 32-bit float can lie just below its own value.
constexpr double kScoreSlack = 1e-7;

std::string why_left_out(const AnnotatedAllele& allele) {
  if (allele.effects.empty()) {
    return allele.note.empty() ? "alleles left out: alter no gene" : "alleles left out: " + allele.note;
  }
  return allele.effects.front().score ? "alleles left out: below --min-score"
                                      : "alleles left out: --lof is 0";
}

}  // namespace

Tally write_gene_groups(const Path& annotated, const GroupOptions& options, TextWriter& output) {
  std::unordered_map<std::string, size_t> numbers;
  std::vector<std::string> lines;  // of each gene
  Tally counts;
  for_each_annotated_allele(annotated, options.tag, [&](const AnnotatedAllele& allele) {
    bool used = false;
    for (const auto& [gene, score] : allele.effects) {
      if (score ? *score + kScoreSlack < options.least_score : options.truncating_weight == 0) continue;
      const auto [number, is_new] = numbers.emplace(gene, lines.size());
      if (is_new) lines.emplace_back();
      const GenotypeSite& site = allele.site;
      lines[number->second] += group_line(
          {gene, site.contig, site.position, site.ref, site.alt, score.value_or(options.truncating_weight)});
      counts.add(score ? "rows weighted by their score" : "rows of stops and frameshifts");
      used = true;
    }
    if (!used) counts.add(why_left_out(allele));
    if (used && allele.failed_filter) counts.add("alleles kept although their FILTER is not PASS");
  });
  if (lines.empty()) reject("{}: has no allele that could join a gene's set", annotated.string());
  for (const std::string& text : lines) output.write(text);
  counts.add("genes", lines.size());
  return counts;
}

}  // namespace metarnn::assoc
