// Labelled windows, ready for training.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/features/preprocessing.h"
#include "core/features/windows.h"
#include "core/genome/variant.h"

namespace metarnn {

struct Dataset {
  VariantKind kind = VariantKind::snv;
  Assembly assembly = Assembly::grch38;  // of `variants`: the store's own
  Preprocessing preprocessing;           // of every feature of the store
  Windows windows;
  // One of each for each window.
  std::vector<uint8_t> labels;  // 1 = pathogenic
  std::vector<Variant> variants;
  std::vector<std::string> transcripts;
  std::vector<std::string> genes;
  // Where the variant's codon lies in the genome: the position of its middle base, which does not depend on
  // transcript names or releases. In a plain table it is the variant's own locus.
  std::vector<Locus> codons;

  // What choosing a subset of the features needs, since a model imputes from its own inputs alone: the
  // store's columns, and the codes of the alleles behind each live row. Window w, row r is the mean of the
  // prepared rows [allele_start[w * rows + r], allele_start[w * rows + r + 1]) of `allele_codes`.
  std::vector<Column> columns;
  std::vector<Code> allele_codes;  // [alleles, columns]
  std::vector<uint32_t> allele_start{0};

  // The store's comparison columns on the window's transcript, [windows, comparisons]; NaN where missing.
  std::vector<Column> comparison_columns;
  std::vector<float> comparisons;

  size_t size() const { return labels.size(); }
};

// The dataset's windows under another preprocessing, such as one of a subset of its features.
Windows prepare_windows(const Dataset& dataset, const Preprocessing& preprocessing);

}  // namespace metarnn
