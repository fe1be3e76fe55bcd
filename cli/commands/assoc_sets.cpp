#include <algorithm>

#include "assoc/saddlepoint.h"
#include "assoc/set_scan.h"
#include "cli/commands/assoc.h"
#include "core/error.h"
#include "core/text.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  StudyArguments inputs;
  FilterArguments limits;
  Path groups;
  std::vector<std::string> tests{"B", "S", "O", "E"};
  std::string beta = "1,25";
  std::string count;
  bool gmmat = false;
};

assoc::SetOptions set_options(const Arguments& arguments) {
  assoc::SetOptions options = arguments.gmmat ? assoc::kGmmatSetOptions : assoc::SetOptions{};
  options.filter = arguments.limits.over(options.filter);
  if (!arguments.count.empty()) options.count_minor = arguments.count == "minor";
  const auto chosen = [&](const char* test) { return std::ranges::count(arguments.tests, test) > 0; };
  options.tests = {chosen("B"), chosen("S"), chosen("O"), chosen("E")};
  std::string_view shapes = arguments.beta;
  options.beta_a = parse_number(trim(take_until(shapes, ','))).value_or(0);
  options.beta_b = parse_number(trim(shapes)).value_or(0);
  if (std::min(options.beta_a, options.beta_b) < 0.01 || std::max(options.beta_a, options.beta_b) > 200) {
    reject("--beta is {}, but must be two numbers from 0.01 to 200, such as 1,25", quote(arguments.beta));
  }
  return options;
}

void run_sets(const Arguments& arguments, const Run& run) {
  const assoc::SetOptions options = set_options(arguments);
  TextWriter table(arguments.inputs.output);
  const std::vector<GroupRow> groups = read_groups(arguments.groups);
  Study study = arguments.inputs.open();
  if (assoc::is_skewed(study.null.cohort.observations, study.null.fit)) {
    run.say(options.correct_skew
                ? "The trait is unbalanced or a count, so p-values are saddlepoint-corrected"
                : "The trait is unbalanced or a count, for which --gmmat gives p-values too small");
  }
  arguments.inputs.finish(table, study,
                          assoc::write_set_tests(study.null, *study.genotypes, groups, options, table), run);
}

}  // namespace

void add_assoc_sets(Command& assoc) {
  Command command =
      assoc.add("sets", "Test sets of variants, such as genes: burden, SKAT, SKAT-O and the hybrid test E",
                "metarnn assoc sets --null null.h5 --genotypes geno.vcf.gz --groups groups.tsv -o sets.tsv");
  auto& arguments = command.storage<Arguments>();
  arguments.inputs.declare(command);
  command.input("--groups", arguments.groups, "Set, chromosome, position, REF, ALT and weight").required();
  command.option("--tests", arguments.tests, "Burden, SKAT, SKAT-O, hybrid")
      .comma_separated()
      .choices({"B", "S", "O", "E"});
  arguments.limits.declare(command, "0.01");
  command.option("--beta", arguments.beta, "The beta density that weights by frequency; 1,1 is flat")
      .value_name("A,B");
  command.option("--count", arguments.count, "The allele to count (default: minor)")
      .choices({"minor", "alt"});
  command.flag("--gmmat", arguments.gmmat,
               "GMMAT's defaults: --count alt, --max-maf 0.5, and no saddlepoint");
  command.action([&arguments](const Run& run) { run_sets(arguments, run); });
}

}  // namespace metarnn::cli
