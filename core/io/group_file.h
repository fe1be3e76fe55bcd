// GMMAT's group file: a row for each variant of each set, with set, chromosome, position, REF, ALT and
// weight.
#pragma once

#include <string>
#include <vector>

#include "core/genome/locus.h"
#include "core/io/file_descriptor.h"

namespace metarnn {

struct GroupRow {
  std::string set;
  std::string contig;
  Position position;
  std::string ref;
  std::string alt;
  double weight = 1;
};

// A header is allowed, and so is leaving out the weights.
std::vector<GroupRow> read_groups(const Path& path);
// With its line end.
std::string group_line(const GroupRow& row);

}  // namespace metarnn
