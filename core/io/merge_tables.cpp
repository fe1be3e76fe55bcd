#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/error.h"
#include "core/features/release.h"
#include "core/io/merge.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/score_table.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr size_t kPagesAtOnce = 16;

// A part's pages of one chromosome.
struct Stretch {
  const Path* path;
  std::string store_checksum;
  Region region;
  size_t pages;
};

// Parts are opened one at a time, since there may be more than a process can hold open.
class TableMerge {
 public:
  explicit TableMerge(std::span<const Path> parts) : first_(parts[0], ScoreTable::Accept::shard) {
    header_ = {first_.origin(), {}, first_.provenance()};
    header_.provenance.inputs.clear();
    for (const Path& path : parts) survey(path);
    require_all_shards();
    require_no_overlap();
  }

  Tally write(const Path& path, TranscriptRule rule, const std::string& command) {
    header_.provenance.command = command;
    header_.scope = {join(std::vector(stores_.begin(), stores_.end()), " "),
                     join(std::vector(regions_.begin(), regions_.end()), " ")};
    header_.lift = Lift(lift_);
    header_.transcripts = [this](Contig contig) {
      return std::span<const Transcript>(transcripts_[index(contig)]);
    };
    const std::unique_ptr<ScoreOutput> output = open_score_output(path, header_, rule);

    size_t pages = 0;
    for (const Stretch& stretch : stretches_) pages += stretch.pages;
    Progress progress("merge", pages, "pages");
    for (const Stretch& stretch : stretches_) {
      const ScoreTable part(*stretch.path, ScoreTable::Accept::shard);
      size_t next = 0;
      const auto read = [&](ScoreOutput::Piece& piece) {
        const size_t count = std::min(kPagesAtOnce, stretch.pages - next);
        part.read_pages(stretch.region.contig, next, count, piece.pages);
        next += count;
        progress.advance(count);
        return count > 0;
      };
      run_in_order([&] { return output->new_piece(); }, read,
                   [&](ScoreOutput::Piece& piece) { output->prepare(piece); },
                   [&](ScoreOutput::Piece& piece) { output->write(piece); });
    }
    Tally counts;
    counts.add("chromosomes", std::count_if(transcripts_.begin(), transcripts_.end(),
                                            [](const auto& t) { return !t.empty(); }));
    counts.add(output->commit());
    return counts;
  }

 private:
  // The shards of one run of `score`.
  struct Series {
    uint32_t count;
    std::map<uint32_t, const Path*> shards;
  };

  void survey(const Path& path) {
    const ScoreTable part(path, ScoreTable::Accept::shard);
    require_same_source(first_.name(), first_.provenance(), part.name(), part.provenance());
    add_release(header_.provenance.source, part.provenance().source);
    if (part.origin() != first_.origin()) {
      reject("{} and {} were scored by different models or columns. Score all parts with one", first_.name(),
             part.name());
    }
    const ScoreScope& scope = part.scope();
    Series& series =
        series_.try_emplace({scope.store_checksum, scope.region}, Series{scope.shard.count}).first->second;
    if (series.count != scope.shard.count) {
      reject("{} is one of {} shards, and {} one of {}. Score all shards with the same n",
             series.shards.begin()->second->string(), series.count, part.name(), scope.shard.count);
    }
    if (const auto [earlier, is_new] = series.shards.emplace(scope.shard.number, &path); !is_new) {
      reject("{} repeats {}: both are shard {} of {}", part.name(), earlier->second->string(),
             scope.shard.number, series.count);
    }

    if (!scope.region.empty()) regions_.insert(scope.region);
    if (stores_.insert(scope.store_checksum).second) {
      lift_.insert(lift_.end(), part.lift().segments().begin(), part.lift().segments().end());
    }
    std::vector<std::string>& inputs = header_.provenance.inputs;
    for (const std::string& input : part.provenance().inputs) {
      if (std::find(inputs.begin(), inputs.end(), input) == inputs.end()) inputs.push_back(input);
    }
    for (int number = 1; number <= kContigCount; ++number) {
      const Contig contig = contig_number(number);
      const std::span<const PageSummary> pages = part.pages(contig);
      if (pages.empty()) continue;
      stretches_.push_back(
          {&path, scope.store_checksum, {contig, pages.front().first, pages.back().last}, pages.size()});
      std::vector<Transcript>& known = transcripts_[index(contig)];
      if (known.empty()) known.assign(part.transcripts(contig).begin(), part.transcripts(contig).end());
    }
  }

  void require_all_shards() const {
    for (const auto& [scope, series] : series_) {
      std::vector<std::string> missing;
      for (uint32_t number = 1; number <= series.count && missing.size() < 20; ++number) {
        if (!series.shards.contains(number)) missing.push_back(fmt::format("{}/{}", number, series.count));
      }
      if (missing.empty()) continue;
      reject("{} is one of {} shards, and these are missing{}: {}", series.shards.begin()->second->string(),
             series.count, series_.size() > 1 ? ", or were scored from a different store or region" : "",
             join(missing, ", "));
    }
  }

  void require_no_overlap() {
    std::sort(stretches_.begin(), stretches_.end(), [](const Stretch& a, const Stretch& b) {
      return Locus{a.region.contig, a.region.first} < Locus{b.region.contig, b.region.first};
    });
    for (size_t i = 1; i < stretches_.size(); ++i) {
      const Stretch& a = stretches_[i - 1];
      const Stretch& b = stretches_[i];
      if (a.region.contig != b.region.contig ||
          (a.store_checksum == b.store_checksum && !a.region.overlaps(b.region)))
        continue;
      reject("{} and {} {} chromosome {}. Give each region once, and each chromosome from one store",
             a.path->string(), b.path->string(),
             a.region.overlaps(b.region) ? "overlap on" : "are from different stores of",
             name(a.region.contig));
    }
  }

  ScoreTable first_;
  ScoreHeader header_;
  std::map<std::pair<std::string, std::string>, Series> series_;
  std::set<std::string> stores_;
  std::set<std::string> regions_;
  std::vector<LiftSegment> lift_;
  std::vector<Stretch> stretches_;
  std::array<std::vector<Transcript>, kContigCount> transcripts_;
};

}  // namespace

Tally merge_tables(std::span<const Path> parts, const Path& output, TranscriptRule rule,
                   const std::string& command) {
  return TableMerge(parts).write(output, rule, command);
}

}  // namespace metarnn
