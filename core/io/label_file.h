// Lists of variants, with or without labels: a VCF, ClinVar's variant_summary, or a table.
// docs/labels.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/genome/variant.h"
#include "core/io/file_descriptor.h"
#include "core/labels/review.h"
#include "core/tally.h"

namespace metarnn {

struct Label {
  Variant variant;
  bool pathogenic = false;  // false too in a list without labels

  friend auto operator<=>(const Label&, const Label&) = default;
};

struct VariantList {
  std::string name;                  // for messages
  std::optional<Assembly> assembly;  // nothing if the file does not say
  std::vector<Label> labels;         // SNVs and indels, in the file's order, repeats included
  Tally counts;                      // of the records skipped
  uint32_t checksum = 0;             // CRC32C of the file
};

// The pathogenic and benign variants that pass the filter. Of a file that lists both assemblies, the rows of
// `preferred` are taken. `stated` is --assembly: it comes before `preferred`, and a file that names only the
// other assembly is an InputError.
VariantList read_labels(const Path& path, const ReviewFilter& filter, Assembly preferred,
                        std::optional<Assembly> stated = {});
// Every variant, whatever its label, if any.
VariantList read_variants(const Path& path, Assembly preferred, std::optional<Assembly> stated = {});

}  // namespace metarnn
