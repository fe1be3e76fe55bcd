// Brings a list of variants onto a store's assembly, and catches a list that is on the wrong one.
#pragma once

#include <span>

#include "core/io/label_file.h"
#include "core/io/store.h"

namespace metarnn {

// Leaves the list sorted, less the variants that cannot be lifted or whose REF is not the store's, which are
// counted. A list that names no assembly is taken to be on the store's. It is an InputError if its REF bases
// show otherwise.
// Where `kind` is indel, only the indels that are in frame stay, each in its one standard spelling.
void move_to_store(const Store& store, VariantList& list, VariantKind kind = VariantKind::snv);

// Splits items that are sorted by `locus_of` into runs that lie in one block, or between the same two.
template <typename T, typename LocusOf>
std::vector<std::span<T>> split_by_block(const Store& store, std::span<T> items, LocusOf locus_of) {
  std::vector<std::span<T>> runs;
  std::pair<size_t, size_t> open;
  size_t start = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    const Locus locus = locus_of(items[i]);
    const auto blocks = store.blocks_in({locus.contig, locus.position, locus.position});
    if (i == 0 || blocks != open) {
      runs.emplace_back();
      open = blocks;
      start = i;
    }
    runs.back() = items.subspan(start, i + 1 - start);
  }
  return runs;
}

// The block's own rows at a position.
std::span<const Row> rows_at(const Block& block, Position position);

}  // namespace metarnn
