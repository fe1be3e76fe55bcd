// A fitted null model together with its cohort, which Wald tests and refits need. It holds personal data.
#pragma once

#include "core/cohort/cohort.h"
#include "core/io/file_format.h"

namespace metarnn {

void write_null_model(Hdf5Writer& file, const FittedCohort& null, const Provenance& provenance);
FittedCohort read_null_model(const Path& path);

}  // namespace metarnn
