// One self-contained HTML page: no scripts, and nothing to fetch. Every string given to it is plain text, and
// is escaped on the way out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/tally.h"
#include "eval/plot.h"

namespace metarnn {

struct ReportTable {
  std::string title;
  std::string caption;
  std::vector<std::string> header;  // may be empty
  std::vector<std::vector<std::string>> rows;
  size_t text_columns = 1;  // how many, from the left, are text; the rest are numbers and align right
};

// A number that the reader should see first.
struct Headline {
  std::string label;
  std::string value;
  std::string detail;
};

// Content appears in the order in which it is added. Plots that follow each other stand two to a row.
class Report {
 public:
  explicit Report(std::string title, std::string subtitle = "");

  // Starts a section, which gets a link at the top of the page.
  void section(std::string_view title);
  void paragraph(std::string_view text);
  void warning(std::string_view text);
  // Keeps line breaks, as for a command or a config.
  void preformatted(std::string_view text);
  void headlines(const std::vector<Headline>& headlines);
  void add(const ReportTable& table);
  void add(std::string_view title, const Tally& counts);
  void add(const Plot& plot);
  void add(const BarChart& chart);

  std::string html() const;

 private:
  std::string title_;
  std::string subtitle_;
  std::vector<std::string> sections_;
  std::string body_;
};

// The table in aligned columns, for a terminal.
std::string table_text(const ReportTable& table);

// For cells. Each gives a dash for NaN.
std::string decimal_text(double value, int decimals = 3);
// "0.032", "1.4e-09"
std::string p_value_text(double p);

}  // namespace metarnn
