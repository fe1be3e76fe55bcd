#include "core/io/variant_call_file.h"

#include <unordered_map>

#include "core/error.h"
#include "core/io/htslib.h"
#include "core/io/sample_table.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

void add_call(const TableReader& table, size_t column, uint32_t variant, SampleCalls& sample) {
  const std::string_view cell = table.cell(column);
  if (cell == "0") return;
  const auto copies = table.layout().number(cell);
  if (copies == 1 || copies == 2 || equals_ignoring_case(cell, "true")) {
    sample.carried.push_back(variant);
  } else if (is_missing(cell)) {
    sample.uncalled.push_back(variant);
  } else if (copies != 0 && !equals_ignoring_case(cell, "false")) {
    table.reject_cell(column, "0, 1, 2 or NA. A list of calls needs a header with `sample` and `variant`");
  }
}

// Numbers things by name, in order of first mention.
template <typename Named>
class Numbering {
 public:
  explicit Numbering(std::vector<Named>& items) : items_(items) {}

  uint32_t operator[](std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), items_.size());
    if (is_new) items_.push_back({entry->first});
    return entry->second;
  }

 private:
  std::vector<Named>& items_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

std::string_view sample_name(const TableReader& table, size_t column) {
  if (table.cell(column).empty()) table.reject_cell(column, "a sample's name");
  return table.cell(column);
}

void read_matrix(TableReader& table, VariantCalls& calls) {
  const TableLayout& layout = table.layout();
  const size_t names = sample_column(layout);
  Numbering variants(calls.variants);
  std::vector<std::pair<size_t, uint32_t>> columns;
  std::vector<size_t> unnamed;
  for (size_t column = 0; column < layout.columns(); ++column) {
    // A first column without a name holds the row numbers of R or pandas.
    if (column == names || (column == 0 && layout.header()[0].empty())) continue;
    if (layout.header()[column].empty()) {
      unnamed.push_back(column);
    } else {
      columns.emplace_back(column, variants[layout.header()[column]]);
    }
  }
  if (columns.empty()) reject("{}: has no column for a variant, beside the samples' names", layout.file());

  Numbering samples(calls.samples);
  uint64_t absent = 0;
  for (size_t row = 0; table.next(); ++row) {
    if (samples[sample_name(table, names)] != row) {
      reject("{}: sample {} has a second row. Keep one", table.where(), quote(table.cell(names)));
    }
    for (const auto& [column, variant] : columns) add_call(table, column, variant, calls.samples.back());
    for (const size_t column : unnamed) {
      if (!table.cell(column).empty())
        reject("{}: column {} has a value but no name", table.where(), column + 1);
    }
    absent += columns.size() - calls.samples.back().carried.size() - calls.samples.back().uncalled.size();
  }
  require_absent_calls(calls, absent, "Write 0 where a sample lacks a variant");
}

void read_list(TableReader& table, size_t variant_column, VariantCalls& calls) {
  const TableLayout& layout = table.layout();
  const size_t names = sample_column(layout);
  if (names == variant_column) layout.require({"sample"});
  const auto genotype = layout.find({"genotype", "gt", "call", "present", "value"});
  const auto gene = layout.find({"gene"});
  const auto consequence = layout.find({"consequence", "effect", "class"});
  const auto optional_cell = [&](std::optional<size_t> column) {
    return column && !is_missing(table.cell(*column)) ? table.cell(*column) : "";
  };

  Numbering samples(calls.samples);
  Numbering variants(calls.variants);
  while (table.next()) {
    SampleCalls& sample = calls.samples[samples[sample_name(table, names)]];
    if (is_missing(table.cell(variant_column))) continue;  // a sample that carries nothing
    const uint32_t variant = variants[table.cell(variant_column)];
    if (genotype) {
      add_call(table, *genotype, variant, sample);
    } else {
      sample.carried.push_back(variant);
    }
    const GeneEffect effect{std::string(optional_cell(gene)), consequence_terms(optional_cell(consequence))};
    std::vector<GeneEffect>& effects = calls.variants[variant].effects;
    if ((!effect.gene.empty() || !effect.terms.empty()) && (effects.empty() || effects.back() != effect)) {
      effects.push_back(effect);
    }
  }
}

}  // namespace

std::vector<std::string> consequence_terms(std::string_view consequence) {
  constexpr std::string_view kSuffix = "_variant";
  std::vector<std::string> terms;
  while (!consequence.empty()) {
    std::string_view term = trim(take_until(consequence, '&'));
    if (term.ends_with(kSuffix)) term.remove_suffix(kSuffix.size());
    terms.emplace_back(term);
  }
  return terms;
}

void require_absent_calls(const VariantCalls& calls, uint64_t absent, std::string_view advice) {
  constexpr uint64_t kMostUncalledForEachAbsent = 10;
  uint64_t uncalled = 0;
  for (const SampleCalls& sample : calls.samples) uncalled += sample.uncalled.size();
  if (calls.samples.size() < 2 || uncalled <= kMostUncalledForEachAbsent * absent) return;
  reject("{}: says {} times that a sample is uncalled, and {} times that one lacks a variant. {}", calls.file,
         with_commas(uncalled), with_commas(absent), advice);
}

VariantCalls read_variant_calls(const Path& path, Provenance& provenance, Tally& counts) {
  SniffedFile file(path);
  VariantCalls calls{file.name()};
  if (file.format().format == vcf || file.format().format == bcf) {
    calls = read_vcf_calls(std::move(file), counts);
    provenance.inputs.push_back(path.filename().string());
  } else {
    TableOptions options = sample_table_options();
    options.header_hints.emplace_back("variant");
    const auto read = [&](std::span<std::byte> buffer) { return file.read(buffer); };
    TableReader table(LineReader(ByteReader(file.name(), file.size(), read)), options);
    if (const auto variant = table.layout().find({"variant", "variant_id", "mutation"})) {
      read_list(table, *variant, calls);
    } else {
      read_matrix(table, calls);
    }
    provenance.add_input(path, table.lines().bytes().checksum());
  }
  if (calls.samples.empty()) reject("{}: has no samples", calls.file);
  return calls;
}

}  // namespace metarnn
