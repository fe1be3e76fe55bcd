#include "core/io/score_page.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>
#include <utility>

#include "core/io/checksum.h"
#include "core/io/genome_arrays.h"

namespace metarnn {
namespace {

constexpr size_t kPageRows = 2048;
// A run bridges bases that have no row, and a look-up counts along it, so both are kept short.
constexpr int32_t kLongestGap = 4;
constexpr int32_t kLongestRun = 256;

// A page is this, and then its arrays in this order.
struct Header {
  uint32_t runs;
  uint32_t transcripts;
  uint32_t exceptions;
  uint16_t sites;
  uint16_t scores;
};

// Consecutive bases whose rows have the same transcripts. Runs overlap where genes or frames do.
struct Run {
  Position first;
  uint32_t first_transcript;
  uint16_t transcripts;
  uint16_t length;
  uint16_t first_site;
  uint16_t first_score;
  // The residues of all its rows, or zero where they follow from the codon by the standard code.
  char aaref;
  char aaalt;
  Consequence consequence;
  uint8_t unused;
};

// A transcript whose score is not its row's.
struct Exception {
  uint16_t score_index;
  uint16_t transcript;  // among the run's
  Code score;
};

// One base of a run. From the low bit: a bit for each ALT that has a row, REF (2), codon (6), phase (2; 3 for
// an unknown codon), and reverse strand (1).
class Site {
 public:
  Site() = default;
  Site(Base ref, Codon codon, int phase, Strand strand)
      : bits_(static_cast<int>(ref) << 4 |
              (codon.known() ? codon.code() << 6 | phase << 12 | (strand == Strand::reverse ? 1 << 14 : 0)
                             : 3 << 12)) {}

  bool has(Base alt) const { return (bits_ >> static_cast<int>(alt) & 1) != 0; }
  void add(Base alt) { bits_ |= 1 << static_cast<int>(alt); }
  // Whether a row of `other`'s base can come next.
  bool accepts(Site other, Base alt) const {
    return bits_ >> 4 == other.bits_ >> 4 && (bits_ & 15) >> static_cast<int>(alt) == 0;
  }
  // Counts the ALT bits of up to four sites side by side.
  static size_t rows_of_four(uint64_t sites) {
    constexpr uint64_t kEach = 0x0001'0001'0001'0001;
    const uint64_t pairs = (sites & 5 * kEach) + (sites >> 1 & 5 * kEach);
    return ((pairs & 3 * kEach) + (pairs >> 2 & 3 * kEach)) * kEach >> 48;
  }

  // Fills in a new row where it lies: copying one that was just built byte by byte stalls the processor.
  void describe(Base alt, ScoredRow& row) const {
    row.ref = static_cast<Base>(bits_ >> 4 & 3);
    row.alt = alt;
    if (const int phase = bits_ >> 12 & 3; phase != 3) {
      row.codon = Codon::from_code(bits_ >> 6 & 63);
      row.phase = phase;
      row.strand = (bits_ >> 14 & 1) != 0 ? Strand::reverse : Strand::forward;
      row.aaref = row.codon.residue();
      row.aaalt = row.codon.with(phase, on_strand(alt, row.strand)).residue();
    }
    row.consequence = consequence_of(row.aaref, row.aaalt);
  }

 private:
  uint16_t bits_ = 0;
};

// An array inside a page, which need not be aligned.
template <typename T>
class Packed {
 public:
  Packed(const uint8_t*& at, size_t size) : bytes_(at), size_(size) { at += size * sizeof(T); }

  size_t size() const { return size_; }
  T operator[](size_t i) const { return starting_at<T>(i); }
  template <typename Wider>
  Wider starting_at(size_t i) const {
    Wider value;
    std::memcpy(&value, bytes_ + i * sizeof(T), sizeof(Wider));
    return value;
  }

