#include "core/features/block_builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace metarnn {
namespace {

Placement placement_of(const SourceTranscript& source, uint32_t transcript, Position position) {
  if (source.place == kNoPlace) return {transcript};
  const auto direction = static_cast<int8_t>(source.strand);
  return {transcript, source.place - direction * position.one_based(), direction};
}

uint16_t intern_set(std::span<const Placement> set, Block& block,
                    std::unordered_map<std::string, uint16_t>& known) {
  const size_t next = block.set_start.size() - 1;
  const auto [found, is_new] =
      known.try_emplace(std::string(reinterpret_cast<const char*>(set.data()), set.size_bytes()), next);
  if (is_new) {
    if (next > UINT16_MAX) reject("more transcripts overlap here than a store can hold");
    block.placements.insert(block.placements.end(), set.begin(), set.end());
    block.set_start.push_back(static_cast<uint32_t>(block.placements.size()));
  }
  return found->second;
}

int32_t codon_along_genome(const Placement& placement, Position position) {
  return placement.direction * ((placement.place(position) + 2) / 3);
}

}  // namespace

BlockBuilder::BlockBuilder(Contig contig, size_t features, size_t comparisons)
    : features_(features), comparisons_(comparisons) {
  open_.block.contig = closed_last_.block.contig = contig;
}

uint32_t BlockBuilder::transcript_for(const SourceTranscript& source, Position position) {
  const auto next = static_cast<uint32_t>(transcripts_.size());
  uint32_t& index =
      transcript_by_name_.try_emplace(fmt::format("{}\t{}", source.id, source.gene), next).first->second;
  if (index != next && source.place != kNoPlace && progressions_[index].place != kNoPlace) {
    const Progression& last = progressions_[index];
    const int32_t advance = (source.place - last.place) * static_cast<int>(source.strand);
    if (source.strand != transcripts_[index].strand ||
        (position == last.position ? advance != 0 : advance <= 0)) {
      index = next;
      ++broken_transcripts_;
    }
  }
  if (index == next) {
    transcripts_.push_back(
        {std::string(source.id), std::string(source.gene), source.rank, source.strand, position});
    progressions_.emplace_back();
  }
  if (source.place != kNoPlace) transcripts_[index].strand = source.strand;
  return index;
}

bool BlockBuilder::continues_last_set(const SourceRow& row) const {
  if (rows() == 0 || source_index_.size() != row.transcripts.size()) return false;
  const std::span<const Placement> set = open_.block.placement_set(last_set_);
  for (size_t i = 0; i < set.size(); ++i) {
    const SourceTranscript& source = row.transcripts[source_index_[i]];
    const Transcript& known = transcripts_[set[i].transcript];
    if (source.codon != row.transcripts[0].codon || source.id != known.id || source.gene != known.gene ||
        set[i] != placement_of(source, set[i].transcript, row.locus.position)) {
      return false;
    }
  }
  return true;
}

void BlockBuilder::find_set(const SourceRow& row) {
  if (row.transcripts.size() > kMostTranscriptsInRow)
    reject("has more than the limit of {} transcripts", kMostTranscriptsInRow);
  std::vector<uint32_t> indexes;
  indexes.reserve(row.transcripts.size());
  for (const SourceTranscript& source : row.transcripts)
    indexes.push_back(transcript_for(source, row.locus.position));
  source_index_.resize(indexes.size());
  std::iota(source_index_.begin(), source_index_.end(), 0U);
  std::stable_sort(source_index_.begin(), source_index_.end(), [&](uint32_t a, uint32_t b) {
    const Transcript& first = transcripts_[indexes[a]];
    const Transcript& second = transcripts_[indexes[b]];
    return ranks_before(first, second) || (!ranks_before(second, first) && indexes[a] < indexes[b]);
  });
  const auto same_transcript = [&](uint32_t a, uint32_t b) { return indexes[a] == indexes[b]; };
  source_index_.erase(std::unique(source_index_.begin(), source_index_.end(), same_transcript),
                      source_index_.end());

  std::vector<Placement> set;
  for (const uint32_t i : source_index_) {
    set.push_back(placement_of(row.transcripts[i], indexes[i], row.locus.position));
    if (row.transcripts[i].codon != row.transcripts[source_index_[0]].codon) {
      set.back().has_own_codon = 1;
      set.back().own_codon = row.transcripts[i].codon;
    }
  }
  last_set_ = intern_set(set, open_.block, set_by_bytes_);
}

