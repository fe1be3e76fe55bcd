#include "core/io/source_parser.h"

#include <algorithm>
#include <functional>
#include <set>

#include "core/error.h"
#include "core/io/variant_columns.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr size_t kLongestName = 200;

bool is_sequence(std::string_view allele) {
  return !allele.empty() && allele.find_first_not_of("ACGTNRYKMSWBDHVacgtn-*") == std::string_view::npos;
}

}  // namespace

// The state of parsing one chunk.
class SourceParser::Chunk {
 public:
  Chunk(const SourceParser& parser, std::string_view text, ParsedRows& parsed)
      : parser_(parser),
        layout_(*parser.layout_),
        text_(text),
        parsed_(parsed),
        cells_(layout_.columns()),
        last_features_(parser.features_.size()) {}

  void add_row(std::span<const std::string_view> wanted_cells, uint64_t line) {
    line_ = line;
    for (size_t i = 0; i < wanted_cells.size(); ++i) cells_[parser_.wanted_[i]] = wanted_cells[i];
    SourceRow row;
    if (!parse_locus(row) || !parse_alleles(row)) return;
    parse_residues(row);
    const std::span<const SourceTranscript> transcripts = parse_transcripts();

    std::vector<Code>& codes = parsed_.codes_;
    size_t at = codes.size();
    codes.resize(at + parser_.features_.size() + parser_.comparisons_.size() * transcripts.size());
    for (size_t i = 0; i < parser_.features_.size(); ++i) codes[at++] = encode_feature(i);
    for (const ColumnCells& comparison : parser_.comparisons_) {
      comparison.encode_each(cells_, line, std::span(codes).subspan(at, transcripts.size()));
      at += transcripts.size();
    }
    transcript_counts_.push_back(transcripts.size());
    parsed_.rows_.push_back(row);
    parsed_.lines_.push_back(line);
  }

  // Points the rows into the arrays, now that those no longer move.
  void finish() {
    const SourceTranscript* transcripts = parsed_.transcripts_.data();
    const Code* codes = parsed_.codes_.data();
    for (size_t i = 0; i < parsed_.rows_.size(); ++i) {
      SourceRow& row = parsed_.rows_[i];
      row.transcripts = {transcripts, transcript_counts_[i]};
      row.features = {codes, parser_.features_.size()};
      row.comparisons = {codes + row.features.size(), parser_.comparisons_.size() * row.transcripts.size()};
      transcripts += row.transcripts.size();
      codes += row.features.size() + row.comparisons.size();
    }
  }

 private:
  std::string_view cell(Field field) const {
    return parser_.columns_[field] ? cells_[*parser_.columns_[field]] : "";
  }

  [[noreturn]] void reject_field(Field field, std::string_view expected) const {
    layout_.reject_cell(line_, *parser_.columns_[field], cell(field), expected);
  }

  // Many scores are the same for all alleles of a base, or of a codon.
  Code encode_feature(size_t index) {
    const ColumnCells& feature = parser_.features_[index];
    if (feature.sources().size() > 1) return feature.encode(cells_, line_);
    const std::string_view text = cells_[feature.sources()[0]];
    auto& [last_text, last_code] = last_features_[index];
    if (text.empty() || text != last_text) last_code = feature.encode(cells_, line_);
    // A cell that had quotes lies in the splitter, which the next row overwrites.
    const bool lasts =
        std::less_equal()(text_.data(), text.data()) && std::less()(text.data(), text_.data() + text_.size());
    last_text = lasts ? text : "";
    return last_code;
  }

