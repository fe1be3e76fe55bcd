// The figures of an evaluation's report.
#pragma once

#include "eval/cases.h"
#include "eval/importance.h"
#include "eval/report.h"

namespace metarnn {

// ROC, precision-recall, reliability and the distribution of scores.
void add_score_plots(Report& report, const Cases& cases);
void add_importance_plots(Report& report, const Importances& importances);

// "missense", "indel"
std::string_view kind_word(VariantKind kind);

}  // namespace metarnn
