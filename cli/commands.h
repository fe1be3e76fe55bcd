// The commands, each defined in its own file under cli/commands.
#pragma once

#include "cli/command.h"

namespace metarnn::cli {

void add_add(Command& program);
void add_dataset(Command& program);
void add_assoc(Command& program);
void add_calibrate(Command& program);
void add_evaluate(Command& program);
void add_explain(Command& program);
void add_bench(Command& program);
void add_completion(Command& program);
void add_merge(Command& program);
void add_info(Command& program);
void add_train(Command& program);
void add_simulate(Command& program);
void add_ingest(Command& program);
void add_phenotype(Command& program);
void add_predict(Command& program);
void add_score(Command& program);
void add_annotate(Command& program);
void add_query(Command& program);

}  // namespace metarnn::cli
