// The p-values in a table that `assoc score`, `assoc wald` or `assoc sets` wrote, or GMMAT.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/genome/locus.h"
#include "core/io/file_descriptor.h"

namespace metarnn {

struct AssociationTable {
  struct Row {
    std::string name;
    std::string contig;  // empty for a set
    Position position;
  };
  struct Test {
    std::string column;
    std::vector<double> p_values;  // one a row; NaN where there is none
  };

  bool of_sets = false;
  std::vector<Row> rows;
  std::vector<Test> tests;
};

// Several files, such as one a chromosome, must have the same tests.
AssociationTable read_associations(std::span<const Path> paths);

}  // namespace metarnn