bool BlockBuilder::add(const SourceRow& row) {
  if (!continues_last_set(row)) find_set(row);
  const Position position = row.locus.position;
  std::vector<Row>& rows = open_.block.rows;
  size_t at_position = 0;
  for (auto earlier = rows.rbegin(); earlier != rows.rend() && earlier->position == position; ++earlier) {
    if (earlier->alt == row.alt && earlier->ref == row.ref && earlier->placement_set == last_set_)
      return false;
    if (++at_position == kMostRowsAtPosition)
      reject("one position has more than the limit of {} rows", at_position);
  }

  const std::span<const Placement> set = open_.block.placement_set(last_set_);
  for (const Placement& placement : set) {
    transcripts_[placement.transcript].last = position;
    if (placement.direction == 0) continue;
    progressions_[placement.transcript].position = position;
    progressions_[placement.transcript].place = placement.place(position);
  }
  rows.push_back({position, last_set_, row.ref, row.alt, row.aaref, row.aaalt,
                  row.transcripts[source_index_[0]].codon, row.consequence});
  open_.features.insert(open_.features.end(), row.features.begin(), row.features.end());
  open_.comparison_start.push_back(static_cast<uint32_t>(open_.comparisons.size()));
  for (size_t column = 0; column < comparisons_; ++column) {
    for (const uint32_t i : source_index_)
      open_.comparisons.push_back(row.comparisons[column * row.transcripts.size() + i]);
  }
  return true;
}

void BlockBuilder::sort_alleles() {
  std::vector<Row>& rows = open_.block.rows;
  for (size_t i = 1; i < rows.size(); ++i) {
    for (size_t j = i; j > 0 && rows[j - 1].position == rows[j].position && rows[j - 1].alt > rows[j].alt;
         --j) {
      std::swap(rows[j - 1], rows[j]);
      std::swap(open_.comparison_start[j - 1], open_.comparison_start[j]);
      Code* features = &open_.features[j * features_];
      std::swap_ranges(features - features_, features, features);
    }
  }
}

void BlockBuilder::exchange_flanks() {
  struct Reach {
    int32_t first = INT32_MAX;
    int32_t last = INT32_MIN;
    std::vector<Edge> edges;  // the rows of its first two and last two codons
  };
  const Block& block = open_.block;
  const size_t number = closed_.size() - 1;
  std::map<uint32_t, Reach> reaches;
  std::vector<Reach*> reach_of;
  reach_of.reserve(block.placements.size());
  for (const Placement& placement : block.placements) reach_of.push_back(&reaches[placement.transcript]);

  const auto for_each_codon = [&](auto visit) {
    for (size_t r = 0; r < block.rows.size(); ++r) {
      const Row& row = block.rows[r];
      if (row.consequence != Consequence::missense) continue;
      for (size_t p = block.set_start[row.placement_set]; p < block.set_start[row.placement_set + 1]; ++p) {
        if (block.placements[p].direction != 0)
          visit(r, *reach_of[p], codon_along_genome(block.placements[p], row.position));
      }
    }
  };
  for_each_codon([](size_t, Reach& reach, int32_t codon) {
    reach.first = std::min(reach.first, codon);
    reach.last = std::max(reach.last, codon);
  });
  Edge edge{};
  for_each_codon([&](size_t r, Reach& reach, int32_t codon) {
    if (codon > reach.first + 1 && codon < reach.last - 1) return;
    if (const uint64_t order = number << 32 | r; !edge.row || edge.order != order) {
      const std::span<const Placement> set = block.placements_of(block.rows[r]);
      const Code* features = &open_.features[r * features_];
      edge = {0, order,
              std::make_shared<EdgeRow>(
                  EdgeRow{block.rows[r], {set.begin(), set.end()}, {features, features + features_}})};
    }
    reach.edges.push_back({codon, edge.order, edge.row});
  });

  for (auto& entry : reaches) {
    Reach& reach = entry.second;
    if (reach.edges.empty()) continue;
    std::vector<Tail>& tails = progressions_[entry.first].tails;
    for (const Tail& tail : tails) {
      for (const Edge& earlier : tail.edges) {
        if (earlier.codon >= reach.first - 1) closed_[number].flanks.emplace(earlier.order, earlier.row);
      }
      for (const Edge& later : reach.edges) {
        if (later.codon <= tail.last_codon + 1) closed_[tail.block].flanks.emplace(later.order, later.row);
      }
    }
    std::erase_if(tails, [&](const Tail& tail) { return tail.last_codon < reach.last - 1; });
    std::erase_if(reach.edges, [&](const Edge& e) { return e.codon < reach.last - 1; });
    tails.push_back({number, reach.last, std::move(reach.edges)});
  }
}

const FilledBlock& BlockBuilder::close_block() {
  sort_alleles();
  Block& block = open_.block;
  block.own_end = static_cast<uint32_t>(block.rows.size());
  closed_.push_back({{.contig = block.contig, .placements = block.placements, .set_start = block.set_start}});
  exchange_flanks();

  std::swap(open_, closed_last_);
  block.rows.clear();
  block.placements.clear();
  block.set_start.resize(1);
  open_.features.clear();
  open_.comparisons.clear();
  open_.comparison_start.clear();
  set_by_bytes_.clear();
  return closed_last_;
}

BlockFlanks BlockBuilder::flanks(size_t block) const {
  BlockFlanks result{closed_[block].sets};
  std::unordered_map<std::string, uint16_t> sets;
  for (const auto& [order, edge] : closed_[block].flanks) {
    result.block.rows.push_back(edge->row);
    result.block.rows.back().placement_set = intern_set(edge->placements, result.block, sets);
    result.features.insert(result.features.end(), edge->features.begin(), edge->features.end());
    if (order >> 32 < block) result.block.own_end = ++result.block.own_begin;
  }
  return result;
}

}  // namespace metarnn
