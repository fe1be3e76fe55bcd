#include "core/io/score_table.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/feature_file.h"
#include "core/io/genome_arrays.h"
#include "core/io/per_contig.h"

namespace metarnn {

std::string page_array(Contig contig, size_t number) {
  return fmt::format("{}pages{}", contig_group(contig), number);
}

class ScoreTable::State {
 public:
  struct Index {
    std::vector<PageSummary> pages;  // with their offsets in the file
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
              parse_columns(Config::parse(file.read_text("/column"), file.name())).features[0],
              file.attribute("transcripts").has_value()};
    origin.column.sources.clear();
    lift = read_lift(file);
  }

  const Index& index(Contig contig) const {
    return indexes_.get(contig, [&] {
      Index loaded{.name = fmt::format("a page of chromosome {}", metarnn::name(contig))};
      const std::string index = contig_group(contig) + "index";
      if (!file.has(index) && !file.has(page_array(contig, 0))) return loaded;
      loaded.pages = file.read_records<PageSummary>(index);
      size_t arrays = 0;
      Extent array{};
      uint64_t end = 0;
      bool fits = true;
      for (PageSummary& page : loaded.pages) {
        if (end == array.size) {
          array = file.locate(page_array(contig, arrays++));
          end = 0;
        }
        fits = fits && page.offset == std::exchange(end, end + page.size);
        page.offset += array.offset;
      }
      file.check(fits && end == array.size && !file.has(page_array(contig, arrays)),
                 index + " does not match its pages");
      return loaded;
    });
  }

  std::span<const Transcript> transcripts(Contig contig) const {
    return transcripts_.get(contig, [&] {
      return index(contig).pages.empty() ? std::vector<Transcript>() : read_transcripts(file, contig);
    });
  }

  void read_page(Contig contig, const PageSummary& page, std::span<uint8_t> bytes) const {
    file.read({page.offset, page.size, page.checksum}, std::as_writable_bytes(bytes), index(contig).name);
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

  void read(const Region& region, ScoredRows& rows) {
    rows.clear();
    for (auto page = seek(region); page != pages_.end() && page->first <= region.last; ++page) {
      decode_page(load(*page), region.first, region.last, rows);
    }
  }

  bool may_have_rows(const Region& region) {
    if (region.contig == gap_.contig && gap_.first <= region.first && region.last <= gap_.last) return false;
    const auto page = seek(region);
    if (page == pages_.end()) return false;
    const Position next = page->first > region.last ? page->first : next_reached(load(*page), region.first);
    gap_ = {region.contig, region.first, next - 1};
    return next <= region.last;
  }

 private:
  std::span<const PageSummary>::iterator seek(const Region& region) {
    if (region.contig != contig_) {
      pages_ = table_.index(region.contig).pages;
      contig_ = region.contig;
      next_ = pages_.begin();
    }
    const auto is_before = [&](const PageSummary& page) { return page.last < region.first; };
    if ((next_ != pages_.end() && is_before(*next_)) || (next_ != pages_.begin() && !is_before(next_[-1]))) {
      next_ = std::partition_point(pages_.begin(), pages_.end(), is_before);
    }
    return next_;
  }

  std::span<const uint8_t> load(const PageSummary& page) {
    if (loaded_ != &page) {
      loaded_ = nullptr;
      bytes_.resize(page.size);
      table_.read_page(contig_, page, bytes_);
      loaded_ = &page;
    }
    return bytes_;
  }

  const ScoreTable::State& table_;
  Contig contig_{};
  std::span<const PageSummary> pages_;
  std::span<const PageSummary>::iterator next_;  // the first page that does not end before the last region
  const PageSummary* loaded_ = nullptr;
  std::vector<uint8_t> bytes_;
  Region gap_;  // known to have no rows
};

ScoreTable::Cursor::Cursor(const ScoreTable& table) : state_(std::make_unique<State>(*table.state_)) {}
ScoreTable::Cursor::Cursor(Cursor&&) noexcept = default;
ScoreTable::Cursor::~Cursor() = default;

void ScoreTable::Cursor::read(const Region& region, ScoredRows& rows) {
  state_->read(region, rows);
}

bool ScoreTable::Cursor::may_have_rows(const Region& region) {
  return state_->may_have_rows(region);
}

}  // namespace metarnn
