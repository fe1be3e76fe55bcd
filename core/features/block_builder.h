// Turns one chromosome's rows into blocks: registers its transcripts, run-encodes them, and finds each
// block's flanks. A flank can lie many blocks away, past the genes nested in an intron, so flanks are
// complete only when the chromosome ends.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/features/block.h"

namespace metarnn {

inline constexpr size_t kMostTranscriptsInRow = 4096;

// A block's own rows, with their values.
struct FilledBlock {
  Block block;
  std::vector<Code> features;  // [rows, features]
  // Row r's values start at comparison_start[r], as [comparison columns, its placements].
  std::vector<Code> comparisons;
  std::vector<uint32_t> comparison_start;
};

// What completes a block.
struct BlockFlanks {
  // The flank rows alone, of which `own_begin` come before the block's own. Its placement sets are the
  // block's, and then those that only flank rows have.
  Block block;
  std::vector<Code> features;
};

class BlockBuilder {
 public:
  BlockBuilder(Contig contig, size_t features, size_t comparisons);

  // Rows come by position. Returns false, and keeps nothing, if the row repeats one before it.
  bool add(const SourceRow& row);
  size_t rows() const { return open_.block.rows.size(); }
  // Call between positions. The result is valid until the next call.
  const FilledBlock& close_block();

  // These are for after the last block.
  BlockFlanks flanks(size_t block) const;
  const std::vector<Transcript>& transcripts() const { return transcripts_; }
  // A transcript whose places turn back along the genome goes on as a new one of the same name, with no
  // context across the break.
  size_t broken_transcripts() const { return broken_transcripts_; }

 private:
  struct EdgeRow {
    Row row;
    std::vector<Placement> placements;
    std::vector<Code> features;
  };
  // Codons here are numbered along the genome: negated on the reverse strand.
  struct Edge {
    int32_t codon;
    uint64_t order;  // the block's number, then the row's
    std::shared_ptr<const EdgeRow> row;
  };
  struct Tail {
    size_t block;
    int32_t last_codon;
    std::vector<Edge> edges;
  };
  struct Progression {
    Position position;  // of the last row that had a place
    int32_t place = kNoPlace;
    std::vector<Tail> tails;  // of closed blocks that later rows may still reach
  };
  struct ClosedBlock {
    Block sets;  // without rows
    std::map<uint64_t, std::shared_ptr<const EdgeRow>> flanks;
  };

  uint32_t transcript_for(const SourceTranscript& source, Position position);
  bool continues_last_set(const SourceRow& row) const;
  void find_set(const SourceRow& row);
  void sort_alleles();
  void exchange_flanks();

  size_t features_;
  size_t comparisons_;
  std::vector<Transcript> transcripts_;
  std::vector<Progression> progressions_;
  std::unordered_map<std::string, uint32_t> transcript_by_name_;
  size_t broken_transcripts_ = 0;

  FilledBlock open_;
  FilledBlock closed_last_;
  std::unordered_map<std::string, uint16_t> set_by_bytes_;
  uint16_t last_set_ = 0;
  std::vector<uint32_t> source_index_;  // for each placement of the last set, which of the row's transcripts
  std::vector<ClosedBlock> closed_;
};

}  // namespace metarnn
