// Labelled windows, ready for training.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/features/preprocessing.h"
#include "core/features/windows.h"
#include "core/genome/variant.h"

namespace metarnn {

struct Dataset {
  VariantKind kind = VariantKind::snv;
  Assembly assembly = Assembly::grch38;  // of `variants`: the store's own
  Preprocessing preprocessing;           // of `windows`; in a dataset file, of every feature of the store
  Windows windows;
  // One of each for each window.
  std::vector<uint8_t> labels;  // 1 = pathogenic; all 0 for unlabelled variants
  // Sorted. Where a variant has several windows they are adjacent, the highest-ranked transcript first.
  std::vector<Variant> variants;
  std::vector<std::string> transcripts;
  std::vector<std::string> genes;
  std::vector<std::string> protein_changes;  // "R175H"; "." where the source gives none
  std::vector<float> frequencies;  // the highest in the store's frequency columns; NaN if it has none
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
  // The codes behind one row of a window, [alleles, columns]; none for a masked row.
  std::span<const Code> alleles(size_t window, size_t row) const;
  // Adds the codes behind the next row of the window being built.
  void add_row(std::span<const Code> codes);
  // Adds a copy of one of `other`'s windows, with all that is known of it. Both have the same columns.
  void add(const Dataset& other, size_t window);
  // The same kind, columns and preprocessing, and no windows.
  Dataset empty_copy() const;
  Dataset select(std::span<const size_t> chosen) const;
  // Variant v has the windows [starts[v], starts[v + 1]).
  std::vector<size_t> variant_starts() const;
};

// The dataset's windows under another preprocessing, such as one of a subset of its features.
Windows prepare_windows(const Dataset& dataset, const Preprocessing& preprocessing);
// The same by a preparer for the dataset's columns, which keeps what it solves for the next call.
Windows prepare_windows(const Dataset& dataset, RowPreparer& preparer);

}  // namespace metarnn
