// Our INFO fields: their names, their header lines, and their values for a record.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/calibration.h"
#include "infer/annotation/verdict.h"

namespace metarnn {

inline constexpr std::string_view kDefaultTag = "METARNN";

struct JudgedAllele {
  size_t site = 0;       // in its batch
  std::string_view alt;  // as the record spells it
  Variant variant;       // empty for a symbolic allele
  Verdict verdict;
};

class InfoFields {
 public:
  // At most one calibration for each kind of variant.
  InfoFields(const std::string& tag, TranscriptRule rule, std::vector<Calibration> calibrations);

  // Every field that a run with this tag can write, the tag itself first.
  const std::vector<std::string>& keys() const { return keys_; }
  // Refuses a header in which one of them is another program's field.
  void require_free(std::string_view header, std::string_view file_name) const;
  // `origin` is the table's.
  std::vector<std::string> header_lines(const ScoreOrigin& origin, bool scores_indels) const;
  // `alleles` are a record's, in order. A field in which no allele has a value is left out.
  std::string values(std::span<const JudgedAllele> alleles) const;

 private:
  enum class Field : uint8_t { score, transcript, gene, all, evidence, note, by_gene };

  const std::string& key(Field field) const { return keys_[static_cast<size_t>(field)]; }
  void append_value(Field field, const JudgedAllele& allele, std::string& text) const;
  void append_by_gene(const Verdict& verdict, std::string& text) const;
  void append_evidence(const Variant& variant, Code score, std::string& text) const;

  std::vector<std::string> keys_;  // by Field
  TranscriptRule rule_;
  std::vector<Calibration> calibrations_;
};

// Text from the user's files, with percent codes for all that has a meaning in a VCF's INFO or header.
std::string vcf_encoded(std::string_view text);

}  // namespace metarnn
