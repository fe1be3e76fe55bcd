// The plan of a block's missense windows, which every device and the dataset builder share.
//
// A plan is one long made-up coding sequence: stretches of real transcripts laid end to end, such that every
// distinct window of the block occurs in it. Each base lists its missense rows, called entries. An entry's
// window is its own codon and the codon on each side, so a kernel needs to know nothing of transcripts: it
// scores every entry, and the plan says which entry answers for each row and transcript. The few entries that
// are only there as context get scores that nobody reads.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/features/block.h"
#include "core/features/windows.h"

namespace metarnn {

inline constexpr uint32_t kNoEntry = 0xffffffff;

struct Plan {
  // The block's row for each entry.
  std::vector<uint32_t> entry_row;
  // Base b, 5' to 3', has entries [base_start[b], base_start[b + 1]); with none it is masked. Codon c is
  // bases 3c to 3c + 2. The first and last codons are always empty, so every entry has both neighbours.
  std::vector<uint32_t> base_start;
  // The entry that scores each of the block's own missense rows on each transcript; kNoEntry for other rows.
  PerTranscript<uint32_t> answers;

  size_t codons() const { return (base_start.size() - 1) / 3; }
  size_t entries() const { return entry_row.size(); }
  // The base at which an entry lies.
  size_t base_of(uint32_t entry) const;
};

// Keeps its working memory between blocks. One for each thread.
class Planner {
 public:
  Planner();
  ~Planner();
  Planner(Planner&&) noexcept;
  Planner& operator=(Planner&&) noexcept;

  // The result is valid until the next call.
  const Plan& plan(const Block& block);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// A row of a window is the mean of some entries, and is masked if there are none.
struct WindowRow {
  size_t row;
  uint32_t first_entry;
  uint32_t end_entry;
};

// The nine rows of an entry's window that can be live.
std::array<WindowRow, 9> window_of(const Plan& plan, uint32_t entry);

class RowPreparer;

// Adds an entry's window. `codes` is the block's [rows, store columns] matrix.
void add_window(const Plan& plan, uint32_t entry, std::span<const Code> codes, RowPreparer& preparer,
                Windows& windows);

}  // namespace metarnn