  bool parse_locus(SourceRow& row) {
    const auto contig = parse_contig(cell(kContig));
    if (!contig) {
      if (!is_minor_sequence(cell(kContig))) reject_field(kContig, "a chromosome: 1 to 22, X, Y or MT");
      parsed_.skipped_.add("rows skipped: on an unplaced or alternate sequence");
      return false;
    }
    const auto position = parse_position(cell(kPosition));
    if (!position) reject_field(kPosition, "a position");
    if (position->one_based() > length(*contig, parser_.assembly_)) {
      reject_field(kPosition,
                   fmt::format("within chromosome {} of {}", name(*contig), name(parser_.assembly_)));
    }
    row.locus = {*contig, *position};

    if (!parser_.columns_[kOtherPosition]) return true;
    if (*contig == Contig::mt) {
      // dbNSFP's hg19 column is on UCSC's mitochondrion. GRCh37's is the rCRS, as GRCh38's is.
      row.other_locus = row.locus;
    } else if (!is_missing(cell(kOtherPosition))) {
      const auto other_position = parse_position(cell(kOtherPosition));
      if (!other_position) reject_field(kOtherPosition, "a position");
      if (const auto other = parse_contig(cell(kOtherContig))) row.other_locus = {*other, *other_position};
    }
    return true;
  }

  bool parse_alleles(SourceRow& row) {
    const auto ref = parse_base(cell(kRef));
    const auto alt = parse_base(cell(kAlt));
    if (ref && alt && ref != alt) {
      row.ref = *ref;
      row.alt = *alt;
      return true;
    }
    for (const Field field : {kRef, kAlt}) {
      if (!is_sequence(cell(field))) reject_field(field, "an allele");
    }
    parsed_.skipped_.add("rows skipped: not a single-base change");
    return false;
  }

  char residue(Field field) const {
    const std::string_view text = cell(field);
    if (text == "*") return kStop;
    if (is_missing(text)) return kNoResidue;
    const char upper = static_cast<char>(text[0] & ~0x20);
    if (text.size() > 1 || upper < 'A' || upper > 'Z') reject_field(field, "a one-letter amino acid");
    return upper;
  }

  void parse_residues(SourceRow& row) const {
    row.aaref = residue(kResidueRef);
    row.aaalt = residue(kResidueAlt);
    row.consequence = consequence_of(row.aaref, row.aaalt);
    // dbNSFP marks a splice site by leaving the residues out. A table with no such columns cannot.
    if (!parser_.columns_[kResidueRef] || !parser_.columns_[kResidueAlt])
      row.consequence = Consequence::missense;
  }

  // Gives each transcript its entry of a list, or the one value that stands for all. False if it is neither.
  template <typename Use>
  static bool for_each_entry(std::string_view list, size_t count, Use use) {
    const bool is_list = list.find(';') != std::string_view::npos;
    for (size_t i = 0; i < count; ++i) {
      if (is_list && list.empty()) return false;
      use(i, is_list ? take_until(list, ';') : list);
    }
    return !is_list || list.empty();
  }

  template <typename Use>
  void require_entries(Field field, std::string_view list, size_t count, Use use) const {
    if (!for_each_entry(list, count, use))
      reject_field(field, fmt::format("one entry for each of {} transcripts", count));
  }

  // Notes the cells of the fields [first, end), and says whether any differs from the row before's.
  bool have_changed(Field first, Field end) {
    bool changed = false;
    for (int field = first; field < end; ++field) {
      if (last_cells_[field] == cell(static_cast<Field>(field))) continue;
      last_cells_[field] = cell(static_cast<Field>(field));
      changed = true;
    }
    return changed;
  }

  std::span<const SourceTranscript> parse_transcripts() {
    const bool is_new_exon = have_changed(kTranscript, kFieldCount) || exon_.empty();
    if (is_new_exon) parse_exon();
    if (have_changed(kResidue, kTranscript) || is_new_exon) {
      base_ = exon_;
      if (parser_.has_codons()) parse_codons(base_);
    }
    parsed_.transcripts_.insert(parsed_.transcripts_.end(), base_.begin(), base_.end());
    return base_;
  }

