// A table with a row an observation: a person's id, an outcome and covariates.
#pragma once

#include <string>
#include <vector>

#include "core/cohort/cohort.h"
#include "core/io/file_format.h"
#include "core/tally.h"

namespace metarnn {

struct PhenotypeColumns {
  std::string id;
  std::string outcome;
  Family family = Family::gaussian;
  // One that holds words becomes a term for each of its categories but the first in sorted order.
  std::vector<std::string> covariates;
  // Covariates that are categories although they may look like numbers.
  std::vector<std::string> categorical;
  std::string offset;  // may be empty
};

// A cohort without kinships. Rows that lack any of the columns are counted and left out.
Cohort read_phenotypes(const Path& path, const PhenotypeColumns& columns, Provenance& provenance,
                       Tally& counts);

}  // namespace metarnn
