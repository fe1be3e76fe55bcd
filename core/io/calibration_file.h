// Calibration files: YAML, small enough to read and to cite. docs/calibration.md gives the keys.
#pragma once

#include <string>

#include "core/io/file_format.h"
#include "core/model/calibration.h"

namespace metarnn {

inline constexpr FileFormat kCalibrationFormat{"calibration", 1};

std::string calibration_yaml(const Calibration& calibration, const Provenance& provenance);
// Refuses thresholds that are out of order or overlap. Check the result with Calibration::require_match.
Calibration read_calibration(const Path& path);

}  // namespace metarnn
