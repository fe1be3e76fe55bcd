#include "infer/annotation/annotate.h"

#include <algorithm>

#include "core/error.h"
#include "core/io/calibration_file.h"
#include "core/text.h"
#include "core/version.h"
#include "infer/annotation/authors_tables.h"

namespace metarnn {
namespace {

// What the editors of one run share. They change `summary` and `tables` only one at a time.
struct Job {
  const ScoreTable& table;
  const IndelJudge* indels;
  const InfoFields& fields;
  const std::string& file_name;
  VcfGenome genome;
  std::optional<AuthorsTables> tables;
  AnnotationSummary summary;
  int64_t matches_elsewhere = 0;  // beyond those that chance would explain
};

// On the wrong assembly, three in four alleles that hit a coding base by chance have another REF.
void require_matching_refs(const Job& job) {
  constexpr uint64_t kFewestAlleles = 100;
  constexpr uint64_t kMostPercent = 20;
  const uint64_t coding = job.summary.alleles.coding();
  const uint64_t mismatched = job.summary.alleles[Finding::ref_mismatch];
  if (coding < kFewestAlleles || 100 * mismatched <= kMostPercent * coding) return;
  reject(
      "{}: {} of the first {} alleles in coding sequence have a REF mismatch with {}, which is over {}%. The "
      "file is probably on another assembly: correct --assembly or its header",
      job.file_name, with_commas(mismatched), with_commas(coding), name(job.summary.assembly), kMostPercent);
}

// A panel on the wrong assembly mostly misses coding sequence, and so has few REFs to mismatch.
void require_no_better_assembly(const Job& job) {
  constexpr int64_t kLeastEvidence = 10;
  const auto scored = static_cast<int64_t>(job.summary.alleles[Finding::scored]);
  if (job.matches_elsewhere < kLeastEvidence || job.matches_elsewhere <= scored) return;
  reject(
      "{}: was read as {}, where {} alleles so far have a score, but at least {} others have one on {}. "
      "Correct --assembly or its header",
      job.file_name, name(job.summary.assembly), with_commas(scored), with_commas(job.matches_elsewhere),
      name(other_than(job.summary.assembly)));
}

class Annotator final : public InfoEditor {
 public:
  explicit Annotator(Job& job) : job_(job), judge_(job.table, job.indels, job.genome, job.file_name) {}

  void edit(std::span<const VcfSite> sites, std::vector<NewInfo>& added) override {
    records_ = sites.size();
    annotated_records_ = 0;
    lines_ = {};
    for (std::span<const JudgedAllele> rest = judge_.judge(sites); !rest.empty();) {
      const size_t site = rest.front().site;
      const std::span record(rest.begin(), std::ranges::upper_bound(rest, site, {}, &JudgedAllele::site));
      rest = rest.subspan(record.size());
      if (std::ranges::none_of(record, is_coding, [](const JudgedAllele& a) { return a.verdict.finding; }))
        continue;
      ++annotated_records_;
      if (!job_.tables) {
        added.push_back({site, job_.fields.values(record)});
        continue;
      }
      for (const JudgedAllele& allele : record) {
        if (allele.verdict.finding == Finding::scored)
          AuthorsTables::append_line(sites[site], allele, lines_);
      }
    }
  }

  void finish_batch() override {
    job_.summary.records += records_;
    job_.summary.annotated_records += annotated_records_;
    job_.summary.alleles.add(judge_.counts());
    job_.matches_elsewhere += judge_.elsewhere().agreeing - judge_.elsewhere().differing;
    require_matching_refs(job_);
    require_no_better_assembly(job_);
    if (job_.tables) job_.tables->write(lines_);
  }

