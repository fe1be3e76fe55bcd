// ClinVar's vocabulary: germline classifications, review status and dates.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace metarnn {

enum class Significance : uint8_t {
  pathogenic,  // or likely so
  benign,      // or likely so
  uncertain,
  conflicting,
  other,  // no classification, or only terms such as "risk factor"
  unknown_term,
};

struct Classification {
  Significance significance = Significance::other;
  std::string unknown_term;  // the first, in lower case
};

// Takes terms joined by `/`, `|`, `,` or `;`, with spaces or underscores, in any letter case. Besides
// ClinVar's own there are P, LP and TP; B, LB and TN; and VUS.
Classification parse_classification(std::string_view text);

// 0 to 4, from ClinVar's review status.
std::optional<int> review_stars(std::string_view status);

// Takes `2017-12-15`, `2017/12/15` and ClinVar's `Dec 15, 2017`.
std::optional<std::chrono::year_month_day> parse_date(std::string_view text);

}  // namespace metarnn
