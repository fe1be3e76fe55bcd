#include "core/io/store.h"

#include <algorithm>

#include "core/error.h"
#include "core/io/feature_file.h"
#include "core/io/per_contig.h"
#include "core/io/store_layout.h"
#include "core/random.h"

namespace metarnn {

using namespace store_layout;

namespace {

// The sample on which preprocessing is fitted.
constexpr size_t kSampleRows = 32768;
constexpr size_t kSampleBlocks = 128;

// What a chromosome keeps for all of its blocks.
struct Shared {
  std::vector<Slice> slices;
  std::vector<Placement> placements;
  std::vector<uint32_t> set_start;
  std::vector<Row> flank_rows;
  std::vector<Code> flank_features;
};

// A checksum shows that the bytes are as written, not that we wrote them; nothing may index out of bounds.
bool is_sound(const Shared& shared, size_t features, size_t transcripts) {
  const auto sound_placement = [&](const Placement& p) {
    return p.transcript < transcripts && p.direction >= -1 && p.direction <= 1 &&
           std::abs(int64_t{p.offset}) <= int64_t{kLastPosition.one_based()} + kLastPlace;
  };
  const auto sound_slice = [&](const Slice& slice) {
    if (uint64_t{slice.first_set} + slice.sets >= shared.set_start.size()) return false;
    const auto starts = std::span(shared.set_start).subspan(slice.first_set, slice.sets + 1);
    const auto bad_size = [](uint32_t a, uint32_t b) { return b <= a || b - a > kMostTranscriptsInRow; };
    return std::adjacent_find(starts.begin(), starts.end(), bad_size) == starts.end() &&
           uint64_t{slice.first_placement} + starts.back() <= shared.placements.size() &&
           uint64_t{slice.first_flank_row} + slice.rows_before + slice.rows_after <= shared.flank_rows.size();
  };
  return shared.flank_features.size() == shared.flank_rows.size() * features &&
         std::all_of(shared.placements.begin(), shared.placements.end(), sound_placement) &&
         std::all_of(shared.slices.begin(), shared.slices.end(), sound_slice);
}

bool is_sound(const Block& block) {
  const std::vector<Row>& rows = block.rows;
  const size_t sets = block.set_start.size() - 1;
  bool sound = is_valid(rows.front().position) && is_valid(rows.back().position) && rows.size() < (1 << 20);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    sound &= row.placement_set < sets && row.ref <= Base::t && row.alt <= Base::t &&
             row.consequence <= Consequence::synonymous && (i == 0 || rows[i - 1].position <= row.position) &&
             (i < kMostRowsAtPosition || rows[i - kMostRowsAtPosition].position < row.position);
  }
  return sound;
}

}  // namespace

class Store::State {
 public:
  explicit State(const Path& path) : file(path) {
    require_format(file, kStoreFormat);
    provenance = read_provenance(file);
    file.check(provenance.assembly.has_value(), "it names no assembly");
    columns = parse_columns(Config::parse(file.read_text("/columns"), file.name()));
    lift = read_lift(file);
    blocks = file.read_records<BlockSummary>("/blocks");
    for (const BlockSummary& block : blocks) {
      file.check(
          is_valid(block.contig) && block.own_rows > 0 && block.own_rows <= kBlockRows + kMostRowsAtPosition,
          "/blocks is not a list of blocks");
    }
  }

  std::span<const Transcript> transcripts(Contig contig) const {
    return transcripts_.get(contig, [&] {
      const auto here = [&](const BlockSummary& block) { return block.contig == contig; };
      return std::any_of(blocks.begin(), blocks.end(), here) ? read_transcripts(file, contig)
                                                             : std::vector<Transcript>();
    });
  }

  std::shared_ptr<const Shared> shared(const BlockSummary& block) const {
    const std::scoped_lock lock(recent_mutex_);
    auto found = std::ranges::find(recent_, block.contig, &Recent::contig);
    if (found == recent_.end()) *--found = {block.contig, read_shared(block.contig)};
    std::rotate(recent_.begin(), found, found + 1);
    file.check(block.number < recent_[0].shared->slices.size(), "/blocks lists a block that is absent");
    return recent_[0].shared;
  }

  // Fills `whole` with the flank before, then the array `name`, then the flank after.
  template <typename T>
  void read_between_flanks(const std::string& name, const Slice& slice, const std::vector<T>& flanks,
                           size_t width, std::span<T> whole) const {
    const auto own_flanks = std::span(flanks).subspan(slice.first_flank_row * width);
    const size_t before = slice.rows_before * width;
    const size_t after = slice.rows_after * width;
    std::copy_n(own_flanks.begin(), before, whole.begin());
    std::copy_n(own_flanks.subspan(before).begin(), after, whole.last(after).begin());
    file.read(file.locate(name), std::as_writable_bytes(whole.subspan(before, whole.size() - before - after)),
              name);
  }

  Hdf5Reader file;
  Provenance provenance;
  StoreColumns columns;
  Lift lift;
  std::vector<BlockSummary> blocks;

 private:
  struct Recent {
    Contig contig{};
    std::shared_ptr<const Shared> shared;
  };

