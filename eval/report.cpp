#include "eval/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "core/version.h"
#include "eval/html.h"

namespace metarnn {
namespace {

constexpr std::string_view kDash = "\u2013";

constexpr std::string_view kStyle = R"(
body { margin: 0; color: #1d2530; background: #fff; font: 15px/1.5 system-ui, sans-serif; }
header, main, footer { max-width: 1064px; margin: 0 auto; padding: 0 24px; overflow-wrap: anywhere; }
h1 { margin: 32px 0 2px; font-size: 28px; }
h2 { margin: 26px 0 0; padding-bottom: 4px; border-bottom: 1px solid #d5dae0; font-size: 20px; }
h3 { margin: 0 0 4px; font-size: 15px; }
header p, figcaption, footer, .headlines small { color: #566070; }
header p { margin: 0 0 12px; }
nav { display: flex; flex-wrap: wrap; gap: 2px 20px; }
a { color: #0068a3; text-decoration: none; }
main { display: grid; grid-template-columns: 1fr 1fr; gap: 16px 24px; margin-top: 8px; }
main > * { grid-column: 1 / -1; min-width: 0; margin: 0; }
main > figure:not(.wide) { grid-column: auto; }
@media (max-width: 760px) { main { grid-template-columns: 1fr; } }
footer { padding-top: 32px; padding-bottom: 32px; font-size: 13px; }
figure { break-inside: avoid; }
figcaption { margin-top: 4px; font-size: 13px; }
pre { padding: 10px 14px; background: #f4f6f8; font-size: 13px; white-space: pre-wrap; }
.warning { padding: 10px 14px; border-left: 4px solid #d55e00; background: #fdf2e9; }
.headlines { display: flex; flex-wrap: wrap; gap: 12px; }
.headlines div { flex: 1 1 auto; padding: 12px 16px; border-radius: 6px; background: #f4f6f8; }
.headlines b { display: block; font-size: 26px; line-height: 1.3; }
.rows { overflow-x: auto; }
table { min-width: 49%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
table.broad { width: 100%; }
th, td { padding: 4px 10px; border-bottom: 1px solid #e6e9ed; text-align: right; vertical-align: top; }
th { border-color: #8a929b; vertical-align: bottom; overflow-wrap: normal; }
td { white-space: nowrap; }
th.text, td.text { text-align: left; white-space: normal; overflow-wrap: break-word; }
tbody tr:hover { background: #f4f6f8; }
svg { display: block; width: 100%; }
svg text { fill: #566070; font-size: 12px; }
svg .name { fill: #1d2530; stroke: #fff; stroke-width: 3; paint-order: stroke; }
svg .middle { text-anchor: middle; }
svg .end { text-anchor: end; }
svg .grid { stroke: #e9ecef; }
svg .axis { stroke: #8a929b; }
svg .line { fill: none; stroke-width: 2; stroke-linejoin: round; }
svg .guide { fill: none; stroke-width: 1.2; stroke-dasharray: 5 4; }
svg .dots { stroke-linecap: round; }
svg .bins { fill-opacity: 0.35; stroke-width: 1.2; }
svg .band { fill: #8a929b; fill-opacity: 0.25; }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 16px; font-size: 13px; }
.legend i { display: inline-block; width: 18px; margin-right: 6px; vertical-align: middle; }
.legend .line { border-top: 3px solid; }
.legend .dashes { border-top: 2px dashed; }
.legend .dot { width: 0; border: 4px solid; border-radius: 50%; }
.legend .area { width: 0; border: 6px solid; opacity: 0.6; }
)";

std::string row_html(std::string_view element, const std::vector<std::string>& cells, size_t text_columns) {
  std::string html = "<tr>";
  for (size_t i = 0; i < cells.size(); ++i) {
    html += fmt::format("<{0}{1}>{2}</{0}>", element, i < text_columns ? " class=\"text\"" : "",
                        escape_html(cells[i]));
  }
  return html + "</tr>\n";
}

}  // namespace

Report::Report(std::string title, std::string subtitle)
    : title_(std::move(title)), subtitle_(std::move(subtitle)) {}

void Report::section(std::string_view title) {
  sections_.emplace_back(title);
  body_ += fmt::format("<h2 id=\"section-{}\">{}</h2>\n", sections_.size(), escape_html(title));
}

void Report::paragraph(std::string_view text) {
  body_ += fmt::format("<p>{}</p>\n", escape_html(text));
}

void Report::warning(std::string_view text) {
  body_ += fmt::format("<p class=\"warning\">{}</p>\n", escape_html(text));
}

void Report::preformatted(std::string_view text) {
  body_ += fmt::format("<pre>{}</pre>\n", escape_html(text));
}

void Report::headlines(const std::vector<Headline>& headlines) {
  body_ += "<div class=\"headlines\">";
  for (const Headline& headline : headlines) {
    body_ += fmt::format("<div>{}<b>{}</b><small>{}</small></div>", escape_html(headline.label),
                         escape_html(headline.value), escape_html(headline.detail));
  }
  body_ += "</div>\n";
}

void Report::add(const ReportTable& table) {
  body_ += "<figure class=\"wide\">";
  if (!table.title.empty()) body_ += fmt::format("<h3>{}</h3>", escape_html(table.title));
  const bool broad = table.header.size() > 5;
  body_ += fmt::format("<div class=\"rows\"><table{}>", broad ? " class=\"broad\"" : "");
  if (!table.header.empty())
    body_ += "<thead>" + row_html("th", table.header, table.text_columns) + "</thead>";
  body_ += "<tbody>";
  for (const std::vector<std::string>& row : table.rows) body_ += row_html("td", row, table.text_columns);
  body_ +=
      fmt::format("</tbody></table></div><figcaption>{}</figcaption></figure>\n", escape_html(table.caption));
}

void Report::add(std::string_view title, const Tally& counts) {
  ReportTable table{std::string(title)};
  for (const auto& [reason, count] : counts.entries()) table.rows.push_back({reason, with_commas(count)});
  add(table);
}

void Report::add(const Plot& plot) {
  body_ += figure_html(plot);
}

void Report::add(const BarChart& chart) {
  body_ += figure_html(chart);
}

std::string Report::html() const {
  std::string links;
  for (size_t i = 0; sections_.size() > 1 && i < sections_.size(); ++i) {
    links += fmt::format("<a href=\"#section-{}\">{}</a>", i + 1, escape_html(sections_[i]));
  }
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><h1>{0}</h1><p>{2}</p><nav>{3}</nav></header>
<main>
{4}</main>
<footer>metarnn {5}</footer>
</body>
</html>
)",
                     escape_html(title_), kStyle, escape_html(subtitle_), links, body_, program_version());
}

std::string table_text(const ReportTable& table) {
  std::vector<std::vector<std::string>> rows = table.rows;
  if (!table.header.empty()) rows.insert(rows.begin(), table.header);
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = table.title.empty() ? "" : table.title + '\n';
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += i < table.text_columns ? fmt::format("  {:<{}}", row[i], widths[i])
                                     : fmt::format("  {:>{}}", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string decimal_text(double value, int decimals) {
  return std::isnan(value) ? std::string(kDash) : fmt::format("{:.{}f}", value, decimals);
}

std::string p_value_text(double p) {
  if (std::isnan(p)) return std::string(kDash);
  if (p < 1e-300) return "< 1e-300";
  return p < 0.001 ? fmt::format("{:.1e}", p) : fmt::format("{:#.2g}", p);
}

}  // namespace metarnn