  void parse_exon() {
    const std::string_view ids = parsed_.names_.emplace_back(cell(kTranscript));
    const std::string_view genes = parsed_.names_.emplace_back(cell(kGene));
    const std::string_view counted = is_missing(ids) ? genes : ids;
    const size_t count = std::count(counted.begin(), counted.end(), ';') + (counted.ends_with(';') ? 0 : 1);
    exon_.assign(count, {});
    const auto as_name = [&](Field field, std::string_view entry) {
      entry = trim(entry);
      const auto unprintable = [](char c) { return static_cast<unsigned char>(c) < ' '; };
      if (entry.size() > kLongestName || std::any_of(entry.begin(), entry.end(), unprintable)) {
        reject_field(field, fmt::format("a name of at most {} printable characters", kLongestName));
      }
      return is_missing(entry) ? "." : entry;
    };
    require_entries(kTranscript, ids, count,
                    [&](size_t i, std::string_view e) { exon_[i].id = as_name(kTranscript, e); });
    require_entries(kGene, genes, count,
                    [&](size_t i, std::string_view e) { exon_[i].gene = as_name(kGene, e); });
    if (parser_.has_codons()) {
      require_entries(kStrand, cell(kStrand), count, [&](size_t i, std::string_view entry) {
        if (entry != "+" && entry != "-") reject_field(kStrand, "+ or - for each transcript");
        exon_[i].strand = entry == "+" ? Strand::forward : Strand::reverse;
      });
    }

    // A list that does not line up with the transcripts says nothing of their rank.
    const auto entries = [&](Field field) {
      std::vector<std::string_view> list(count);
      if (!for_each_entry(cell(field), count, [&](size_t i, std::string_view entry) { list[i] = entry; }))
        list.assign(count, "");
      return list;
    };
    const std::array lists{entries(kMane), entries(kCanonical), entries(kAppris), entries(kSupport)};
    for (size_t i = 0; i < count; ++i)
      exon_[i].rank = transcript_rank(lists[0][i], lists[1][i], lists[2][i], lists[3][i]);
  }

  void parse_codons(std::span<SourceTranscript> transcripts) const {
    require_entries(kResidue, cell(kResidue), transcripts.size(), [&](size_t i, std::string_view entry) {
      if (entry == "-1" || entry == ".") return;
      const auto residue_number = parse_integer(entry);
      if (!residue_number || *residue_number < 1 || *residue_number > kLastPlace / 3) {
        reject_field(kResidue, "a residue number, or -1, for each transcript");
      }
      transcripts[i].place = 3 * static_cast<int32_t>(*residue_number);
    });
    require_entries(
        kCodonPosition, cell(kCodonPosition), transcripts.size(), [&](size_t i, std::string_view entry) {
          if (transcripts[i].place == kNoPlace) return;
          const auto in_codon = entry.size() == 1 ? entry[0] - '0' : parse_integer(entry).value_or(0);
          if (in_codon < 1 || in_codon > 3) reject_field(kCodonPosition, "1, 2 or 3 for each transcript");
          transcripts[i].place += static_cast<int32_t>(in_codon) - 3;
        });
    require_entries(kCodon, cell(kCodon), transcripts.size(), [&](size_t i, std::string_view entry) {
      if (transcripts[i].place != kNoPlace) transcripts[i].codon = Codon::parse(entry);
    });
  }

  const SourceParser& parser_;
  const TableLayout& layout_;
  std::string_view text_;
  ParsedRows& parsed_;
  std::vector<std::string_view> cells_;
  std::vector<std::pair<std::string_view, Code>> last_features_;
  uint64_t line_ = 0;
  std::vector<size_t> transcript_counts_;
  // The last row's transcripts, without and with their codons, and the cells that they came from.
  std::vector<SourceTranscript> exon_;
  std::vector<SourceTranscript> base_;
  std::array<std::string, kFieldCount> last_cells_;
};

TableOptions source_table_options() {
  return {.header_hints = {"ref", "alt"}};
}

