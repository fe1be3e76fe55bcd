// Deciding, from what its source says of a variant, whether it is a usable label.
#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/tally.h"

namespace metarnn {

// Asking for stars or dates that a file does not have is an error.
struct ReviewFilter {
  std::optional<int> min_stars;  // by default 1, where the file has them
  // The first and last days of a classification's last evaluation, as 2021-06-30; empty for no bound.
  std::string since;
  std::string until;
};

// One record's fields. A field that the source lacks is nothing, and one that the record lacks is empty.
struct Review {
  std::string_view classification;
  std::optional<std::string_view> status;  // ClinVar's words, or the number of stars
  std::optional<std::string_view> date;
};

class Reviewer {
 public:
  explicit Reviewer(const ReviewFilter& filter);

  // Whether the variant is pathogenic, or nothing with the reason counted. The caller adds the file and line
  // to any InputError.
  std::optional<bool> judge(const Review& review, Tally& counts);

 private:
  bool has_enough_stars(std::optional<std::string_view> status, Tally& counts);
  bool is_in_time(std::optional<std::string_view> date, Tally& counts) const;
  void count_unknown(std::string_view what, std::string_view text, Tally& counts);

  std::optional<int> min_stars_;
  std::optional<std::chrono::year_month_day> since_;
  std::optional<std::chrono::year_month_day> until_;
  std::set<std::string> unknown_named_;
};

}  // namespace metarnn
