#include "core/dataset/coding_regions.h"

#include <algorithm>

#include "core/error.h"

namespace metarnn {
namespace {

// Titin has ten blocks, and some genes have a hundred transcripts.
constexpr size_t kCachedBlocks = 12;
constexpr size_t kCachedSequences = 256;

const Placement* find_placement(const Block& block, const Row& row, uint32_t transcript) {
  const std::span<const Placement> placements = block.placements_of(row);
  const auto found = std::ranges::find(placements, transcript, &Placement::transcript);
  return found == placements.end() ? nullptr : &*found;
}

}  // namespace

CodingRegions::CachedBlock& CodingRegions::block(size_t index) {
  auto found = std::ranges::find(blocks_, index, &CachedBlock::index);
  if (found == blocks_.end()) {
    if (blocks_.size() < kCachedBlocks) blocks_.emplace_back();
    found = std::prev(blocks_.end());
    found->index = SIZE_MAX;  // in case reading fails
    found->codes.clear();
    store_->read_block(index, found->block);
    found->index = index;
  }
  blocks_.splice(blocks_.begin(), blocks_, found);
  return *found;
}

template <typename Visit>
void CodingRegions::for_each_row(const Region& region, Visit visit) {
  for (auto [index, end] = store_->blocks_in(region); index < end; ++index) {
    CachedBlock& cached = block(index);
    const Block& rows = cached.block;
    const auto own = std::span(rows.rows).subspan(rows.own_begin, rows.own_end - rows.own_begin);
    auto row = std::ranges::lower_bound(own, region.first, {}, &Row::position);
    for (; row != own.end() && row->position <= region.last; ++row) visit(cached, *row);
  }
}

std::vector<uint32_t> CodingRegions::transcripts_in(const Region& region) {
  std::vector<uint32_t> transcripts;
  std::pair<size_t, uint16_t> last_set{SIZE_MAX, 0};
  for_each_row(region, [&](const CachedBlock& cached, const Row& row) {
    if (last_set == std::pair(cached.index, row.placement_set)) return;
    last_set = {cached.index, row.placement_set};
    for (const Placement& placement : cached.block.placements_of(row))
      transcripts.push_back(placement.transcript);
  });
  std::ranges::sort(transcripts);
  transcripts.erase(std::unique(transcripts.begin(), transcripts.end()), transcripts.end());
  return transcripts;
}

std::shared_ptr<const CodingSequence> CodingRegions::sequence(Contig contig, uint32_t transcript) {
  if (const auto known = sequences_.find({contig, transcript}); known != sequences_.end())
    return known->second;
  const Transcript& described = store_->transcripts(contig)[transcript];
  std::vector<ObservedBase> observed;
  for_each_row({contig, described.first, described.last}, [&](const CachedBlock& cached, const Row& row) {
    const bool seen = !observed.empty() && observed.back().position == row.position;
    if (seen && observed.back().place != kNoPlace) return;
    const Placement* placement = find_placement(cached.block, row, transcript);
    if (placement == nullptr) return;
    const int32_t place = placement->direction == 0 ? kNoPlace : placement->place(row.position);
    if (placement->direction != 0 && (place < 1 || place > kLastPlace)) {
      reject("{}: is damaged: a row of {} has no place in it. Ingest it again", store_->name(), described.id);
    }
    if (seen) observed.pop_back();
    observed.push_back({row.position, row.ref, place, placement->codon(row)});
  });
  if (sequences_.size() == kCachedSequences) sequences_.clear();
  return sequences_[{contig, transcript}] =
             std::make_shared<CodingSequence>(contig, described.strand, std::move(observed));
}

void CodingRegions::add_missense_codes(Locus locus, uint32_t transcript, std::vector<Code>& codes) {
  const size_t width = store_->columns().features.size();
  for_each_row({locus.contig, locus.position, locus.position}, [&](CachedBlock& cached, const Row& row) {
    if (row.consequence != Consequence::missense || find_placement(cached.block, row, transcript) == nullptr)
      return;
    if (cached.codes.empty()) {
      std::vector<Code> all(cached.block.rows.size() * width);
      store_->read_codes(cached.index, cached.block, all);
      cached.codes = std::move(all);
    }
    const Code* own = &cached.codes[(&row - cached.block.rows.data()) * width];
    codes.insert(codes.end(), own, own + width);
  });
}

}  // namespace metarnn
