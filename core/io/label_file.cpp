#include "core/io/label_file.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/io/table_reader.h"
#include "core/io/variant_columns.h"
#include "core/io/vcf_header.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr std::string_view kOffPrimary = "skipped: not on a primary chromosome";
constexpr std::string_view kNotBases = "skipped: alleles are not spelled in A, C, G and T";

// Adds one record to `list`, or counts why not. Without a reviewer every variant is taken. `where` gives the
// file and line.
template <typename Where>
void add_record(VariantList& list, Locus locus, std::string_view ref, std::string_view alt,
                const Review& review, Reviewer* reviewer, const Where& where) {
  std::optional<bool> pathogenic = false;
  try {
    if (reviewer != nullptr) pathogenic = reviewer->judge(review, list.counts);
  } catch (const InputError& error) {
    reject("{}: {}", where(), error.what());
  }
  if (!pathogenic) return;
  if (std::optional<Variant> variant = make_variant(locus, ref, alt)) {
    list.labels.push_back({std::move(*variant), *pathogenic});
  } else {
    list.counts.add(equals_ignoring_case(ref, alt) && !is_missing(ref) ? "skipped: ALT equals REF"
                                                                       : kNotBases);
  }
}

std::optional<std::string_view> info_value(std::string_view info, std::string_view key) {
  while (!info.empty()) {
    std::string_view entry = take_until(info, ';');
    if (take_until(entry, '=') == key) return entry == "." ? "" : entry;
  }
  return {};
}

VariantList read_vcf(LineReader& lines, Reviewer* reviewer, std::optional<Assembly> stated) {
  const auto where = [&] { return fmt::format("{}, line {}", lines.name(), lines.line_number()); };
  std::string header;
  std::optional<std::string_view> line;
  while ((line = lines.next()) && (line->empty() || line->starts_with('#'))) {
    header.append(*line) += '\n';
    if (header.size() > kLongestLine) reject("{}: the header is past the limit of 64 MiB", where());
  }
  const VcfGenome genome = find_genome(header, lines.name(), stated);
  const bool declares_stars = header.find("##INFO=<ID=CLNREVSTAT,") != std::string::npos;
  bool classified = false;

  VariantList list{lines.name(), genome.assembly};
  for (; line; line = lines.next()) {
    std::string_view rest = trim(*line);
    if (rest.empty() || rest.starts_with('#')) continue;
    std::array<std::string_view, 8> fields;
    for (std::string_view& field : fields) field = take_until(rest, '\t');
    const auto [chromosome, position_text, id, ref, alts, quality, filter, info] = fields;
    if (info.empty()) reject("{}: has fewer than the 8 tab-separated fields of a VCF record", where());
    const auto contig = parse_contig(chromosome);
    const auto position = parse_position(position_text);
    if (!contig || (contig == Contig::mt && !genome.is_rcrs(chromosome))) {
      list.counts.add(kOffPrimary);
      continue;
    }
    if (!position) reject("{}: POS is {}, which is not a position", where(), quote(position_text));

    Review review;
    if (reviewer != nullptr) {
      const auto classification = info_value(info, "CLNSIG");
      classified = classified || classification.has_value();
      review = {classification.value_or(""), info_value(info, "CLNREVSTAT")};
      if (!review.status && declares_stars) review.status = "";
      if (alts.find(',') != std::string_view::npos) {
        list.counts.add("skipped: one classification for several ALT alleles");
        continue;
      }
    }
    for (const std::string_view alt : split(alts, ',')) {
      add_record(list, {*contig, *position}, ref, alt, review, reviewer, where);
    }
  }
  if (reviewer != nullptr && !classified) {
    reject("{}: no record has CLNSIG in its INFO. Give a ClinVar VCF, or a table with a label column",
           lines.name());
  }
  list.checksum = lines.bytes().checksum();
  return list;
}

class LabelTable {
 public:
  LabelTable(LineReader lines, Reviewer* reviewer, Assembly preferred)
      : table_(std::move(lines), {variant_header_hints()}),
        reviewer_(reviewer),
        preferred_(preferred),
        locus_(require_locus_columns(table_.layout(), preferred)),
        ref_(require_ref_column(table_.layout())),
        alt_(require_alt_column(table_.layout())) {
    const TableLayout& layout = table_.layout();
    assembly_ = layout.find({"assembly", "genome_build", "build"});
    if (reviewer == nullptr) return;
    label_ = layout.require({"label", "clnsig", "ClinicalSignificance", "clinical_significance",
                             "clinical significance", "clinvar_clnsig", "classification"});
    status_ = layout.find({"ReviewStatus", "review_status", "review status", "clnrevstat", "clinvar_review",
                           "stars", "gold_stars", "review_stars"});
    date_ = layout.find({"LastEvaluated", "last_evaluated", "last evaluated", "date"});
  }

