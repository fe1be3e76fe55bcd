// Verdicts for all the alleles of a batch of VCF records. One for each thread.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/genome/ref_check.h"
#include "core/io/vcf_header.h"
#include "core/io/vcf_input.h"
#include "infer/annotation/info_fields.h"
#include "infer/annotation/table_lookup.h"

namespace metarnn {

// ALT alleles, by Finding.
class AlleleCounts {
 public:
  uint64_t& operator[](Finding finding) { return counts_[static_cast<size_t>(finding)]; }
  uint64_t operator[](Finding finding) const { return counts_[static_cast<size_t>(finding)]; }
  void add(const AlleleCounts& other);
  uint64_t total() const;
  uint64_t coding() const;

 private:
  std::array<uint64_t, kFindingNames.size()> counts_{};
};

class BatchJudge {
 public:
  // `genome` has an assembly. `indels` may be null.
  BatchJudge(const ScoreTable& table, const IndelJudge* indels, VcfGenome genome, std::string file_name);

  // Returns, in order, every allele of the records that lie near coding sequence; the rest are only counted.
  std::span<const JudgedAllele> judge(std::span<const VcfSite> sites);
  // Of the latest batch.
  const AlleleCounts& counts() const { return counts_; }
  // Of its SNVs that lie far from any row, those that are coding on the other assembly. They are counted only
  // where contig lines do not show the assembly.
  const RefCheck& elsewhere() const { return elsewhere_; }

 private:
  void try_elsewhere(Locus locus, std::string_view ref, std::string_view alt);
  void enter_contig(const VcfSite& site);
  void judge_site(size_t number, const VcfSite& site);
  void judge_indels();

  TableLookup lookup_;
  std::optional<TableLookup> other_assembly_;
  const IndelJudge* indels_;
  VcfGenome genome_;
  std::string file_name_;
  std::string contig_name_;
  std::optional<Contig> contig_;
  Finding far_from_rows_ = Finding::other_contig;  // on this contig
  std::vector<JudgedAllele> alleles_;
  AlleleCounts counts_;
  RefCheck elsewhere_;
};

}  // namespace metarnn
