#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace metarnn::cli;
  return run_program(argc, argv, [](Command& program) {
    // In the order of the help.
    add_add(program);
    add_dataset(program);
    add_train(program);
    add_ingest(program);
    add_assoc(program);
    add_score(program);
    add_annotate(program);
    add_query(program);
    add_predict(program);
    add_evaluate(program);
    add_calibrate(program);
    add_explain(program);
    add_merge(program);
    add_phenotype(program);
    add_info(program);
    add_bench(program);
    add_completion(program);
    add_simulate(program);
  });
}
