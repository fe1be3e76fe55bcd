#include "core/io/kinship_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "core/error.h"
#include "core/io/checksum.h"
#include "core/io/table_reader.h"
#include "core/text.h"

namespace metarnn {
namespace {

using Entry = Kinship::Entry;

// Two spellings of one entry may differ by rounding.
constexpr double kSameValue = 1e-5;

Entry entry_at(uint32_t first, uint32_t second, double value) {
  return {std::max(first, second), std::min(first, second), value};
}

double read_value(const TableReader& table, size_t column) {
  if (table.cell(column) == "0") return 0;
  const auto value = table.layout().number(table.cell(column));
  if (!value) table.reject_cell(column, "a number");
  return *value;
}

void require_distinct(const std::vector<std::string>& ids, std::string_view file) {
  const std::vector<uint32_t> first = match_ids(ids, ids);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (first[i] != i) reject("{}: names {} twice. Give each person their own id", file, quote(ids[i]));
  }
}

// Keeps one of the entries given for each pair, which must agree. With `mirrored`, each pair was given in
// both orders, though zeros were not kept.
void merge_repeats(KinshipFile& file, std::string_view name, bool mirrored) {
  std::vector<Entry>& entries = file.matrix.entries;
  const auto place = [](const Entry& entry) { return uint64_t{entry.row} << 32 | entry.column; };
  std::ranges::sort(entries, {}, place);
  size_t kept = 0;
  for (size_t first = 0, end = 0; first < entries.size(); first = end) {
    const Entry entry = entries[first];
    double low = entry.value;
    double high = low;
    for (; end < entries.size() && place(entries[end]) == place(entry); ++end) {
      low = std::min(low, entries[end].value);
      high = std::max(high, entries[end].value);
    }
    if (mirrored && end - first == 1 && entry.row != entry.column) (low > 0 ? low : high) = 0;
    if (high - low > kSameValue) {
      reject("{}: is not symmetric: {} and {} have both {} and {}", name, quote(file.ids[entry.column]),
             quote(file.ids[entry.row]), low, high);
    }
    if (low + high != 0) entries[kept++] = {entry.row, entry.column, (low + high) / 2};
  }
  entries.resize(kept);
  entries.shrink_to_fit();
}

KinshipFile read_square(TableReader& table) {
  const TableLayout& layout = table.layout();
  KinshipFile file{{layout.header().begin() + 1, layout.header().end()}};
  while (!file.ids.empty() && file.ids.back().empty()) file.ids.pop_back();  // lines that end in a separator
  require_distinct(file.ids, layout.file());
  std::unordered_map<std::string_view, uint32_t> unread;
  for (uint32_t i = 0; i < file.ids.size(); ++i) unread.emplace(file.ids[i], i);
  while (table.next()) {
    const auto row = unread.extract(table.cell(0));
    if (!row) {
      reject(
          "{}: the row's id {} is repeated or is not in the header. A square table has ids in its first row "
          "and first column; a list of pairs has three columns, or ID1, ID2 and Kinship among others",
          table.where(), quote(table.cell(0)));
    }
    for (uint32_t column = 0; column < file.ids.size(); ++column) {
      const double value = read_value(table, column + 1);
      if (value != 0) file.matrix.entries.push_back(entry_at(row.mapped(), column, value));
    }
  }
  if (!unread.empty()) {
    reject("{}: has {} columns of people but {} rows; it may be cut short", layout.file(), file.ids.size(),
           file.ids.size() - unread.size());
  }
  merge_repeats(file, layout.file(), true);
  return file;
}

using PairColumns = std::array<size_t, 3>;

std::optional<PairColumns> find_pair_columns(const TableLayout& layout) {
  const auto first = layout.find({"IID1", "ID1"});
  const auto second = layout.find({"IID2", "ID2"});
  const auto value = first && second ? layout.find({"kinship", "kin", "PI_HAT", "value"}) : std::nullopt;
  if (value) return PairColumns{*first, *second, *value};
  if (layout.columns() == 3) return PairColumns{0, 1, 2};
  return {};
}

KinshipFile read_pairs(TableReader& table, const PairColumns& columns, std::optional<double> diagonal) {
  KinshipFile file{.lists_everyone = !diagonal};
  std::unordered_map<std::string, uint32_t> people;
  std::vector<bool> has_diagonal;
  const auto person = [&](std::string_view id) {
    const auto [known, is_new] = people.try_emplace(std::string(id), file.ids.size());
    if (is_new) {
      file.ids.push_back(known->first);
      has_diagonal.push_back(false);
    }
    return known->second;
  };
  const auto add = [&](std::string_view first_id, std::string_view second_id, double value) {
    const uint32_t first = person(first_id);
    const uint32_t second = person(second_id);
    if (first == second) has_diagonal[first] = true;
    file.matrix.entries.push_back(entry_at(first, second, value));
  };
  const TableLayout& layout = table.layout();
  // Without a header, the first pair was taken for one.
  if (const auto value = layout.number(layout.header()[columns[2]]))
    add(layout.header()[0], layout.header()[1], *value);
  while (table.next()) add(table.cell(columns[0]), table.cell(columns[1]), read_value(table, columns[2]));
  for (uint32_t i = 0; i < file.ids.size(); ++i) {
    if (has_diagonal[i]) continue;
    if (!diagonal) {
      reject(
          "{}: does not pair {} with themselves. Give --kinship-diagonal 0.5 if the values are kinship "
          "coefficients (siblings 0.25), or 1 if they are relationships (siblings 0.5)",
          layout.file(), quote(file.ids[i]));
    }
    file.matrix.entries.push_back({i, i, *diagonal});
  }
  merge_repeats(file, layout.file(), false);
  return file;
}

// The lower triangle by rows, as 32-bit floats.
uint32_t read_gcta_binary(const Path& path, KinshipFile& file) {
  const FileDescriptor bytes = FileDescriptor::for_reading(path);
  const uint64_t people = file.ids.size();
  if (bytes.size() != people * (people + 1) / 2 * sizeof(float)) {
    reject("{}: its size does not fit the {} people of its .grm.id file", bytes.name(), with_commas(people));
  }
  uint32_t checksum = 0;
  std::vector<float> values;
  for (uint32_t row = 0; row < people; ++row) {
    values.resize(row + 1);
    bytes.read_at(uint64_t{row} * (row + 1) / 2 * sizeof(float), std::as_writable_bytes(std::span(values)));
    checksum = crc32c(std::as_bytes(std::span(values)), checksum);
    for (uint32_t column = 0; column <= row; ++column) {
      if (!std::isfinite(values[column])) {
        reject("{}: the entry of {} and {} is not a number", bytes.name(), quote(file.ids[row]),
               quote(file.ids[column]));
      }
      if (values[column] != 0) file.matrix.entries.push_back({row, column, values[column]});
    }
  }
  return checksum;
}

// .grm.sp has two indices from 0 and the value; .grm.gz has two from 1, a count of variants and the value.
uint32_t read_gcta_text(const Path& path, KinshipFile& file) {
  TableReader table(path, {.has_header = false});
  const bool sparse = path.extension() == ".sp";
  const size_t columns = sparse ? 3 : 4;
  if (table.layout().columns() != columns) {
    reject("{}: has {} columns, where GCTA writes {}", table.layout().file(), table.layout().columns(),
           columns);
  }
  const auto person = [&](size_t column) {
    const int64_t index = parse_integer(table.cell(column)).value_or(-1) - (sparse ? 0 : 1);
    if (index < 0 || index >= std::ssize(file.ids)) table.reject_cell(column, "a line of the .grm.id file");
    return static_cast<uint32_t>(index);
  };
  while (table.next())
    file.matrix.entries.push_back(entry_at(person(0), person(1), read_value(table, columns - 1)));
  merge_repeats(file, table.layout().file(), false);
  const auto on_diagonal = [](const Entry& entry) { return entry.row == entry.column; };
  if (std::ranges::count_if(file.matrix.entries, on_diagonal) != std::ssize(file.ids)) {
    reject("{}: lacks the diagonal for some people of its .grm.id file; it may be cut short",
           table.layout().file());
  }
  return table.lines().bytes().checksum();
}

}  // namespace

