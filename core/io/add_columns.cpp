#include "core/io/add_columns.h"

#include <algorithm>

#include "core/error.h"
#include "core/genome/ref_check.h"
#include "core/io/ordered_pipeline.h"
#include "core/io/store.h"
#include "core/progress.h"
#include "core/text.h"

namespace metarnn {
namespace {

std::vector<Column> joined(std::vector<Column> first, std::span<const Column> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<Column> extended(const Store& store, std::vector<Column> columns, std::span<const Column> added) {
  for (const Column& column : added) {
    if (find_column(columns, column.name)) {
      reject(
          "{}: already has a column named {}. Give the new one another 'name', and its heading as 'columns'",
          store.name(), quote(column.name));
    }
  }
  if (columns.size() + added.size() > kMostColumns) {
    reject("{}: would have more than the limit of {} columns", store.name(), kMostColumns);
  }
  return joined(std::move(columns), added);
}

// With no REF to check, a table on the wrong assembly would give wrong values unseen, so it is never guessed.
Assembly assembly_of(const KeyedTable& table, const AddRequest& request, const Store& store) {
  if (table.key() == JoinKey::gene) return store.assembly();
  std::optional<Assembly> assembly;
  for (const std::optional<Assembly>& stated :
       {request.assembly, request.features.assembly, table.assembly()}) {
    if (stated && assembly && stated != assembly) {
      reject("{}: its header, the feature file and --assembly do not agree on its assembly", table.name());
    }
    if (stated) assembly = stated;
  }
  if (!assembly) {
    reject(
        "{}: its header does not show which assembly the positions are on. Give --assembly GRCh38 or "
        "--assembly GRCh37",
        table.name());
  }
  if (assembly != store.assembly() && store.lift().empty()) {
    reject("{}: is on {}, but {} has positions on {} only", table.name(), name(*assembly), store.name(),
           name(store.assembly()));
  }
  return *assembly;
}

class ColumnAdder {
 public:
  explicit ColumnAdder(const AddRequest& request)
      : store_(request.store),
        new_(request.features.columns),
        added_(joined(new_.features, new_.comparisons)),
        writer_(request.output, {extended(store_, store_.columns().features, new_.features),
                                 extended(store_, store_.columns().comparisons, new_.comparisons)}),
        table_(request.table, added_, request.key,
               request.assembly.value_or(request.features.assembly.value_or(store_.assembly()))),
        assembly_(assembly_of(table_, request, store_)),
        used_(table_.entries()),
        covered_(added_.size()) {}

  Tally run(const std::string& command) {
    Progress progress("add", store_.blocks().size(), "blocks");
    size_t next = 0;
    const auto take = [&](Work& work) { return (work.index = next++) < store_.blocks().size(); };
    const auto write = [&](const Work& work) {
      for (uint32_t row = work.block.own_begin; row < work.block.own_end; ++row) copy_row(work, row);
      progress.advance(1);
    };
    run_in_order([] { return std::make_unique<Work>(); }, take, [&](Work& work) { read(work); }, write);

    Tally counts = coverage();
    Provenance provenance{command, store_.assembly(), store_.provenance().source};
    provenance.add_input(store_.name(), store_.checksum());
    provenance.add_input(table_.name(), table_.checksum());
    writer_.finish(provenance);
    return counts;
  }

 private:
  struct Work {
    size_t index = 0;
    Block block;
    std::vector<Code> features;
    std::vector<PerTranscript<Code>> comparisons;
  };

  void read(Work& work) const {
    store_.read_block(work.index, work.block);
    work.features.resize(work.block.rows.size() * store_.columns().features.size());
    store_.read_codes(work.index, work.block, work.features);
    work.comparisons.clear();
    for (size_t column = 0; column < store_.columns().comparisons.size(); ++column) {
      work.comparisons.push_back(store_.read_comparison(work.index, work.block, column));
    }
  }

  void copy_row(const Work& work, uint32_t index) {
    const Row& row = work.block.rows[index];
    const Locus locus{work.block.contig, row.position};
    const std::optional<LiftedLocus> other = store_.lift().to_other(locus);
    if (locus.contig != contig_) start_contig(locus.contig);

    transcripts_.clear();
    entries_.clear();
    const std::optional<size_t> own_entry =
        entry_at(row, assembly_ == store_.assembly() ? LiftedLocus{locus} : other);
    for (const Placement& placement : work.block.placements_of(row)) {
      const Transcript& transcript = known_[placement.transcript];
      transcripts_.push_back({transcript.id, transcript.gene, transcript.rank, transcript.strand,
                              placement.direction == 0 ? kNoPlace : placement.place(row.position),
                              placement.codon(row)});
      entries_.push_back(table_.key() == JoinKey::gene ? gene_entries_[placement.transcript] : own_entry);
    }

    const size_t width = store_.columns().features.size();
    features_.assign(&work.features[index * width], &work.features[index * width] + width);
    comparisons_.clear();
    for (const PerTranscript<Code>& codes : work.comparisons) {
      for (size_t i = 0; i < transcripts_.size(); ++i) comparisons_.push_back(codes.at(index, i));
    }
    append_new_codes(row.consequence == Consequence::missense);
    writer_.add({locus, other ? std::optional(other->locus) : std::nullopt, row.ref, row.alt, row.aaref,
                 row.aaalt, row.consequence, transcripts_, features_, comparisons_});
  }

  void start_contig(Contig contig) {
    contig_ = contig;
    known_ = store_.transcripts(contig);
    gene_entries_.clear();
    for (const Transcript& transcript : known_) gene_entries_.push_back(table_.find(transcript.gene));
  }

  std::optional<size_t> entry_at(const Row& row, const std::optional<LiftedLocus>& place) {
    if (!place || table_.key() == JoinKey::gene) return {};
    const Base ref = on_strand(row.ref, place->strand);
    const std::optional<size_t> entry = table_.find(place->locus, ref, on_strand(row.alt, place->strand));
    if (table_.key() == JoinKey::allele && checked_ != place->locus) {
      checked_ = place->locus;
      if (const auto theirs = entry ? ref : table_.ref_at(place->locus))
        ++(theirs == ref ? refs_.agreeing : refs_.differing);
    }
    return entry;
  }

  // A comparison has a value for each transcript, and a feature is the most damaging of those.
  void append_new_codes(bool is_missense) {
    for (size_t i = 0; i < added_.size(); ++i) {
      const Code absent = added_[i].is_frequency ? 0 : kMissingCode;
      const bool is_feature = i < new_.features.size();
      Code worst = absent;
      for (const std::optional<size_t>& entry : entries_) {
        const Code code = entry ? table_.codes(*entry)[i] : absent;
        if (entry) used_[*entry] = true;
        if (!is_feature) comparisons_.push_back(code);
        if (is_more_damaging(code, worst, added_[i].low_is_damaging)) worst = code;
      }
      if (is_feature) features_.push_back(worst);
      if (is_missense && worst != absent) ++covered_[i];
    }
  }

  Tally coverage() const {
    const auto unused = static_cast<size_t>(std::count(used_.begin(), used_.end(), false));
    if (refs_.show_wrong_assembly()) {
      reject("{}: {}. Check its assembly, which was taken to be {}", table_.name(), refs_.describe(),
             name(assembly_));
    }
    if (unused == used_.size()) {
      reject("{}: none of its rows matches {}. Check {}", table_.name(), store_.name(),
             table_.key() == JoinKey::gene ? "that it names genes by their symbols" : "its assembly");
    }
    uint64_t missense = 0;
    for (const BlockSummary& block : store_.blocks()) missense += block.missense_rows;
    Tally counts;
    counts.add("missense rows", missense);
    for (size_t i = 0; i < added_.size(); ++i) {
      const double share =
          static_cast<double>(covered_[i]) / static_cast<double>(std::max<uint64_t>(missense, 1));
      counts.add(fmt::format("with the {} {} ({:.1f}%)", i < new_.features.size() ? "feature" : "comparison",
                             added_[i].name, 100 * share),
                 covered_[i]);
    }
    counts.add_if_any("table rows skipped: not in the store", unused);
    counts.add(table_.skipped());
    return counts;
  }

  Store store_;
  StoreColumns new_;
  std::vector<Column> added_;  // the new features, then the new comparisons
  StoreWriter writer_;
  KeyedTable table_;
  Assembly assembly_;  // of the table

  std::vector<bool> used_;         // for each entry of the table
  std::vector<uint64_t> covered_;  // missense rows, for each added column
  RefCheck refs_;
  std::optional<Locus> checked_;

  Contig contig_{};
  std::span<const Transcript> known_;
  std::vector<std::optional<size_t>> gene_entries_;  // for each of `known_`
  // The row being copied.
  std::vector<SourceTranscript> transcripts_;
  std::vector<std::optional<size_t>> entries_;  // for each of `transcripts_`
  std::vector<Code> features_;
  std::vector<Code> comparisons_;
};

}  // namespace

Tally add_columns(const AddRequest& request) {
  return ColumnAdder(request).run(request.command);
}

}  // namespace metarnn
