#include "core/io/score_table.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/feature_file.h"
#include "core/io/genome_arrays.h"
#include "core/io/per_contig.h"

namespace metarnn {

class ScoreTable::State {
 public:
  struct Index {
    std::vector<PageSummary> pages;
    uint64_t file_offset = 0;
    std::string name;
  };

  State(const Path& path, Accept accept) : file(path) {
    require_format(file, kScoreTableFormat);
    provenance = read_provenance(file);
    const auto shard = parse_shard(file.attribute("shard").value_or("1/1"));
    file.check(provenance.assembly && shard, "it names no assembly, or no shard that there can be");
    if (shard->count > 1 && accept == Accept::whole) {
      reject("{}: is only shard {} of {}. Join the shards with `metarnn merge` first", file.name(),
             shard->number, shard->count);
    }
    scope = {file.attribute("store_checksum").value_or(""), file.attribute("region").value_or(""), *shard};
    origin = {file.attribute("model_checksum").value_or(""),
              parse_columns(Config::parse(file.read_text("/column"), file.name())).features[0]};
    origin.column.sources.clear();
    lift = read_lift(file);
  }

  const Index& index(Contig contig) const {
    return indexes_.get(contig, [&] {
      Index loaded{.name = contig_group(contig) + "pages"};
      if (!file.has(loaded.name)) return loaded;
      const Extent extent = file.locate(loaded.name);
      loaded.file_offset = extent.offset;
      loaded.pages = file.read_records<PageSummary>(contig_group(contig) + "index");
      uint64_t end = 0;
      const auto follows = [&](const PageSummary& page) {
        return page.offset == std::exchange(end, end + page.size);
      };
      file.check(std::ranges::all_of(loaded.pages, follows) && end == extent.size,
                 loaded.name + " does not match its index");
      return loaded;
    });
  }

  std::span<const Transcript> transcripts(Contig contig) const {
    return transcripts_.get(contig, [&] {
      return index(contig).pages.empty() ? std::vector<Transcript>() : read_transcripts(file, contig);
    });
  }

  void read_page(Contig contig, const PageSummary& page, std::span<uint8_t> bytes) const {
    const Index& found = index(contig);
    file.read({found.file_offset + page.offset, page.size, page.checksum}, std::as_writable_bytes(bytes),
              found.name);
    file.check(is_sound_page(bytes, transcripts(contig).size()), "a page is inconsistent");
  }

  Hdf5Reader file;
  Provenance provenance;
  ScoreScope scope;
  ScoreOrigin origin;
  Lift lift;

 private:
  PerContig<Index> indexes_;
  PerContig<std::vector<Transcript>> transcripts_;
};

ScoreTable::ScoreTable(const Path& path, Accept accept) : state_(std::make_unique<State>(path, accept)) {}
ScoreTable::~ScoreTable() = default;

const std::string& ScoreTable::name() const {
  return state_->file.name();
}
const Provenance& ScoreTable::provenance() const {
  return state_->provenance;
}
const ScoreOrigin& ScoreTable::origin() const {
  return state_->origin;
}
Assembly ScoreTable::assembly() const {
  return *state_->provenance.assembly;
}
const Lift& ScoreTable::lift() const {
  return state_->lift;
}
std::span<const Transcript> ScoreTable::transcripts(Contig contig) const {
  return state_->transcripts(contig);
}
const ScoreScope& ScoreTable::scope() const {
  return state_->scope;
}
std::string ScoreTable::checksum() const {
  return content_checksum(state_->file);
}
std::span<const PageSummary> ScoreTable::pages(Contig contig) const {
  return state_->index(contig).pages;
}

void ScoreTable::read_pages(Contig contig, size_t first, size_t count, ScorePages& pages) const {
  pages.contig = contig;
  pages.summaries.clear();
  pages.bytes.clear();
  for (const PageSummary& page : this->pages(contig).subspan(first, count)) {
    pages.summaries.emplace_back(page).offset = pages.bytes.size();
    pages.bytes.resize(pages.bytes.size() + page.size);
    state_->read_page(contig, page, std::span(pages.bytes).last(page.size));
  }
}

class ScoreTable::Cursor::State {
 public:
  explicit State(const ScoreTable::State& table) : table_(table) {}

  template <typename Visit>
  void for_each_page(const Region& region, Visit visit) {
    if (region.contig != contig_) {
      pages_ = table_.index(region.contig).pages;
      contig_ = region.contig;
      next_ = pages_.begin();
    }
    const auto is_before = [&](const PageSummary& page) { return page.last < region.first; };
    if ((next_ != pages_.end() && is_before(*next_)) || (next_ != pages_.begin() && !is_before(next_[-1]))) {
      next_ = std::partition_point(pages_.begin(), pages_.end(), is_before);
    }
    for (auto page = next_; page != pages_.end() && page->first <= region.last; ++page) {
      if (loaded_ != &*page) {
        loaded_ = nullptr;
        bytes_.resize(page->size);
        table_.read_page(contig_, *page, bytes_);
        loaded_ = &*page;
      }
      visit(bytes_);
    }
  }

 private:
  const ScoreTable::State& table_;
  Contig contig_{};
  std::span<const PageSummary> pages_;
  std::span<const PageSummary>::iterator next_;  // the first page that does not end before the last region
  const PageSummary* loaded_ = nullptr;
  std::vector<uint8_t> bytes_;
};

ScoreTable::Cursor::Cursor(const ScoreTable& table) : state_(std::make_unique<State>(*table.state_)) {}
ScoreTable::Cursor::Cursor(Cursor&&) noexcept = default;
ScoreTable::Cursor::~Cursor() = default;

void ScoreTable::Cursor::read(const Region& region, ScoredRows& rows) {
  rows.clear();
  state_->for_each_page(region,
                        [&](const auto& page) { decode_page(page, region.first, region.last, rows); });
}

bool ScoreTable::Cursor::may_have_rows(const Region& region) {
  bool reached = false;
  state_->for_each_page(
      region, [&](const auto& page) { reached = reached || page_reaches(page, region.first, region.last); });
  return reached;
}

}  // namespace metarnn
