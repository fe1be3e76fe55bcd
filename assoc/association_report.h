// QQ and Manhattan plots of association results, with the inflation factor and the strongest results.
#pragma once

#include <span>
#include <string>

#include "core/io/association_table.h"
#include "core/io/group_file.h"

namespace metarnn::assoc {

// The genomic inflation factor: the median p-value's chi-square over that expected. NaNs are left out.
double inflation_factor(std::span<const double> p_values);

// `groups` place each set at its first variant; without them, sets are drawn in the table's order.
std::string association_report(AssociationTable table, std::span<const GroupRow> groups,
                               const std::string& subtitle);

}  // namespace metarnn::assoc
