#include "cli/commands/assoc.h"

#include "assoc/null_model.h"
#include "cli/commands.h"
#include "core/error.h"
#include "core/io/null_model_file.h"

namespace metarnn::cli {

void add_assoc(Command& program) {
  Command assoc = program.add("assoc", "Test variants and genes for association with a trait in a cohort");
  add_assoc_null(assoc);
  add_assoc_score(assoc);
  add_assoc_wald(assoc);
  add_assoc_groups(assoc);
  add_assoc_sets(assoc);
  add_assoc_report(assoc);
}

void check_not_among(const Path& output, const std::vector<Path>& inputs) {
  Run("", 1, true, inputs).check_output(output);
}

void StudyArguments::declare(Command& command) {
  command.input("--null", null, "The null model, from assoc null").required();
  command.input("--genotypes", genotypes, "VCF, BCF, or PLINK's .bed").required();
  command.option("--field", field, "Hard calls or dosages; auto takes DS where a record has it")
      .choices({"auto", "GT", "DS"});
  command.output("-o,--output", output, "The table of results");
}

Study StudyArguments::open() const {
  check_not_among(output, plink_files(genotypes));
  Study study{read_null_model(null)};
  study.genotypes = open_genotypes(genotypes, field == "GT"   ? GenotypeField::hard_calls
                                              : field == "DS" ? GenotypeField::dosages
                                                              : GenotypeField::automatic);
  study.null = assoc::match_people(std::move(study.null), *study.genotypes, study.counts);
  return study;
}

void StudyArguments::finish(TextWriter& table, Study& study, const Tally& counts, const Run& run) const {
  table.commit();
  study.counts.add(counts);
  run.summarize(study.counts, "Wrote " + (is_standard_stream(output) ? "the results" : output.string()));
}

void FilterArguments::declare(Command& command, const std::string& default_most_frequency) {
  command
      .option("--min-maf", least_frequency, "The lowest minor allele frequency kept (default: any above 0)")
      .range(0, 0.5);
  command
      .option("--max-maf", most_frequency,
              fmt::format("The highest minor allele frequency kept (default: {})", default_most_frequency))
      .range(0, 0.5);
  command.option("--max-missing", most_missing, "The highest share of missing calls kept (default: 1)")
      .range(0, 1);
}

assoc::VariantFilter FilterArguments::over(const assoc::VariantFilter& defaults) const {
  const assoc::VariantFilter filter{least_frequency.value_or(defaults.least_frequency),
                                    most_frequency.value_or(defaults.most_frequency),
                                    most_missing.value_or(defaults.most_missing)};
  if (filter.least_frequency > filter.most_frequency) {
    reject("--min-maf is {}, which is above --max-maf, {}", filter.least_frequency, filter.most_frequency);
  }
  return filter;
}

}  // namespace metarnn::cli
