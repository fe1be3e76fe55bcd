#include "eval/report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/random.h"
#include "eval/metrics.h"

namespace metarnn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> tick_texts(const Axis& axis, double least, double most) {
  const AxisScale scale(axis, least, most, 0, 400);
  std::vector<std::string> texts;
  for (const Tick& tick : scale.ticks()) texts.push_back(tick.text);
  return texts;
}

TEST(Report, KeepsEveryTextAsText) {
  const std::string text = "<em class=\"x\">R&D's";
  Report report(text, text);
  report.section(text);
  report.paragraph(text);
  report.warning(text);
  report.preformatted(text);
  report.headlines({{text, text, text}});
  report.add(ReportTable{text, text, {text}, {{text}}});
  const Axis axis{.label = text, .ticks = {{0.5, text}}};
  report.add(Plot{text, text, axis, axis, {{text, {{0, 0}, {1, 1}}}}, {{{0.5, 0.5}, text}}});
  report.add(BarChart{text, text, text, {{text, 1}}});
  const std::string html = report.html();
  EXPECT_THAT(html, HasSubstr("&#60;em class=&#34;x&#34;&#62;R&#38;D&#39;s"));
  EXPECT_THAT(html, Not(HasSubstr("<em")));
  EXPECT_THAT(html, Not(HasSubstr("\"x\"")));
  EXPECT_THAT(html, Not(HasSubstr("R&D")));
}

TEST(Axis, TicksAreRoundNumbersThatHoldTheData) {
  EXPECT_THAT(tick_texts({}, 0.03, 0.97), ElementsAre("0.0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(tick_texts({}, -7, 12), ElementsAre("-10", "-5", "0", "5", "10", "15"));
  EXPECT_THAT(tick_texts({.whole_numbers = true}, 1, 3), ElementsAre("1", "2", "3"));
  EXPECT_THAT(tick_texts({.logarithmic = true}, 2e-5, 8e-3), ElementsAre("1e-05", "0.0001", "0.001", "0.01"));
}

TEST(Plot, DrawsNoUndefinedCoordinateWhateverTheData) {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<std::vector<Point>> cases{
      {}, {{0, 0}}, {{2, 5}, {2, 5}}, {{kUndefined, 1}, {1, infinity}}, {{-1, -1}, {3, 1e300}}};
  for (const std::vector<Point>& points : cases) {
    for (const bool logarithmic : {false, true}) {
      const Axis axis{.logarithmic = logarithmic};
      const std::string html = figure_html(Plot{
          "", "", axis, axis, {{"", points}, {"", points, Mark::points}, {"", points, Mark::histogram}}});
      EXPECT_THAT(html, Not(HasSubstr("nan")));
      EXPECT_THAT(html, Not(HasSubstr("inf")));
    }
  }
  EXPECT_THAT(figure_html(BarChart{"", "", "", {{"a", 0}, {"b", kUndefined}}}), Not(HasSubstr("nan")));
}

TEST(Plot, StaysSmallWithManyPointsAndKeepsTheOutlier) {
  Random random(1);
  Series series{"", {{0.5, 1}}, Mark::points};
  for (int i = 0; i < 200'000; ++i) series.points.push_back({random.uniform(), random.uniform() / 100});
  const std::string html = figure_html(Plot{"", "", {"", 0, 1}, {"", 0, 1}, {series}});
  EXPECT_LT(html.size(), 50'000);
  EXPECT_THAT(html, HasSubstr(" 16.0h0"));  // the top of the frame
}

TEST(Histogram, PutsTheHighestValueInTheLastBin) {
  const Series series = histogram("", std::vector<double>{0, 0.5, 0.7, 1}, 0, 1, 2);
  ASSERT_EQ(series.points.size(), 3);
  EXPECT_EQ(series.points[0].y, 0.25);
  EXPECT_EQ(series.points[1].y, 0.75);
}

}  // namespace
}  // namespace metarnn
