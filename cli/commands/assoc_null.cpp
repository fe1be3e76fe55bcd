#include <fmt/core.h>

#include "assoc/null_model.h"
#include "cli/commands/assoc.h"
#include "core/io/kinship_file.h"
#include "core/io/null_model_file.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  Path phenotypes;
  PhenotypeColumns columns{.id = "id"};
  std::string family;
  std::vector<Path> kinships;
  std::optional<double> diagonal;
  Path output;
};

void run_null(Arguments& arguments, const Run& run) {
  for (const Path& kinship : arguments.kinships) check_not_among(arguments.output, gcta_files(kinship));
  Hdf5Writer file(arguments.output);
  arguments.columns.family = *parse_family(arguments.family);
  Provenance provenance{run.command_line()};
  Tally counts;
  const FittedCohort null =
      assoc::fit_null_model(assoc::read_cohort(arguments.phenotypes, arguments.columns, arguments.kinships,
                                               arguments.diagonal, provenance, counts),
                            counts);
  write_null_model(file, null, provenance);
  fmt::print("{}", assoc::estimates_text(null));
  counts.add("people analysed", null.cohort.ids.size());
  run.summarize(counts,
                fmt::format("Wrote a {} null model to {}", arguments.family, arguments.output.string()));
}

}  // namespace

void add_assoc_null(Command& assoc) {
  Command command =
      assoc.add("null", "Fit the mixed model without variants that all the tests start from",
                "metarnn assoc null --pheno pheno.tsv --id id --outcome disease --covariates age,sex "
                "--family binomial --kinship grm.tsv.gz -o null.h5");
  auto& arguments = command.storage<Arguments>();
  PhenotypeColumns& columns = arguments.columns;
  command.input("--pheno", arguments.phenotypes, "A table with a row for each person, or each measurement")
      .required();
  command.option("--id", columns.id, "The column of ids").value_name("COLUMN");
  command.option("--outcome", columns.outcome, "The column of the trait").required().value_name("COLUMN");
  command.option("--family", arguments.family, "For a measurement, for 0 and 1, or for a count")
      .required()
      .choices({"gaussian", "binomial", "poisson"});
  command.option("--covariates", columns.covariates, "Columns to adjust for; those with words are categories")
      .comma_separated()
      .value_name("COLUMN,...");
  command.option("--categorical", columns.categorical, "Covariates whose numbers are categories")
      .comma_separated()
      .value_name("COLUMN,...");
  command.option("--offset", columns.offset, "A column to add to the linear predictor, such as log exposure")
      .value_name("COLUMN");
  command.input("--kinship", arguments.kinships,
                "A square table, a list of pairs, or GCTA's .grm.bin, .grm.gz or .grm.sp; may be repeated");
  command
      .option("--kinship-diagonal", arguments.diagonal,
              "For a list of pairs without the diagonal: 0.5 for kinship coefficients, 1 for relationships")
      .range(1e-6, 1e6);
  command.output("-o,--output", arguments.output, "The null model (HDF5)").required();
  command.action([&arguments](const Run& run) { run_null(arguments, run); });
}

}  // namespace metarnn::cli
