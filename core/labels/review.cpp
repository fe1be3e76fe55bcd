#include "core/labels/review.h"

#include "core/error.h"
#include "core/labels/classification.h"
#include "core/text.h"

namespace metarnn {
namespace {

constexpr int kDefaultStars = 1;
constexpr int kMostStars = 4;
// So that the wrong column, with a new word on every row, still gives a short summary.
constexpr size_t kMostUnknownNamed = 8;

std::optional<std::chrono::year_month_day> bound(std::string_view flag, const std::string& text) {
  if (text.empty()) return {};
  const auto date = parse_date(text);
  if (!date) reject("{} is {}, but must be a day such as 2021-06-30", flag, quote(text));
  return date;
}

}  // namespace

Reviewer::Reviewer(const ReviewFilter& filter)
    : min_stars_(filter.min_stars),
      since_(bound("--since", filter.since)),
      until_(bound("--until", filter.until)) {
  if (since_ && until_ && *until_ < *since_) reject("--since must not be later than --until");
}

std::optional<bool> Reviewer::judge(const Review& review, Tally& counts) {
  const Classification classification = parse_classification(review.classification);
  switch (classification.significance) {
    case Significance::pathogenic:
    case Significance::benign:
      if (!has_enough_stars(review.status, counts) || !is_in_time(review.date, counts)) break;
      return classification.significance == Significance::pathogenic;
    case Significance::uncertain:
      counts.add("skipped: uncertain significance");
      break;
    case Significance::conflicting:
      counts.add("skipped: conflicting classifications");
      break;
    case Significance::other:
      counts.add("skipped: not classified as pathogenic or benign");
      break;
    case Significance::unknown_term:
      count_unknown("term", classification.unknown_term, counts);
      break;
  }
  return {};
}

bool Reviewer::has_enough_stars(std::optional<std::string_view> status, Tally& counts) {
  const int needed = min_stars_.value_or(status ? kDefaultStars : 0);
  if (needed == 0) return true;
  if (!status) reject("has no review status, which --min-stars needs. Leave that option out");
  const auto number = status->empty() ? 0 : parse_integer(*status);
  const auto stars = number && *number >= 0 && *number <= kMostStars
                         ? std::optional(static_cast<int>(*number))
                         : review_stars(*status);
  if (!stars) {
    count_unknown("review status", *status, counts);
  } else if (*stars < needed) {
    counts.add("skipped: too few review stars");
  }
  return stars && *stars >= needed;
}

bool Reviewer::is_in_time(std::optional<std::string_view> date, Tally& counts) const {
  if (!since_ && !until_) return true;
  if (!date) {
    reject(
        "has no date of evaluation, which --since and --until need. Use ClinVar's variant_summary, or "
        "--exclude an older release");
  }
  if (date->empty()) {
    counts.add("skipped: no date of evaluation");
    return false;
  }
  const auto day = parse_date(*date);
  if (!day) reject("the date {} is not written as 2017-12-15 or Dec 15, 2017", quote(*date));
  const bool in_time = *day >= since_.value_or(*day) && *day <= until_.value_or(*day);
  if (!in_time) counts.add("skipped: evaluated outside the dates");
  return in_time;
}

void Reviewer::count_unknown(std::string_view what, std::string_view text, Tally& counts) {
  const std::string reason = fmt::format("skipped: unknown {} {}", what, quote(text));
  if (unknown_named_.size() < kMostUnknownNamed) unknown_named_.insert(reason);
  counts.add(unknown_named_.contains(reason) ? reason : "skipped: further unknown terms");
}

}  // namespace metarnn
