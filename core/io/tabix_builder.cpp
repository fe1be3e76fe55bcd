#include "core/io/tabix_builder.h"

#include <htslib/hts.h>
#include <htslib/tbx.h>

#include <array>
#include <new>

#include "core/error.h"
#include "core/io/bgzf.h"

namespace metarnn {
namespace {

// Fixed by the tabix format.
constexpr int kWindowBits = 14;
constexpr int kLevels = 5;

uint64_t virtual_offset(uint64_t block_offset, size_t in_block) {
  return block_offset << 16 | in_block;
}

}  // namespace

Position TabixBuilder::end_of_window(Position position) {
  return Position::from_zero_based(position.zero_based() | ((1 << kWindowBits) - 1));
}

TabixBuilder::TabixBuilder(const Path& path, uint64_t file_offset)
    : output_(path),
      index_(hts_idx_init(0, HTS_FMT_TBI, virtual_offset(file_offset, 0), kWindowBits, kLevels),
             hts_idx_destroy) {
  if (!index_) throw std::bad_alloc();
}

void TabixBuilder::add(Contig contig, std::span<const Stretch> stretches, uint64_t file_offset,
                       std::span<const size_t> block_sizes, size_t text_size) {
  if (!stretches.empty() && contig != contig_) {
    contig_ = contig;
    ++contigs_;
    (names_ += name(contig)) += '\0';
  }
  size_t block = 0;
  for (const Stretch& stretch : stretches) {
    const bool is_last = stretch.text_end == text_size;
    for (; block < (is_last ? block_sizes.size() : stretch.text_end / kBgzfBlockText); ++block)
      file_offset += block_sizes[block];
    const uint64_t end = virtual_offset(file_offset, is_last ? 0 : stretch.text_end % kBgzfBlockText);
    if (hts_idx_push(index_.get(), contigs_ - 1, stretch.first.zero_based(), stretch.last.one_based(), end,
                     1) < 0) {
      fail("{}: cannot index {}:{}", output_.name(), name(contig), stretch.first.one_based());
    }
  }
}

void TabixBuilder::finish(uint64_t file_offset) {
  // The format, the columns of the sequence, start and end, the comment character, and lines to skip.
  const std::array<int32_t, 7> layout{TBX_GENERIC, 1, 2, 2, '#', 0, static_cast<int32_t>(names_.size())};
  std::string meta = std::string(reinterpret_cast<const char*>(layout.data()), sizeof(layout)) + names_;
  if (hts_idx_finish(index_.get(), virtual_offset(file_offset, 0)) < 0 ||
      hts_idx_set_meta(index_.get(), meta.size(), reinterpret_cast<uint8_t*>(meta.data()), 1) < 0) {
    throw std::bad_alloc();
  }
}

void TabixBuilder::save() {
  const Path path = absolute(output_.path());  // which htslib cannot take for a URL
  if (hts_idx_save_as(index_.get(), path.c_str(), path.c_str(), HTS_FMT_TBI) < 0) {
    fail("{}: cannot write: {}", output_.name(), system_reason());
  }
}

}  // namespace metarnn
