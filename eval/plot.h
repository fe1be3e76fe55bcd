// Plots as inline SVG, for Report. Every string here is plain text, and is escaped on the way out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/axis.h"

namespace metarnn {

struct Point {
  double x;
  double y;
};

enum class Mark : uint8_t {
  line,
  line_with_points,
  points,
  // The filled outline of bins: each point is a bin's left edge and height, and the last closes the last bin.
  histogram,
  // A grey area, such as a confidence band: the points go once around it.
  band,
  // A grey dashed line, such as a diagonal or a threshold.
  guide
};

struct Series {
  std::string name;  // for the legend; empty to stay out of it
  // A point that is not finite, or that the axes cannot show, is left out. Points that land on one pixel are
  // drawn once, so millions are fine.
  std::vector<Point> points;
  Mark mark = Mark::line;
  // In the palette, which starts blue, red, green. By default series take its colours in turn.
  std::optional<size_t> color;
};

// Text beside a point, such as the name of a gene.
struct PointLabel {
  Point at;
  std::string text;
};

struct Plot {
  std::string title;
  std::string caption;
  Axis x;
  Axis y;
  std::vector<Series> series;  // later ones are drawn on top
  std::vector<PointLabel> labels;
  bool wide = false;  // the page's whole width, rather than half
};

// The share of `values` in each of `bins` equal bins of [low, high].
Series histogram(std::string name, std::span<const double> values, double low, double high, size_t bins);

struct Bar {
  std::string name;
  double value;
  size_t color = 0;
};

// Horizontal bars from zero, the first at the top.
struct BarChart {
  std::string title;
  std::string caption;
  std::string value_label;
  std::vector<Bar> bars;
};

// Each is a <figure>.
std::string figure_html(const Plot& plot);
std::string figure_html(const BarChart& chart);

}  // namespace metarnn
