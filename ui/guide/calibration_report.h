// What `voxwatch calibrate --json` tells, as far as the guide shows it. Any thread.
#pragma once

#include <QStringList>
#include <optional>
#include <vector>

#include "core/site/site.h"

namespace voxwatch::ui {

struct CameraVerdict {
  QString camera;
  QString word, reason;  // such as "no shared view"
  bool solved = false;
  std::optional<double> median_px, p95_px, aim_deg;
};

struct CalibrationReport {
  struct Overlap {
    QString first, second;
    double seconds = 0;
  };

  QString method;
  std::optional<Site> site;
  QString failure;  // why there is none
  QString scale_note;
  bool scale_is_arbitrary = false;
  std::vector<CameraVerdict> cameras;
  std::vector<Overlap> overlaps;
  std::vector<std::optional<double>> landmark_residuals_px;  // in the order of their table
  QStringList warnings;

  // Why it failed, what is wrong with each camera, and the warnings: a line for each.
  QStringList remarks() const;
};

// All but the site. Nothing where the text is no report.
std::optional<CalibrationReport> parse_report(const QByteArray& json);

}  // namespace voxwatch::ui