 private:
  const uint8_t* bytes_;
  size_t size_;
};

size_t rows_in(const Packed<Site>& sites, size_t first, size_t count) {
  size_t rows = 0;
  for (; count >= 4; first += 4, count -= 4) rows += Site::rows_of_four(sites.starting_at<uint64_t>(first));
  for (; count > 0; ++first, --count) rows += Site::rows_of_four(sites.starting_at<uint16_t>(first));
  return rows;
}

size_t page_size(const Header& h) {
  return sizeof(Header) + h.runs * sizeof(Run) + h.transcripts * sizeof(uint32_t) +
         h.exceptions * sizeof(Exception) + h.sites * sizeof(Site) + h.scores * sizeof(Code);
}

struct PageView {
  explicit PageView(const uint8_t* at)
      : header(Packed<Header>(at, 1)[0]),
        runs(at, header.runs),
        transcripts(at, header.transcripts),
        exceptions(at, header.exceptions),
        sites(at, header.sites),
        scores(at, header.scores) {}

  size_t first_exception(size_t score_index) const {
    size_t low = 0;
    for (size_t high = exceptions.size(); low < high;) {
      const size_t middle = (low + high) / 2;
      if (exceptions[middle].score_index < score_index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  Header header;
  Packed<Run> runs;
  Packed<uint32_t> transcripts;
  Packed<Exception> exceptions;
  Packed<Site> sites;
  Packed<Code> scores;
};

// The residues and consequence of a row or a run, as one number.
uint32_t residues_of(const auto& row) {
  return static_cast<uint8_t>(row.aaref) | static_cast<uint8_t>(row.aaalt) << 8 |
         static_cast<uint8_t>(row.consequence) << 16;
}

class PageEncoder {
 public:
  PageEncoder(const Block& block, const PerTranscript<Code>& scores) : block_(block), scores_(scores) {}

  void append_page(uint32_t begin, uint32_t end, ScorePages& pages) {
    runs_.clear();
    growing_.clear();
    transcripts_.clear();
    placed_.resize(end - begin);
    for (uint32_t r = begin; r < end; ++r) placed_[r - begin] = place(block_.rows[r]);

    uint16_t sites = 0;
    uint16_t scores = 0;
    for (size_t i = 0; i < runs_.size(); ++i) {
      runs_[i].first_site = std::exchange(sites, sites + runs_[i].length);
      runs_[i].first_score = std::exchange(scores, scores + growing_[i].rows);
    }
    sites_.assign(sites, {});
    page_scores_.resize(scores);
    const auto score_index = [&](uint32_t r) {
      return static_cast<uint16_t>(runs_[placed_[r - begin].run].first_score + placed_[r - begin].row);
    };
    for (uint32_t r = begin; r < end; ++r) {
      const Run& run = runs_[placed_[r - begin].run];
      sites_[run.first_site + (block_.rows[r].position - run.first)] = placed_[r - begin].site;
      page_scores_[score_index(r)] = scores_.by_row[r];
    }
    exceptions_.clear();
    auto e = std::partition_point(scores_.exceptions.begin(), scores_.exceptions.end(),
                                  [&](const auto& x) { return x.row < begin; });
    for (; e != scores_.exceptions.end() && e->row < end; ++e)
      exceptions_.push_back({score_index(e->row), e->placement, e->value});
    std::stable_sort(exceptions_.begin(), exceptions_.end(),
                     [](Exception a, Exception b) { return a.score_index < b.score_index; });
    write(block_.rows[begin].position, block_.rows[end - 1].position, pages);
  }

 private:
  struct GrowingRun {
    uint16_t set;
    uint16_t rows;
    Site last_site;
  };
  struct PlacedRow {
    uint16_t run;
    uint16_t row;  // among the run's
    Site site;     // with this row and those before it
  };

  PlacedRow place(const Row& row) {
    const Placement& lead = block_.placements[block_.set_start[row.placement_set]];
    const Site site(row.ref, lead.direction != 0 ? row.codon : Codon(), (lead.place(row.position) + 2) % 3,
                    lead.direction < 0 ? Strand::reverse : Strand::forward);
    ScoredRow standard;
    site.describe(row.alt, standard);
    const bool follows = residues_of(standard) == residues_of(row);
    const uint32_t residues = follows ? 0 : residues_of(row);

    constexpr size_t kRunsTried = 12;
    for (size_t back = 1; back <= std::min(kRunsTried, runs_.size()); ++back) {
      const size_t i = runs_.size() - back;
      Run& run = runs_[i];
      GrowingRun& growing = growing_[i];
      const int32_t length = row.position - run.first + 1;
      if (growing.set != row.placement_set || residues_of(run) != residues ||
          length > std::min(run.length + kLongestGap, kLongestRun) ||
          (length == run.length && !growing.last_site.accepts(site, row.alt))) {
        continue;
      }
      growing.last_site = length == run.length ? growing.last_site : site;
      growing.last_site.add(row.alt);
      run.length = static_cast<uint16_t>(length);
      return {static_cast<uint16_t>(i), growing.rows++, growing.last_site};
    }
    Run wanted{.first = row.position, .length = 1};
    if (!follows)
      std::tie(wanted.aaref, wanted.aaalt, wanted.consequence) =
          std::tie(row.aaref, row.aaalt, row.consequence);
    list_transcripts(block_.placements_of(row), wanted);
    runs_.push_back(wanted);
    growing_.push_back({row.placement_set, 1, site});
    growing_.back().last_site.add(row.alt);
    return {static_cast<uint16_t>(runs_.size() - 1), 0, growing_.back().last_site};
  }

  // Neighbouring exons mostly have the same transcripts, which are then listed once.
  void list_transcripts(std::span<const Placement> set, Run& run) {
    const auto recent =
        transcripts_.end() - static_cast<std::ptrdiff_t>(std::min(transcripts_.size(), 4 * set.size() + 32));
    const auto same = [](uint32_t transcript, const Placement& p) { return transcript == p.transcript; };
    const auto found = std::search(recent, transcripts_.end(), set.begin(), set.end(), same);
    run.first_transcript = static_cast<uint32_t>(found - transcripts_.begin());
    run.transcripts = static_cast<uint16_t>(set.size());
    if (found != transcripts_.end()) return;
    for (const Placement& placement : set) transcripts_.push_back(placement.transcript);
  }

  void write(Position first, Position last, ScorePages& pages) const {
    const std::array<Header, 1> header{
        {{static_cast<uint32_t>(runs_.size()), static_cast<uint32_t>(transcripts_.size()),
          static_cast<uint32_t>(exceptions_.size()), static_cast<uint16_t>(sites_.size()),
          static_cast<uint16_t>(page_scores_.size())}}};
    const size_t offset = pages.bytes.size();
    const auto append = [&](const auto& values) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
      pages.bytes.insert(pages.bytes.end(), bytes, bytes + std::span(values).size_bytes());
    };
    append(header);
    append(runs_);
    append(transcripts_);
    append(exceptions_);
    append(sites_);
    append(page_scores_);
    const auto page = std::as_bytes(std::span(pages.bytes).subspan(offset));
    pages.summaries.push_back({first, last, offset, static_cast<uint32_t>(page.size()), crc32c(page)});
  }

  const Block& block_;
  const PerTranscript<Code>& scores_;
  std::vector<Run> runs_;
  std::vector<GrowingRun> growing_;
  std::vector<PlacedRow> placed_;
  std::vector<uint32_t> transcripts_;
  std::vector<Exception> exceptions_;
  std::vector<Site> sites_;
  std::vector<Code> page_scores_;
};

void decode_run(const PageView& page, const Run& run, Position first, Position last, ScoredRows& rows) {
  const int32_t begin = std::max(0, first - run.first);
  const int32_t end = std::min<int32_t>(run.length, last - run.first + 1);
  if (begin >= end) return;
  size_t score_index = run.first_score + rows_in(page.sites, run.first_site, begin);
  size_t exception = page.first_exception(score_index);
  for (int32_t i = begin; i < end; ++i) {
    const Site site = page.sites[run.first_site + i];
    for (const Base alt : {Base::a, Base::c, Base::g, Base::t}) {
      if (!site.has(alt) || score_index >= page.scores.size()) continue;
      ScoredRow& row = rows.rows.emplace_back();
      row.position = run.first + i;
      site.describe(alt, row);
      if (run.aaref != 0)
        std::tie(row.aaref, row.aaalt, row.consequence) = std::tie(run.aaref, run.aaalt, run.consequence);
      row.first_score = static_cast<uint32_t>(rows.scores.size());
      row.score_count = run.transcripts;
      const Code score = page.scores[score_index];
      for (size_t t = 0; t < run.transcripts; ++t)
        rows.scores.push_back({page.transcripts[run.first_transcript + t], score});
      for (; exception < page.exceptions.size() && page.exceptions[exception].score_index == score_index;
           ++exception) {
        const Exception e = page.exceptions[exception];
        if (e.transcript < run.transcripts) rows.scores[row.first_score + e.transcript].score = e.score;
      }
      ++score_index;
    }
  }
}

}  // namespace

void encode_pages(const Block& block, const PerTranscript<Code>& scores, const Region& region,
                  ScorePages& pages) {
  pages.contig = block.contig;
  pages.summaries.clear();
  pages.bytes.clear();
  const auto first_after = [&](Position position) {
    return static_cast<uint32_t>(
        std::partition_point(block.rows.begin() + block.own_begin, block.rows.begin() + block.own_end,
                             [&](const Row& row) { return row.position <= position; }) -
        block.rows.begin());
  };
  PageEncoder encoder(block, scores);
  const uint32_t end = first_after(region.last);
  for (uint32_t begin = first_after(region.first - 1); begin < end;) {
    const uint32_t next = first_after(block.rows[std::min<size_t>(begin + kPageRows, end) - 1].position);
    encoder.append_page(begin, next, pages);
    begin = next;
  }
}

bool is_sound_page(std::span<const uint8_t> page, size_t transcripts) {
  const uint8_t* at = page.data();
  if (page.size() < sizeof(Header) || page_size(Packed<Header>(at, 1)[0]) != page.size()) return false;
  const PageView view(page.data());
  // Runs that shared their sites, or sites with more rows than scores, could unpack to any size.
  const size_t rows = rows_in(view.sites, 0, view.sites.size());
  if (rows != view.scores.size() || rows > kPageRows + kMostRowsAtPosition) return false;
  size_t sites = 0;
  for (size_t i = 0; i < view.runs.size(); ++i) {
    const Run run = view.runs[i];
    if (!is_valid(run.first) || run.first_site != std::exchange(sites, sites + run.length) ||
        sites > view.header.sites || run.transcripts == 0 || run.transcripts > transcripts ||
        uint64_t{run.first_transcript} + run.transcripts > view.header.transcripts ||
        run.consequence > Consequence::synonymous) {
      return false;
    }
  }
  for (size_t i = 0; i < view.transcripts.size(); ++i) {
    if (view.transcripts[i] >= transcripts) return false;
  }
  return true;
}

Position next_reached(std::span<const uint8_t> page, Position from) {
  const PageView view(page.data());
  for (size_t i = 0; i < view.runs.size(); ++i) {
    if (from < view.runs[i].first + view.runs[i].length) return std::max(from, view.runs[i].first);
  }
  return from;
}

void decode_page(std::span<const uint8_t> page, Position first, Position last, ScoredRows& rows) {
  const PageView view(page.data());
  const auto in_order = [](const ScoredRow& a, const ScoredRow& b) {
    return std::tie(a.position, a.alt, a.ref) < std::tie(b.position, b.alt, b.ref);
  };
  const auto start = static_cast<std::ptrdiff_t>(rows.rows.size());
  for (size_t i = 0; i < view.runs.size() && view.runs[i].first <= last; ++i) {
    const auto before = static_cast<std::ptrdiff_t>(rows.rows.size());
    decode_run(view, view.runs[i], first, last, rows);
    const auto added = rows.rows.begin() + before;
    if (before > start && added != rows.rows.end() && in_order(*added, added[-1])) {
      std::inplace_merge(std::upper_bound(rows.rows.begin() + start, added, *added, in_order), added,
                         rows.rows.end(), in_order);
    }
  }
}

}  // namespace metarnn