  VariantList read(std::optional<Assembly> stated) {
    std::array<VariantList, 2> lists;  // by assembly, where a column gives it
    std::array<uint64_t, 2> rows{};
    uint64_t on_neither = 0;
    while (table_.next()) {
      const auto assembly = assembly_ ? parse_assembly(table_.cell(*assembly_)) : preferred_;
      if (!assembly) {
        const std::string_view cell = table_.cell(assembly_.value_or(0));
        if (!is_missing(cell) && cell != "NCBI36")
          table_.reject_cell(assembly_.value_or(0), "GRCh38 or GRCh37");
        ++on_neither;
        continue;
      }
      ++rows[static_cast<size_t>(*assembly)];
      add_row(lists[static_cast<size_t>(*assembly)]);
    }
    auto chosen = static_cast<size_t>(preferred_);
    if (rows[chosen] == 0 && rows[1 - chosen] > 0) chosen = 1 - chosen;
    VariantList list = std::move(lists[chosen]);
    list.name = table_.layout().file();
    list.checksum = table_.lines().bytes().checksum();
    list.assembly = assembly_ && rows[chosen] > 0 ? static_cast<Assembly>(chosen) : locus_.assembly;
    list.counts.add_if_any("skipped: rows of another assembly", rows[1 - chosen] + on_neither);
    if (stated && list.assembly.value_or(*stated) != *stated) {
      reject("{}: says that it is on {}, but --assembly is {}. Leave that option out", list.name,
             name(list.assembly.value_or(*stated)), name(*stated));
    }
    if (stated) list.assembly = stated;
    return list;
  }

 private:
  void add_row(VariantList& list) {
    const std::optional<Locus> locus = read_locus(table_, locus_);
    if (!locus) return list.counts.add("skipped: no position on a primary chromosome");
    const Review review = reviewer_ != nullptr ? Review{label(), field(status_), field(date_)} : Review{};
    add_record(list, *locus, read_allele(table_, ref_), read_allele(table_, alt_), review, reviewer_,
               [&] { return table_.where(); });
  }

  // Numbers other than 0 and 1 belong to some other scale, on which 1 may well mean benign.
  std::string_view label() const {
    const std::string_view cell = table_.cell(label_);
    if (equals_ignoring_case(cell, "true")) return "pathogenic";
    if (equals_ignoring_case(cell, "false")) return "benign";
    const auto number = table_.layout().number(cell);
    if (!number) return is_missing(cell) ? "" : cell;
    if (*number != 0 && *number != 1) table_.reject_cell(label_, "1 (pathogenic) or 0 (benign)");
    return *number == 1 ? "pathogenic" : "benign";
  }

  std::optional<std::string_view> field(std::optional<size_t> column) const {
    if (!column) return {};
    return is_missing(table_.cell(*column)) ? "" : table_.cell(*column);
  }

  TableReader table_;
  Reviewer* reviewer_;
  Assembly preferred_;
  LocusColumns locus_;
  size_t ref_;
  size_t alt_;
  size_t label_ = 0;
  std::optional<size_t> assembly_;
  std::optional<size_t> status_;
  std::optional<size_t> date_;
};

VariantList read_list(const Path& path, Reviewer* reviewer, Assembly preferred,
                      std::optional<Assembly> stated) {
  LineReader lines(path);
  if (trim(lines.peek()).starts_with("##fileformat=VCF")) return read_vcf(lines, reviewer, stated);
  return LabelTable(std::move(lines), reviewer, stated.value_or(preferred)).read(stated);
}

}  // namespace

VariantList read_labels(const Path& path, const ReviewFilter& filter, Assembly preferred,
                        std::optional<Assembly> stated) {
  Reviewer reviewer(filter);
  return read_list(path, &reviewer, preferred, stated);
}

VariantList read_variants(const Path& path, Assembly preferred, std::optional<Assembly> stated) {
  return read_list(path, nullptr, preferred, stated);
}

}  // namespace metarnn
