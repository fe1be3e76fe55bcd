// A tabix index for text with the chromosome in column 1 and a position in column 2, built while the text is
// written rather than by reading it back.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/genome/locus.h"
#include "core/io/output_file.h"

struct hts_idx_t;

namespace metarnn {

class TabixBuilder {
 public:
  // Lines in one of the index's smallest windows, which it need not tell apart.
  struct Stretch {
    Position first;
    Position last;
    size_t text_end;
  };

  static Position end_of_window(Position position);

  // `file_offset` is where the first block after the header starts.
  TabixBuilder(const Path& path, uint64_t file_offset);

  // Adds some text that append_bgzf has compressed to blocks of these sizes, written at `file_offset`.
  void add(Contig contig, std::span<const Stretch> stretches, uint64_t file_offset,
           std::span<const size_t> block_sizes, size_t text_size);
  // `file_offset` is where the text ends.
  void finish(uint64_t file_offset);
  void save();
  void commit() { output_.commit(); }

 private:
  OutputFile output_;
  std::unique_ptr<hts_idx_t, void (*)(hts_idx_t*)> index_;
  Contig contig_{};
  int contigs_ = 0;
  std::string names_;
};

}  // namespace metarnn
