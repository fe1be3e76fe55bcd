// Writing a text file cluster by cluster.
#pragma once

#include <functional>
#include <string>

#include "core/io/file_descriptor.h"
#include "core/tally.h"
#include "simulate/genome.h"

namespace metarnn::simulate {

struct Lines {
  std::string text;
  Tally counts;
};

// `sample_columns` is empty, or starts with a tab.
std::string vcf_header(std::string_view definitions, std::string_view sample_columns);

// `lines_of` runs on any thread. Returns the sum of its counts.
Tally write_lines(const Genome& genome, const Path& path, std::string_view header,
                  const std::function<Lines(size_t index, Cluster cluster)>& lines_of);

}  // namespace metarnn::simulate
