// A calibration's report, for people and for programs. docs/calibration.md describes both.
#pragma once

#include <string>

#include "core/calibration/report.h"

namespace voxwatch::cli {

std::string report_text(const calibration::Report& report);
std::string report_json(const calibration::Report& report);

// Comments for the head of the site file: what its scale means, and which cameras it lacks.
std::string site_comments(const calibration::Report& report);

}  // namespace voxwatch::cli