void SourceParser::find_loci(std::optional<Assembly> declared) {
  const TableLayout& layout = *layout_;
  const auto grch38 = layout.find({"pos(1-based)", "hg38_pos", "hg38_pos(1-based)"});
  const auto grch37 = layout.find({"hg19_pos(1-based)", "hg19_pos"});
  const auto unnamed = layout.find({"pos", "position"});
  const auto contig = [&] { return layout.require({"chr", "chrom", "chromosome", "hg38_chr"}); };
  if (grch37 && !grch38 && (!unnamed || declared != Assembly::grch38)) {
    assembly_ = Assembly::grch37;
    columns_[kPosition] = grch37;
    columns_[kContig] = layout.find({"hg19_chr"}) ? layout.find({"hg19_chr"}) : contig();
  } else {
    columns_[kPosition] = grch38 ? grch38 : layout.require({"pos", "position", "pos(1-based)"});
    columns_[kContig] = contig();
    if (!grch38 && !declared) {
      reject(
          "{}: its header does not show which assembly the positions are on. Add 'assembly: GRCh38' or "
          "'assembly: GRCh37' to the feature file",
          layout.file());
    }
    // With no hg19 column beside it, dbNSFP's name for the position may have been kept for either assembly.
    assembly_ = grch37 ? Assembly::grch38 : declared.value_or(Assembly::grch38);
    columns_[kOtherPosition] = grch37;
    if (grch37) columns_[kOtherContig] = layout.find({"hg19_chr"}).value_or(*columns_[kContig]);
  }
  if (declared && *declared != assembly_) {
    reject("{}: its positions are on {}, but the feature file says {}. Correct or remove its 'assembly' line",
           layout.file(), name(assembly_), name(*declared));
  }
}

SourceParser::SourceParser(const TableLayout& layout, const StoreColumns& columns,
                           std::optional<Assembly> declared)
    : layout_(&layout) {
  find_loci(declared);
  columns_[kRef] = layout.require({"ref"});
  columns_[kAlt] = layout.require({"alt"});
  const bool has_codons = layout.find({"codonpos", "cds_strand", "refcodon"}).has_value();
  const auto needed_for_codons = [&](std::initializer_list<std::string_view> names) {
    return has_codons ? layout.require(names) : layout.find(names);
  };
  columns_[kResidueRef] = needed_for_codons({"aaref"});
  columns_[kResidueAlt] = needed_for_codons({"aaalt"});
  columns_[kTranscript] = needed_for_codons({"Ensembl_transcriptid", "transcript"});
  columns_[kGene] = needed_for_codons({"genename", "gene"});
  if (has_codons) {
    columns_[kResidue] = layout.require({"aapos"});
    columns_[kCodon] = layout.require({"refcodon"});
    columns_[kCodonPosition] = layout.require({"codonpos"});
    columns_[kStrand] = layout.require({"cds_strand"});
  }
  columns_[kMane] = layout.find({"MANE"});
  columns_[kCanonical] = layout.find({"VEP_canonical"});
  columns_[kAppris] = layout.find({"APPRIS"});
  columns_[kSupport] = layout.find({"TSL"});

  std::set<uint32_t> wanted;
  for (const std::optional<size_t>& column : columns_) {
    if (column) wanted.insert(static_cast<uint32_t>(*column));
  }
  const auto bind = [&](std::span<const Column> from, std::vector<ColumnCells>& to) {
    for (const Column& column : from) {
      const std::span<const uint32_t> sources = to.emplace_back(column, layout).sources();
      wanted.insert(sources.begin(), sources.end());
    }
  };
  bind(columns.features, features_);
  bind(columns.comparisons, comparisons_);
  wanted_.assign(wanted.begin(), wanted.end());
}

void SourceParser::parse(const LineChunk& chunk, ParsedRows& parsed) const {
  parsed.rows_.clear();
  parsed.lines_.clear();
  parsed.transcripts_.clear();
  parsed.codes_.clear();
  parsed.names_.clear();
  parsed.skipped_ = {};

  RowSplitter splitter(*layout_, wanted_);
  Chunk state(*this, chunk.text(), parsed);
  uint64_t line = chunk.first_line();
  for (std::string_view rest = chunk.text(); !rest.empty(); ++line) {
    const std::span<const std::string_view> cells = splitter.split(take_line(rest), line);
    if (!cells.empty()) state.add_row(cells, line);
  }
  state.finish();
}

}  // namespace metarnn
