#include <fmt/core.h>

#include <utility>

#include "assoc/association_report.h"
#include "cli/commands/assoc.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  std::vector<Path> results;
  Path groups;
  Path output;
};

void run_report(const Arguments& arguments, const Run& run) {
  TextWriter page(arguments.output);
  AssociationTable table = read_associations(arguments.results);
  for (const AssociationTable::Test& test : table.tests) {
    run.say(
        fmt::format("Inflation factor of {}: {:.3f}", test.column, assoc::inflation_factor(test.p_values)));
  }
  const auto groups = arguments.groups.empty() ? std::vector<GroupRow>{} : read_groups(arguments.groups);
  page.write(assoc::association_report(std::move(table), groups, run.command_line()));
  page.commit();
  run.summarize({}, "Wrote " + arguments.output.string());
}

}  // namespace

void add_assoc_report(Command& assoc) {
  Command command = assoc.add("report", "Draw QQ and Manhattan plots of results, with the inflation factor",
                              "metarnn assoc report sets.tsv --groups groups.tsv -o sets.html");
  auto& arguments = command.storage<Arguments>();
  command.input("results", arguments.results, "From assoc score or assoc sets; several are joined")
      .required();
  command.input("--groups", arguments.groups, "The group file, to place sets on their chromosomes");
  command.output("-o,--output", arguments.output, "The report (HTML)").required();
  command.action([&arguments](const Run& run) { run_report(arguments, run); });
}

}  // namespace metarnn::cli
