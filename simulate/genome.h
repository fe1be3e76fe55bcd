// A seeded genome on GRCh38's chromosomes. It keeps only where each cluster of genes lies, and draws a
// cluster anew whenever it is asked for, so its size is not limited by memory.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "simulate/cluster.h"

namespace metarnn::simulate {

inline constexpr uint64_t kFewestVariants = 100;
inline constexpr uint64_t kMostVariants = 300'000'000;

struct Options {
  uint64_t variants = 100'000;  // rows, to within a few percent
  uint64_t seed = 1;
  // Makes the rare cases common, for property tests: exons of one or two bases, short introns, repeats,
  // overlapping and nested genes, transcripts in other frames, and differences between the assemblies.
  bool awkward = false;
};

class Genome {
 public:
  explicit Genome(const Options& options);

  const Options& options() const { return options_; }
  // The number of clusters, which are in genome order.
  size_t size() const { return plots_.size(); }
  Cluster cluster(size_t index) const;
  // The cluster with the empty sequence around it. Territories do not overlap.
  Region territory(size_t index) const { return plots_[index].territory; }
  // How many of `total` things, spread over the genome in proportion to its rows, fall before a cluster.
  // `index` may be size().
  uint64_t share_before(size_t index, uint64_t total) const;

  // Calls `prepare` for each cluster on any thread, and then what it returned, one at a time in genome order.
  using Step = std::function<void()>;
  void for_each_cluster(const std::function<Step(size_t index, Cluster cluster)>& prepare) const;

 private:
  struct Plot {
    int32_t codons = 0;
    int32_t span = 0;
    uint64_t rows_before = 0;
    Region territory;
    Position first;
    Locus grch37;  // of its lowest base there
  };

  Cluster draw(size_t index, int32_t codons) const;
  void choose_sizes();
  void choose_places();
  std::vector<LiftSegment> lift(size_t index, const Cluster& cluster) const;

  Options options_;
  std::vector<Plot> plots_;
  uint64_t rows_ = 0;
};

}  // namespace metarnn::simulate
