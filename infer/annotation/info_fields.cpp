#include "infer/annotation/info_fields.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/line_reader.h"
#include "core/io/vcf_header.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr std::string_view kSource = "metarnn";

bool is_info_key(std::string_view key) {
  const auto is_letter = [](char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); };
  const auto may_follow = [&](char c) { return is_letter(c) || c == '.' || (c >= '0' && c <= '9'); };
  return !key.empty() && is_letter(key[0]) && std::ranges::all_of(key, may_follow);
}

// The specification gives these a meaning, so files use them without declaring them.
bool is_reserved(std::string_view key) {
  const auto reserved =
      split("AA AC AD ADF ADR AF AN BQ CIGAR DB DP END H2 H3 MQ MQ0 NS SB SOMATIC VALIDATED", ' ');
  return std::ranges::find(reserved, key) != reserved.end();
}

}  // namespace

std::string vcf_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= ' ' || byte == 0x7f || std::string_view("%;=,:|&\"\\<>").find(c) != std::string_view::npos) {
      encoded += fmt::format("%{:02X}", byte);
    } else {
      encoded += c;
    }
  }
  return encoded;
}

InfoFields::InfoFields(const std::string& tag, TranscriptRule rule, std::vector<Calibration> calibrations)
    : rule_(rule), calibrations_(std::move(calibrations)) {
  if (!is_info_key(tag)) {
    reject("--tag is {}, but must be letters, digits, _ and ., and start with a letter or _", quote(tag));
  }
  if (is_reserved(tag)) reject("--tag {} is a field of the VCF specification. Choose another", tag);
  for (const char* suffix : {"", "_TX", "_GENE", "_ALL", "_ACMG", "_NOTE", "_BY_GENE"})
    keys_.push_back(tag + suffix);
}

void InfoFields::require_free(std::string_view header, std::string_view file_name) const {
  if (key(Field::score) == kDefaultTag) return;  // also when bcftools or vcfanno copied it from our table
  while (!header.empty()) {
    const std::string_view line = take_line(header);
    if (!line.starts_with("##INFO=") || header_value(line, "Source") == kSource) continue;
    const auto taken = std::ranges::find(keys_, header_value(line, "ID").value_or(""));
    if (taken != keys_.end()) {
      reject(
          "{}: has an INFO field {} that metarnn did not write, and it would be lost. Choose another --tag",
          file_name, *taken);
    }
  }
}

std::vector<std::string> InfoFields::header_lines(const ScoreOrigin& origin, bool scores_indels) const {
  std::vector<std::string> lines;
  const auto declare = [&](Field field, std::string_view description) {
    lines.push_back(fmt::format(R"(##INFO=<ID={},Number=A,Type={},Description="{}",Source="{}">)", key(field),
                                field == Field::score ? "Float" : "String", description, kSource));
  };
  std::string score = "Pathogenicity score, from 0 to 1,";
  if (origin.model_checksum.empty()) {
    score =
        vcf_encoded(origin.column.name) + (scores_indels ? ", or for an indel the indel model's score," : "");
  }
  declare(Field::score, fmt::format("{} on the {} transcript; {} is more damaging", score,
                                    rule_ == TranscriptRule::canonical ? "highest-ranked" : "worst-affected",
                                    origin.column.low_is_damaging ? "lower" : "higher"));
  declare(Field::transcript, "Transcript of the score");
  declare(Field::gene, "Gene of the score");
  if (rule_ == TranscriptRule::all) {
    declare(Field::all, "Gene|transcript|score for each transcript, highest-ranked first, joined by &");
  }
  if (!calibrations_.empty()) {
    std::string description = "ACMG/AMP evidence for PP3 or BP4.";
    for (const Calibration& calibration : calibrations_) description += ' ' + calibration.summary() + '.';
    if (std::ranges::any_of(calibrations_, &Calibration::frequency_allowed)) {
      description +=
          " Calibrated with --allow-frequency: the score uses allele frequency, so this evidence overlaps "
          "BA1, BS1 and PM2.";
    }
    declare(Field::evidence, description);
  }
  declare(
      Field::note,
      "Why an allele in coding sequence has no score: ref_mismatch, synonymous, stop, frameshift, splice, "
      "too_long, no_indel_model or no_data");
  declare(
      Field::by_gene,
      "For a stop, a frameshift or an allele in several genes: gene|score, gene|stop or gene|frameshift for "
      "each gene, joined by &");
  return lines;
}

void InfoFields::append_evidence(const Variant& variant, Code score, std::string& text) const {
  const auto type = change_type(variant);
  if (!type) return;
  for (const Calibration& calibration : calibrations_) {
    if (const auto evidence = calibration.evidence(*type, score)) text += name(*evidence);
  }
}

void InfoFields::append_by_gene(const Verdict& verdict, std::string& text) const {
  const auto in_first_gene = [&](const Verdict::Score& score) {
    return score.transcript->gene == verdict.scores.front().transcript->gene;
  };
  if (verdict.truncated.empty() && std::ranges::all_of(verdict.scores, in_first_gene)) return;
  std::string_view separator;
  for (const auto& [transcript, code] : verdict.by_gene(rule_)) {
    text.append(std::exchange(separator, "&")).append(vcf_encoded(transcript->gene)) += '|';
    if (code != kMissingCode) {
      verdict.origin->append_score(code, text);
    } else {
      text += name(verdict.finding == Finding::frameshift ? Finding::frameshift : Finding::stop);
    }
  }
}

void InfoFields::append_value(Field field, const JudgedAllele& allele, std::string& text) const {
  const Verdict& verdict = allele.verdict;
  if (field == Field::by_gene) return append_by_gene(verdict, text);
  if (verdict.finding != Finding::scored) {
    if (field == Field::note && is_coding(verdict.finding)) text += name(verdict.finding);
    return;
  }
  const Verdict::Score& headline = verdict.headline(rule_);
  if (field == Field::score) verdict.origin->append_score(headline.code, text);
  if (field == Field::transcript && !verdict.origin->pools_transcripts)
    text += vcf_encoded(headline.transcript->id);
  if (field == Field::gene) text += vcf_encoded(headline.transcript->gene);
  if (field == Field::evidence) append_evidence(allele.variant, headline.code, text);
  if (field != Field::all || rule_ != TranscriptRule::all) return;
  for (const Verdict::Score& score : verdict.scores) {
    if (&score != &verdict.scores.front()) text += '&';
    text += vcf_encoded(score.transcript->gene) + '|' + vcf_encoded(score.transcript->id) + '|';
    verdict.origin->append_score(score.code, text);
  }
}

std::string InfoFields::values(std::span<const JudgedAllele> alleles) const {
  std::string fields;
  std::string list;
  for (size_t field = 0; field < keys_.size(); ++field) {
    list.clear();
    for (const JudgedAllele& allele : alleles) {
      if (!list.empty()) list += ',';
      const size_t start = list.size();
      append_value(static_cast<Field>(field), allele, list);
      if (list.size() == start) list += '.';
    }
    if (list.find_first_not_of(".,") == std::string::npos) continue;
    fields.append(fields.empty() ? "" : ";").append(keys_[field]).append("=").append(list);
  }
  return fields;
}

}  // namespace metarnn
