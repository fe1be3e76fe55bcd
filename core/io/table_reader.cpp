#include "core/io/table_reader.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/io/field_scan.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr size_t kLinesExamined = 200;
constexpr size_t kNowhere = std::string_view::npos;

bool separates(char c, char separator) {
  return c == separator || (separator == ' ' && c == '\t');
}

// Where the quoted cell that starts `text` closes. A quote that does not wrap a whole cell is ordinary text.
size_t closing_quote(std::string_view text, char separator) {
  if (!text.starts_with('"')) return kNowhere;
  size_t at = text.find('"', 1);
  while (at != kNowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  if (at == kNowhere) return at;
  const size_t after = separator == ' ' ? at + 1 : text.find_first_not_of(' ', at + 1);
  return after >= text.size() || separates(text[after], separator) ? at : kNowhere;
}

// Cells point into `line` or `unquoted`. It stops at one more than kMostTableColumns.
void split_all(std::string_view line, char separator, std::string& unquoted,
               std::vector<std::string_view>& cells) {
  cells.clear();
  unquoted.clear();
  unquoted.reserve(line.size());
  if (separator == ' ') line = trim(line);
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(separator == ' ' ? " \t" : " "), line.size()));
    const size_t close = closing_quote(line, separator);
    size_t end = close == kNowhere ? 0 : close;
    while (end < line.size() && !separates(line[end], separator)) ++end;
    if (close == kNowhere) {
      cells.push_back(trim(line.substr(0, end)));
    } else {
      const size_t start = unquoted.size();
      for (size_t i = 1; i < close; i += line[i] == '"' ? 2 : 1) unquoted += line[i];
      cells.push_back(trim(std::string_view(unquoted).substr(start)));
    }
    if (end == line.size() || cells.size() > kMostTableColumns) return;
    line.remove_prefix(end + 1);
  }
}

bool is_blank_or_comment(std::string_view line) {
  return line.starts_with("##") || line.find_first_not_of(" \t,;\"\x1a") == kNowhere;
}

std::string_view column_name(std::string_view cell) {
  return trim(cell.substr(cell.starts_with('#') ? 1 : 0));
}

// The first lines of a file, split by one separator.
struct Trial {
  struct Line {
    size_t index;  // among all the lines, blank ones included
    std::vector<std::string> cells;
    size_t filled;
  };

  char separator;
  std::vector<Line> lines;
  size_t width = 0;  // the commonest, and the greater of equals
  size_t agreeing = 0;

  Trial(std::string_view text, char separator_tried) : separator(separator_tried) {
    std::string unquoted;
    std::vector<std::string_view> cells;
    std::map<size_t, size_t> widths;
    for (size_t index = 0; !text.empty() && lines.size() < kLinesExamined; ++index) {
      const std::string_view line = take_line(text);
      if (is_blank_or_comment(line)) continue;
      split_all(line, separator, unquoted, cells);
      const size_t filled = cells.size() - std::count(cells.begin(), cells.end(), "");
      lines.push_back({index, {cells.begin(), cells.end()}, filled});
      ++widths[cells.size()];
    }
    for (const auto& [candidate, count] : widths) {
      if (count >= agreeing) std::tie(width, agreeing) = std::pair(candidate, count);
    }
  }

  const Line* hinted_header(std::span<const std::string> hints) const {
    for (const Line& line : lines) {
      for (const std::string& cell : line.cells) {
        const auto same = [&](const std::string& hint) {
          return equals_ignoring_case(column_name(cell), hint);
        };
        if (line.filled > 1 && std::any_of(hints.begin(), hints.end(), same)) return &line;
      }
    }
    return nullptr;
  }

  // A title has few cells filled, though a spreadsheet pads it to the table's width. A header may lack the
  // name of a first column of row names.
  const Line& first_full_line() const {
    const auto full = std::find_if(lines.begin(), lines.end(), [&](const Line& line) {
      return line.cells.size() + 1 >= width && (line.filled > 1 || width == 1 || line.cells[0].empty());
    });
    return full == lines.end() ? lines.front() : *full;
  }
};