  std::shared_ptr<const Shared> read_shared(Contig contig) const {
    const std::string group = contig_group(contig);
    Shared loaded{
        file.read_records<Slice>(group + "slices"), file.read_records<Placement>(group + "placements"),
        file.read_records<uint32_t>(group + "set_start"), file.read_records<Row>(group + "flank_rows"),
        file.read_records<Code>(group + "flank_features")};
    file.check(is_sound(loaded, columns.features.size(), transcripts(contig).size()),
               group + " is inconsistent");
    return std::make_shared<Shared>(std::move(loaded));
  }

  PerContig<std::vector<Transcript>> transcripts_;
  // The latest first. Reading a chromosome's again costs about as much as one of its blocks.
  mutable std::array<Recent, 4> recent_;
  mutable std::mutex recent_mutex_;
};

Store::Store(const Path& path) : state_(std::make_unique<State>(path)) {}
Store::~Store() = default;

const std::string& Store::name() const {
  return state_->file.name();
}
const Provenance& Store::provenance() const {
  return state_->provenance;
}
std::string Store::checksum() const {
  return content_checksum(state_->file);
}
Assembly Store::assembly() const {
  return *state_->provenance.assembly;
}
const Lift& Store::lift() const {
  return state_->lift;
}
const StoreColumns& Store::columns() const {
  return state_->columns;
}
std::span<const BlockSummary> Store::blocks() const {
  return state_->blocks;
}
std::span<const Transcript> Store::transcripts(Contig contig) const {
  return state_->transcripts(contig);
}

// A store has one kind of source, so any block with a missense row shows it.
bool Store::has_codons() const {
  const auto found =
      std::ranges::find_if(blocks(), [](const BlockSummary& b) { return b.missense_rows > 0; });
  if (found == blocks().end()) return true;
  Block block;
  read_block(found - blocks().begin(), block);
  return std::ranges::any_of(block.placements,
                             [](const Placement& placement) { return placement.direction != 0; });
}

std::pair<size_t, size_t> Store::blocks_in(const Region& region) const {
  const std::vector<BlockSummary>& all = state_->blocks;
  const auto first = std::partition_point(all.begin(), all.end(), [&](const BlockSummary& block) {
    return Locus{block.contig, block.last} < Locus{region.contig, region.first};
  });
  const auto end = std::partition_point(first, all.end(), [&](const BlockSummary& block) {
    return Locus{block.contig, block.first} <= Locus{region.contig, region.last};
  });
  return {first - all.begin(), end - all.begin()};
}

void Store::read_block(size_t index, Block& block) const {
  const BlockSummary& summary = state_->blocks.at(index);
  const std::shared_ptr<const Shared> shared = state_->shared(summary);
  const Slice& slice = shared->slices[summary.number];
  const auto set_start = std::span(shared->set_start).subspan(slice.first_set, slice.sets + 1);
  const auto placements = std::span(shared->placements).subspan(slice.first_placement, set_start.back());
  block.contig = summary.contig;
  block.set_start.assign(set_start.begin(), set_start.end());
  block.placements.assign(placements.begin(), placements.end());
  block.own_begin = slice.rows_before;
  block.own_end = block.own_begin + summary.own_rows;
  block.rows.resize(block.own_end + slice.rows_after);
  const std::string name = block_group(summary) + "rows";
  state_->read_between_flanks(name, slice, shared->flank_rows, 1, std::span(block.rows));
  state_->file.check(is_sound(block), name + " is inconsistent");
}

void Store::read_codes(size_t index, const Block& block, std::span<Code> codes) const {
  const BlockSummary& summary = state_->blocks.at(index);
  const std::shared_ptr<const Shared> shared = state_->shared(summary);
  const Slice& slice = shared->slices[summary.number];
  const size_t width = state_->columns.features.size();
  if (codes.size() < block.rows.size() * width) fail("there is no room for a block's codes");
  state_->read_between_flanks(block_group(summary) + "features", slice, shared->flank_features, width,
                              codes.first(block.rows.size() * width));
}

PerTranscript<Code> Store::read_comparison(size_t index, const Block& block, size_t column) const {
  const std::string name = fmt::format("{}comparison{}", block_group(state_->blocks.at(index)), column);
  PerTranscript<Code> codes;
  state_->file.check(decode_comparison(state_->file.read_records<uint8_t>(name), block, codes),
                     name + " is inconsistent");
  return codes;
}

Preprocessing Store::fit_preprocessing() const {
  const size_t width = columns().features.size();
  const size_t chosen = std::min(blocks().size(), kSampleBlocks);
  const auto block_index = [&](size_t i) { return (2 * i + 1) * blocks().size() / (2 * chosen); };
  uint64_t available = 0;
  for (size_t i = 0; i < chosen; ++i) available += blocks()[block_index(i)].missense_rows;

  std::vector<Code> sample;
  std::vector<Code> codes;
  Block block;
  uint64_t seen = 0;
  for (size_t i = 0; i < chosen; ++i) {
    read_block(block_index(i), block);
    codes.resize(block.rows.size() * width);
    read_codes(block_index(i), block, codes);
    for (size_t r = block.own_begin; r < block.own_end; ++r) {
      if (block.rows[r].consequence != Consequence::missense) continue;
      // By hash rather than by stride, which could fall in step with the codons.
      if (mix_bits(++seen) % std::max<uint64_t>(available, 1) >= kSampleRows) continue;
      sample.insert(sample.end(), &codes[r * width], &codes[r * width] + width);
    }
  }
  return metarnn::fit_preprocessing(columns().features, sample);
}

}  // namespace metarnn
