// Kinship and relationship matrices: a square table, a list of pairs, or GCTA's .grm.bin, .grm.gz or .grm.sp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/cohort/cohort.h"
#include "core/io/file_format.h"

namespace metarnn {

struct KinshipFile {
  std::vector<std::string> ids;
  Kinship matrix;  // over `ids`
  // False for a list of pairs that leaves out the diagonal, and so does not mention people without relatives.
  bool lists_everyone = true;
};

// The matrix and its .grm.id file, if `path` is one of GCTA's files or their common prefix; otherwise
// nothing.
std::vector<Path> gcta_files(const Path& path);

// `diagonal` is the value for a person whom a list of pairs does not pair with themselves.
KinshipFile read_kinship(const Path& path, std::optional<double> diagonal, Provenance& provenance);

}  // namespace metarnn