Trial best_trial(std::string_view text, std::span<const std::string> hints) {
  std::optional<Trial> best;
  const auto merit = [&](const Trial& trial) {
    const Trial::Line* hinted = trial.hinted_header(hints);
    const std::vector<std::string>& top = (hinted != nullptr ? *hinted : trial.first_full_line()).cells;
    // Spaces after commas are padding.
    const bool padding = trial.separator == ' ' && (top[0].ends_with(',') || top[0].ends_with(';'));
    const bool splits = trial.width > 1 && 2 * trial.agreeing > trial.lines.size() && !padding;
    const bool header_fits = splits && top.size() == trial.width;
    return std::tuple(hinted != nullptr && (trial.separator != ' ' || header_fits), splits,
                      splits && trial.separator == '\t', header_fits, splits ? trial.agreeing : 0);
  };
  for (const char separator : {'\t', ';', ',', ' '}) {
    Trial trial(text, separator);
    if (!best || merit(trial) > merit(*best)) best = std::move(trial);
    if (const auto found = merit(*best); std::get<2>(found) && (hints.empty() || std::get<0>(found))) break;
  }
  return std::move(*best);
}

std::optional<double> parse_with_decimal_comma(std::string_view text) {
  std::string spelled(text);
  if (spelled.find('.') != kNowhere) return {};
  std::replace(spelled.begin(), spelled.end(), ',', '.');
  return parse_number(spelled);
}

// Only a number that cannot be thousands, such as 0,25, shows a decimal comma, and none may have a point.
bool shows_decimal_comma(const Trial& trial, size_t first_row) {
  bool shown = false;
  for (const Trial::Line& line : trial.lines) {
    if (line.index < first_row) continue;
    for (const std::string& cell : line.cells) {
      for (std::string_view entry : split(cell, ';')) {
        if (entry.find('.') != kNowhere && parse_number(entry)) return false;
        if (entry.starts_with('-')) entry.remove_prefix(1);
        const size_t comma = entry.find(',');
        if (comma == kNowhere || !parse_with_decimal_comma(entry)) continue;
        shown = shown || entry[0] == '0' || comma > 3 || entry.size() - comma != 4;
      }
    }
  }
  return shown;
}

void check_width(size_t cells, const TableLayout& layout, uint64_t line) {
  if (cells > kMostTableColumns) {
    reject("{}: has more than the limit of {} columns", layout.where(line), with_commas(kMostTableColumns));
  }
}

}  // namespace

bool is_missing(std::string_view cell) {
  if (cell.size() <= 1) return cell.empty() || cell[0] == '.' || cell[0] == '-';
  if (cell.size() > 4 || (cell[0] != '#' && (cell[0] | 0x20) != 'n')) return false;
  constexpr std::array kWords{"na", "n/a", "#n/a", "nan", "null"};
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](const char* word) { return equals_ignoring_case(cell, word); });
}

std::optional<size_t> TableLayout::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view wanted : names) {
    const auto exact = [&](const std::string& name) { return name == column_name(wanted); };
    const auto loose = [&](const std::string& name) {
      return equals_ignoring_case(name, column_name(wanted));
    };
    const auto count = std::count_if(header_.begin(), header_.end(), loose);
    if (count == 1) return std::find_if(header_.begin(), header_.end(), loose) - header_.begin();
    if (count == 0) continue;
    if (std::count_if(header_.begin(), header_.end(), exact) != 1) {
      reject("{}: {} columns are named {}. Rename all but one", file_, count, quote(wanted));
    }
    return std::find_if(header_.begin(), header_.end(), exact) - header_.begin();
  }
  return {};
}

size_t TableLayout::require(std::initializer_list<std::string_view> names) const {
  if (const auto column = find(names)) return *column;
  std::vector<std::string> quoted;
  for (const std::string_view name : names) quoted.push_back(quote(name));
  std::vector<std::string> present;
  for (size_t i = 0; i < std::min<size_t>(columns(), 8); ++i) present.push_back(quote(header_[i]));
  reject("{}: has no column named {}. Its header starts {}.{}", file_, join(quoted, " or "),
         join(present, ", "), suggestion(*names.begin(), header_));
}

std::optional<double> TableLayout::number(std::string_view text) const {
  return decimal_comma_ ? parse_with_decimal_comma(text) : parse_number(text);
}

std::string TableLayout::where(uint64_t line) const {
  return fmt::format("{}, line {}", file_, line);
}

void TableLayout::reject_cell(uint64_t line, size_t column, std::string_view cell,
                              std::string_view expected) const {
  const bool about_marks = cell.find(decimal_comma_ ? '.' : ',') != kNowhere &&
                           cell.find_first_not_of("0123456789+-.,eE") == kNowhere;
  reject("{}: {} is {}, which is not {}{}", where(line), header_[column], quote(cell), expected,
         about_marks ? ". Write numbers with a decimal point and no thousands separator" : "");
}

