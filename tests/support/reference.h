// The method, written as plainly as it can be, in double precision and with the standard library alone. Every
// fast path is checked against it, so it shares no logic with any of them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/features/source_row.h"
#include "core/features/windows.h"
#include "core/model/model.h"

namespace metarnn::test::reference {

using Values = std::vector<double>;
// A masked row is empty.
using Window = std::vector<Values>;

// One row of the store as a model's inputs.
Values prepare(std::span<const Column> columns, const Preprocessing& preprocessing,
               std::span<const Code> codes);

double score(std::span<const Network> members, const Window& window);
double score(std::span<const Network> members, const Windows& windows, size_t window);

// The missense rows of a source.
class Source {
 public:
  struct Allele {
    Locus locus;
    Base alt;
    std::vector<std::pair<std::string, int32_t>> transcripts;  // id and place
    std::vector<Code> codes;
  };
  // A chromosome and position, an ALT, and a transcript's id.
  using Key = std::tuple<Locus, Base, std::string>;

  // Other rows are ignored.
  void add(const SourceRow& row);
  const std::vector<Allele>& alleles() const { return alleles_; }

  // The score of every allele on every transcript.
  std::map<Key, double> scores(std::span<const Column> columns, const Model& model) const;

 private:
  // For each of the 11 rows, the alleles whose mean it is.
  std::vector<std::vector<size_t>> window_alleles(size_t allele, const std::string& transcript,
                                                  int32_t place) const;

  std::vector<Allele> alleles_;
  std::map<std::tuple<Contig, std::string, int32_t>, std::vector<size_t>> by_place_;
};

}  // namespace metarnn::test::reference
