// The flags that choose labels, which `dataset`, `evaluate` and `calibrate` share.
#pragma once

#include "cli/command.h"
#include "core/dataset/builder.h"

namespace metarnn::cli {

// --labels (required), --exclude, --assembly, --min-stars, --since, --until, --max-frequency and
// --paper-rule. A frequency that `options` holds now is shown as the default.
void add_label_options(Command& command, LabelOptions& options);

}  // namespace metarnn::cli