RowSplitter::RowSplitter(const TableLayout& layout, std::vector<uint32_t> columns)
    : layout_(&layout), columns_(std::move(columns)), cells_(columns_.size()) {}

std::span<const std::string_view> RowSplitter::split(std::string_view line, uint64_t line_number) {
  if (is_blank_or_comment(line)) return {};
  const TableLayout& layout = *layout_;
  if (layout.separator_ != ' ' && line.find('"') == kNowhere &&
      pick_fields(line, layout.separator_, columns_, cells_) == layout.columns()) {
    for (std::string_view& cell : cells_) cell = trim(cell);
  } else {
    split_all(line, layout.separator_, unquoted_, all_cells_);
    check_width(all_cells_.size(), layout, line_number);
    while (all_cells_.size() > layout.columns() && all_cells_.back().empty()) all_cells_.pop_back();
    if (all_cells_.size() != layout.columns()) {
      if (line.starts_with('#')) return {};
      if (std::ranges::count(line, '"') % 2 != 0) {
        reject("{}: a quote is not closed by the end of the line. Remove line breaks from inside cells",
               layout.where(line_number));
      }
      reject("{}: has {} cell{}, where the table has {} columns. The row starts {}",
             layout.where(line_number), all_cells_.size(), all_cells_.size() == 1 ? "" : "s",
             layout.columns(), quote(line));
    }
    for (size_t i = 0; i < columns_.size(); ++i) cells_[i] = all_cells_[columns_[i]];
  }
  // Files that were joined with cat repeat their header.
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (column_name(cells_[i]) != layout.header_[columns_[i]]) return cells_;
  }
  return {};
}

TableReader::TableReader(const Path& path, const TableOptions& options)
    : TableReader(LineReader(path), options) {}

TableReader::TableReader(LineReader lines, const TableOptions& options) : lines_(std::move(lines)) {
  for (std::string_view top = lines_.peek(); !top.empty() && is_blank_or_comment(take_line(top));
       top = lines_.peek()) {
    lines_.next();
  }
  if (lines_.peek().empty()) reject("{}: is empty", lines_.name());

  const Trial trial = best_trial(lines_.peek(), options.header_hints);
  const Trial::Line* hinted = trial.hinted_header(options.header_hints);
  const Trial::Line& top = hinted != nullptr ? *hinted : trial.first_full_line();
  const size_t first_row = top.index + (options.has_header ? 1 : 0);
  layout_.file_ = lines_.name();
  layout_.separator_ = trial.separator;
  check_width(std::max(top.cells.size(), trial.width), layout_, lines_.line_number() + top.index + 1);
  layout_.decimal_comma_ = shows_decimal_comma(trial, first_row);
  if (options.has_header) {
    // R writes no name above its row names.
    const auto names_its_row = [&](const Trial::Line& line) {
      return line.index <= top.index ||
             (line.cells.size() == top.cells.size() + 1 && !line.cells.back().empty());
    };
    if (trial.lines.back().index > top.index &&
        std::all_of(trial.lines.begin(), trial.lines.end(), names_its_row)) {
      layout_.header_.emplace_back();
    }
    for (const std::string& cell : top.cells) layout_.header_.emplace_back(column_name(cell));
    while (layout_.columns() > trial.width && layout_.header_.back().empty()) layout_.header_.pop_back();
  } else {
    for (size_t i = 1; i <= trial.width; ++i) layout_.header_.push_back(fmt::format("column {}", i));
  }
  // Without a header nothing tells a title from a short first row, so only a line of one cell is passed over.
  const size_t skipped = options.has_header || trial.lines.front().filled == 1 ? first_row : 0;
  for (size_t i = 0; i < skipped; ++i) lines_.next();

  std::vector<uint32_t> all(layout_.columns());
  std::iota(all.begin(), all.end(), 0U);
  splitter_.emplace(layout_, std::move(all));
}

bool TableReader::next() {
  while (const auto line = lines_.next()) {
    cells_ = splitter_->split(*line, lines_.line_number());
    if (!cells_.empty()) return true;
  }
  return false;
}

std::optional<double> TableReader::number(size_t column) const {
  if (is_missing(cells_[column])) return {};
  const auto value = layout_.number(cells_[column]);
  if (!value) reject_cell(column, "a number");
  return value;
}

void TableReader::reject_cell(size_t column, std::string_view expected) const {
  layout_.reject_cell(lines_.line_number(), column, cells_[column], expected);
}

}  // namespace metarnn
