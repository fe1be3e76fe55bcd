#include "eval/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "eval/html.h"

namespace metarnn {
namespace {

// After Okabe and Ito, whose colours stay apart under the common kinds of colour blindness.
constexpr std::array<std::string_view, 8> kPalette{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                   "#e69f00", "#56b4e9", "#6b4fa0", "#555555"};
constexpr std::string_view kGrey = "#8a929b";
constexpr double kHalfWidth = 520;
constexpr double kFullWidth = 1064;
constexpr double kCharacterWidth = 6.8;  // about, at the 12-pixel size of tick labels
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The rectangle inside the axes, in pixels.
struct Frame {
  double left;
  double right;
  double top;
  double bottom;
};

struct Extent {
  double least = kInfinity;
  double most = -kInfinity;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

bool is_drawable(const Plot& plot, Point point) {
  return std::isfinite(point.x) && std::isfinite(point.y) && (!plot.x.logarithmic || point.x > 0) &&
         (!plot.y.logarithmic || point.y > 0);
}

std::string text_svg(double x, double y, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style, escape_html(text));
}

std::string x_axis_svg(const AxisScale& x, const Frame& frame, std::string_view label, bool grid) {
  std::string svg;
  double free_from = -kInfinity;
  for (const Tick& tick : x.ticks()) {
    const double at = x.pixel(tick.at);
    if (grid) svg += fmt::format(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", at, frame.top, frame.bottom);
    const double half = kCharacterWidth * static_cast<double>(tick.text.size()) / 2;
    if (at - half < free_from) continue;
    free_from = at + half + 2;
    svg += text_svg(at, frame.bottom + 17, "middle", tick.text);
  }
  svg += fmt::format(R"(<path class="axis" d="M{} {}H{}"/>)", frame.left, frame.bottom, frame.right);
  return svg + text_svg((frame.left + frame.right) / 2, frame.bottom + 38, "middle name", label);
}

std::string y_axis_svg(const AxisScale& y, const Frame& frame, std::string_view label) {
  std::string svg;
  for (const Tick& tick : y.ticks()) {
    const double at = y.pixel(tick.at);
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", frame.left, at, frame.right);
    svg += text_svg(frame.left - 7, at + 4, "end", tick.text);
  }
  svg += fmt::format(R"(<path class="axis" d="M{} {}V{}"/>)", frame.left, frame.top, frame.bottom);
  return svg + "<g transform=\"rotate(-90)\">" +
         text_svg(-(frame.top + frame.bottom) / 2, 14, "middle name", label) + "</g>";
}

std::string line_path(std::span<const Point> pixels) {
  std::string path;
  Point last{kInfinity, kInfinity};
  for (const Point& point : pixels) {
    if (std::hypot(point.x - last.x, point.y - last.y) < 0.7 && &point != &pixels.back()) continue;
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
    last = point;
  }
  return path;
}

// Strokes of no length with round ends, which take a fraction of the bytes of circles.
std::string dots_svg(std::span<const Point> pixels, std::string_view color, const Frame& frame) {
  const auto columns = static_cast<size_t>(frame.right) + 1;
  std::vector<bool> drawn(columns * (static_cast<size_t>(frame.bottom) + 1));
  std::string path;
  for (const Point& point : pixels) {
    const size_t cell = static_cast<size_t>(point.y) * columns + static_cast<size_t>(point.x);
    if (!drawn[cell]) path += fmt::format("M{:.1f} {:.1f}h0", point.x, point.y);
    drawn[cell] = true;
  }
  return fmt::format(R"(<path class="dots" stroke="{}" stroke-width="{}" d="{}"/>)", color,
                     pixels.size() > 200 ? 4 : 7, path);
}

std::string series_svg(Mark mark, std::span<const Point> pixels, std::string_view color, const Frame& frame) {
  if (pixels.empty()) return "";
  if (mark == Mark::points) return dots_svg(pixels, color, frame);
  if (mark == Mark::band) return fmt::format(R"(<path class="band" d="{}Z"/>)", line_path(pixels));
  if (mark == Mark::histogram) {
    std::string path = fmt::format("M{:.1f} {}", pixels[0].x, frame.bottom);
    for (size_t i = 1; i < pixels.size(); ++i)
      path += fmt::format("V{:.1f}H{:.1f}", pixels[i - 1].y, pixels[i].x);
    return fmt::format(R"(<path class="bins" stroke="{0}" fill="{0}" d="{1}V{2}"/>)", color, path,
                       frame.bottom);
  }
  const bool dotted = mark == Mark::line_with_points || pixels.size() == 1;
  return fmt::format(R"(<path class="{}" stroke="{}" d="{}"/>{})", mark == Mark::guide ? "guide" : "line",
                     color, line_path(pixels), dotted ? dots_svg(pixels, color, frame) : "");
}

// Earlier labels win where two would overlap.
std::string labels_svg(const Plot& plot, const AxisScale& x, const AxisScale& y, const Frame& frame) {
  std::string svg;
  std::vector<Frame> taken;
  for (const PointLabel& label : plot.labels) {
    if (!is_drawable(plot, label.at) || !x.shows(label.at.x) || !y.shows(label.at.y)) continue;
    const double width = kCharacterWidth * static_cast<double>(label.text.size());
    const double at = x.pixel(label.at.x);
    const double left = at + 7 + width <= frame.right ? at + 7 : at - 7 - width;
    const double middle = y.pixel(label.at.y) - 6;
    const Frame box{left, left + width, middle - 6, middle + 6};
    const auto overlaps = [&](const Frame& other) {
      return box.left < other.right && other.left < box.right && box.top < other.bottom &&
             other.top < box.bottom;
    };
    if (std::any_of(taken.begin(), taken.end(), overlaps)) continue;
    taken.push_back(box);
    svg += left > at ? text_svg(box.left, middle + 4, "name", label.text)
                     : text_svg(box.right, middle + 4, "end name", label.text);
  }
  return svg;
}

std::string figure(std::string_view title, std::string_view caption, double width, double height,
                   std::string_view svg, std::string_view legend) {
  return fmt::format(
      "<figure{0}><h3>{1}</h3><svg role=\"img\" aria-label=\"{1}\" viewBox=\"0 0 {2} {3}\">{4}</svg>"
      "<div class=\"legend\">{5}</div><figcaption>{6}</figcaption></figure>\n",
      width == kFullWidth ? " class=\"wide\"" : "", escape_html(title), width, height, svg, legend,
      escape_html(caption));
}

}  // namespace

Series histogram(std::string name, std::span<const double> values, double low, double high, size_t bins) {
  Series series{std::move(name), {}, Mark::histogram};
  const auto count = static_cast<double>(bins);
  for (size_t bin = 0; bin <= bins; ++bin) {
    series.points.push_back({std::lerp(low, high, static_cast<double>(bin) / count), 0});
  }
  for (const double value : values) {
    if (!(low <= value && value <= high && low < high)) continue;
    const size_t bin = std::min(bins - 1, static_cast<size_t>((value - low) / (high - low) * count));
    series.points[bin].y += 1 / static_cast<double>(values.size());
  }
  return series;
}

std::string figure_html(const Plot& plot) {
  Extent across;
  Extent up;
  for (const Series& series : plot.series) {
    for (const Point& point : series.points) {
      if (!is_drawable(plot, point)) continue;
      across.include(point.x);
      up.include(point.y);
    }
  }
  const double width = plot.wide ? kFullWidth : kHalfWidth;
  const Frame frame{66, width - 20, 16, 326};
  const AxisScale x(plot.x, across.least, across.most, frame.left, frame.right);
  const AxisScale y(plot.y, up.least, up.most, frame.bottom, frame.top);
  std::string svg =
      x_axis_svg(x, frame, plot.x.label, plot.x.ticks.empty()) + y_axis_svg(y, frame, plot.y.label);
  std::string legend;
  size_t next_color = 0;
  for (const Series& series : plot.series) {
    const bool grey = (series.mark == Mark::guide || series.mark == Mark::band) && !series.color;
    const std::string_view color =
        grey ? kGrey : kPalette[series.color.value_or(next_color++) % kPalette.size()];
    std::vector<Point> pixels;
    for (const Point& point : series.points) {
      if (!is_drawable(plot, point)) continue;
      if (series.mark == Mark::points && !(x.shows(point.x) && y.shows(point.y))) continue;
      pixels.push_back({x.pixel(point.x), y.pixel(point.y)});
    }
    svg += series_svg(series.mark, pixels, color, frame);
    if (series.name.empty()) continue;
    constexpr std::array<std::string_view, 6> kKeys{"line", "line", "dot",
                                                    "area", "area", "dashes"};  // by Mark
    legend += fmt::format(R"(<span><i class="{}" style="color:{}"></i>{}</span>)",
                          kKeys[static_cast<size_t>(series.mark)], color, escape_html(series.name));
  }
  svg += labels_svg(plot, x, y, frame);
  return figure(plot.title, plot.caption, width, frame.bottom + 46, svg, legend);
}

std::string figure_html(const BarChart& chart) {
  constexpr double kRowHeight = 19;
  Extent values{0, 0};
  size_t longest_name = 0;
  for (const Bar& bar : chart.bars) {
    if (std::isfinite(bar.value)) values.include(bar.value);
    longest_name = std::max(longest_name, bar.name.size());
  }
  const Frame frame{std::min(kHalfWidth / 2, 24 + kCharacterWidth * static_cast<double>(longest_name)),
                    kHalfWidth - 20, 6, 10 + kRowHeight * static_cast<double>(chart.bars.size())};
  // A slightly negative bar should not cost a whole tick's width.
  const AxisScale x({.low = values.least * 1.05}, values.least, values.most, frame.left, frame.right);
  std::string svg = x_axis_svg(x, frame, chart.value_label, true);
  double top = frame.top + 4;
  for (const Bar& bar : chart.bars) {
    svg += text_svg(frame.left - 8, top + 11, "end name", bar.name);
    if (std::isfinite(bar.value)) {
      svg += fmt::format(
          R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="14" fill="{}"><title>{}: {:.4g}</title></rect>)",
          x.pixel(std::min(0.0, bar.value)), top, std::abs(x.pixel(bar.value) - x.pixel(0)),
          kPalette[bar.color % kPalette.size()], escape_html(bar.name), bar.value);
    }
    top += kRowHeight;
  }
  svg += fmt::format(R"(<path class="axis" d="M{:.1f} {}V{}"/>)", x.pixel(0), frame.top, frame.bottom);
  return figure(chart.title, chart.caption, kHalfWidth, frame.bottom + 46, svg, "");
}

}  // namespace metarnn