 private:
  Job& job_;
  BatchJudge judge_;
  uint64_t records_ = 0;
  uint64_t annotated_records_ = 0;
  AuthorsTables::Lines lines_;
};

std::vector<Calibration> read_calibrations(const ScoreTable& table, const IndelJudge* indels,
                                           const AnnotationOptions& options) {
  // Under `all`, the score that is judged is still the highest.
  const TranscriptRule rule = options.rule == TranscriptRule::all ? TranscriptRule::max : options.rule;
  std::vector<Calibration> calibrations;
  for (const Path& path : options.calibrations) {
    const Calibration calibration = read_calibration(path);
    if (std::ranges::count(calibrations, calibration.kind, &Calibration::kind) > 0) {
      reject("{}: is a second {} calibration. Give one for SNVs and one for indels at most", path.string(),
             name(calibration.kind));
    }
    if (calibration.kind == VariantKind::snv) {
      calibration.require_match(path.string(), table.origin(), table.name(), rule);
    } else if (indels != nullptr) {
      calibration.require_match(path.string(), indels->origin(), "the indel model", rule);
    } else {
      reject("{}: is a calibration for indels, which are scored only with --store and --indel-model",
             path.string());
    }
    calibrations.push_back(calibration);
  }
  return calibrations;
}

// SNVs and indels share one field, in which a reader cannot tell two scales apart.
void require_indel_scale(const ScoreTable& table) {
  const Column& column = table.origin().column;
  if (column.low == 0 && column.high == 1 && !column.low_is_damaging) return;
  reject(
      "{}: holds {}, which does not run from 0 (benign) to 1 (damaging) as indel scores do, so they cannot "
      "share a field. Leave out --indel-model, or use a model's table",
      table.name(), column.name);
}

// It names no file, so that the same scores give the same output wherever they lie.
std::string provenance_line(const Job& job, std::string_view key, TranscriptRule rule) {
  const ScoreOrigin& origin = job.table.origin();
  std::string line =
      fmt::format("##{}=version {}; {}; assembly {}; transcripts {}", key, program_version(),
                  origin.model_checksum.empty() ? "column " + vcf_encoded(origin.column.name)
                                                : "model " + vcf_encoded(origin.model_checksum),
                  name(job.summary.assembly), name(rule));
  if (const std::string& region = job.table.scope().region; !region.empty())
    line += "; only " + vcf_encoded(region);
  if (job.indels != nullptr) line += "; indel model " + vcf_encoded(job.indels->origin().model_checksum);
  if (const std::string& source = job.table.provenance().source; !source.empty()) {
    line += "; source " + vcf_encoded(source);
  }
  return line;
}

}  // namespace

Tally AnnotationSummary::tally() const {
  Tally counts;
  counts.add("records", records);
  counts.add_if_any("records read and left out: outside the regions", records_outside_regions);
  counts.add("alleles scored", alleles[Finding::scored]);
  for (size_t i = 1; i < kFindingNames.size(); ++i) {
    counts.add_if_any(fmt::format("alleles unscored: {}", kFindingNames[i]),
                      alleles[static_cast<Finding>(i)]);
  }
  return counts;
}

std::string AnnotationSummary::json() const {
  std::vector<std::string> reasons;
  for (size_t i = 1; i < kFindingNames.size(); ++i) {
    reasons.push_back(fmt::format(R"(    "{}": {})", kFindingNames[i], alleles[static_cast<Finding>(i)]));
  }
  return fmt::format(R"({{
  "assembly": "{}",
  "records": {},
  "annotated_records": {},
  "records_outside_regions": {},
  "alleles": {},
  "scored": {},
  "unscored": {{
{}
  }}
}}
)",
                     name(assembly), records, annotated_records, records_outside_regions, alleles.total(),
                     alleles[Finding::scored], join(reasons, ",\n"));
}

AnnotationSummary annotate(const ScoreTable& table, const IndelJudge* indels,
                           const AnnotationOptions& options) {
  table.origin().require_rule(options.authors_tables ? TranscriptRule::all : options.rule);
  if (indels != nullptr) require_indel_scale(table);
  const InfoFields fields(options.tag, options.rule, read_calibrations(table, indels, options));
  const std::unique_ptr<VcfInput> input = VcfInput::open(options.input);
  Job job{table, indels, fields, input->name(),
          require_genome(input->header(), input->name(), options.assembly)};
  job.summary.assembly = *job.genome.assembly;
  require_positions(table, job.summary.assembly);

  std::optional<VcfOutput> output;
  if (options.authors_tables) {
    job.tables.emplace(options.output);
  } else {
    fields.require_free(input->header(), input->name());
    output.emplace(options.output, options.output_format.value_or(format_of_name(options.output)),
                   options.write_index);
  }
  VcfRewrite plan{.replaced_fields = fields.keys(),
                  .replaced_line_key = options.tag + "_provenance",
                  .new_header_lines = fields.header_lines(table.origin(), indels != nullptr),
                  .regions = options.regions ? &*options.regions : nullptr,
                  .output = output ? &*output : nullptr,
                  .make_editor = [&job] { return std::make_unique<Annotator>(job); }};
  plan.new_header_lines.push_back(provenance_line(job, plan.replaced_line_key, options.rule));

  job.summary.records_outside_regions = input->rewrite(plan);
  if (output) output->commit();
  if (job.tables) job.tables->commit();
  return job.summary;
}

}  // namespace metarnn
