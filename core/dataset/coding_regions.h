// A store seen as transcripts: their coding sequences, and the alleles at each of their bases.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <vector>

#include "core/genome/coding_sequence.h"
#include "core/io/store.h"

namespace metarnn {

// Remembers the last few blocks and sequences, so that variants in genome order read each block once. One for
// each thread. Transcripts are indexes among those of their chromosome.
class CodingRegions {
 public:
  explicit CodingRegions(const Store& store) : store_(&store) {}

  // Those with a row in the region.
  std::vector<uint32_t> transcripts_in(const Region& region);
  std::shared_ptr<const CodingSequence> sequence(Contig contig, uint32_t transcript);
  // Appends the feature codes of the alleles that are missense on the transcript, [alleles, features].
  void add_missense_codes(Locus locus, uint32_t transcript, std::vector<Code>& codes);

 private:
  struct CachedBlock {
    size_t index = 0;
    Block block;
    std::vector<Code> codes;  // empty until a window needs them
  };

  CachedBlock& block(size_t index);
  template <typename Visit>
  void for_each_row(const Region& region, Visit visit);

  const Store* store_;
  std::list<CachedBlock> blocks_;  // the last used comes first
  std::map<std::pair<Contig, uint32_t>, std::shared_ptr<const CodingSequence>> sequences_;
};

}  // namespace metarnn