std::vector<Path> gcta_files(const Path& path) {
  const std::string name = path.string();
  const size_t end = name.rfind(".grm");
  const std::string_view suffix = end == std::string::npos ? "?" : std::string_view(name).substr(end + 4);
  const auto present = [](const Path& file) {
    std::error_code ignored;
    return exists(file, ignored);
  };
  const std::string prefix = (suffix == ".id" || suffix.empty() ? name.substr(0, end) : name) + ".grm";
  for (const char* kind : {".bin", ".sp", ".gz"}) {
    if (suffix == kind) {
      const Path ids = name.substr(0, end) + ".grm.id";
      // A gzipped table may be named so too.
      if (suffix != ".gz" || present(ids)) return {path, ids};
    } else if ((suffix == ".id" || !present(path)) && present(prefix + kind)) {
      return {prefix + kind, prefix + ".id"};
    }
  }
  return {};
}

KinshipFile read_kinship(const Path& path, std::optional<double> diagonal, Provenance& provenance) {
  if (const std::vector<Path> gcta = gcta_files(path); !gcta.empty()) {
    KinshipFile file;
    TableReader ids(gcta[1], {.has_header = false});
    while (ids.next()) file.ids.emplace_back(ids.cells().back());
    require_distinct(file.ids, ids.layout().file());
    const bool binary = gcta[0].extension() == ".bin";
    provenance.add_input(gcta[0], binary ? read_gcta_binary(gcta[0], file) : read_gcta_text(gcta[0], file));
    return file;
  }
  TableReader table(path);
  const auto pair_columns = find_pair_columns(table.layout());
  KinshipFile file = pair_columns ? read_pairs(table, *pair_columns, diagonal) : read_square(table);
  provenance.add_input(path, table.lines().bytes().checksum());
  return file;
}

}  // namespace metarnn
