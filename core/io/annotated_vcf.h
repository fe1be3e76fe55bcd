// Reading back what `annotate` wrote of each allele: the genes that it alters, and how.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/cohort/genotypes.h"
#include "core/io/file_descriptor.h"

namespace metarnn {

struct AnnotatedAllele {
  struct Effect {
    std::string gene;
    std::optional<double> score;  // from 0 to 1; nothing for a stop or a frameshift
  };

  GenotypeSite site;
  bool failed_filter = false;
  std::vector<Effect> effects;
  std::string note;  // why it has no score, if it is in coding sequence
};

// `tag` is that of `annotate`.
void for_each_annotated_allele(const Path& path, const std::string& tag,
                               const std::function<void(const AnnotatedAllele&)>& visit);

}  // namespace metarnn
