#include "ui/guide/calibration_report.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace voxwatch::ui {
namespace {

std::optional<double> figure_in(const QJsonValue& value) {
  return value.isDouble() ? std::optional(value.toDouble()) : std::nullopt;
}

}  // namespace

QStringList CalibrationReport::remarks() const {
  QStringList lines;
  if (!failure.isEmpty()) lines.append("Not calibrated: " + failure + ".");
  for (const CameraVerdict& verdict : cameras) {
    if (!verdict.reason.isEmpty()) lines.append(verdict.camera + ": " + verdict.reason + ".");
  }
  return lines + warnings;
}

std::optional<CalibrationReport> parse_report(const QByteArray& json) {
  const QJsonDocument root = QJsonDocument::fromJson(json);
  if (!root["method"].isString()) return std::nullopt;
  CalibrationReport report;
  report.method = root["method"].toString();
  report.failure = root["failure"].toString();
  report.scale_note = root["scale"]["note"].toString().replace(
      QRegularExpression("give --[^.]*"), "go back and choose where the scale comes from");
  report.scale_is_arbitrary = root["scale"]["fixed_by"] == "nothing";
  const auto each = [&](const char* key, const auto& take) {
    for (const auto& item : root[key].toArray()) take(item);
  };
  each("cameras", [&](const QJsonValue& camera) {
    report.cameras.push_back({camera["name"].toString(), camera["verdict"].toString().replace('_', ' '),
                              camera["reason"].toString(), camera["solved"].toBool(),
                              figure_in(camera["held_out_median_px"]), figure_in(camera["held_out_p95_px"]),
                              figure_in(camera["aim_uncertainty_deg"])});
  });
  each("overlaps", [&](const QJsonValue& pair) {
    report.overlaps.push_back(
        {pair["cameras"][0].toString(), pair["cameras"][1].toString(), pair["seconds"].toDouble()});
  });
  each("landmarks", [&](const QJsonValue& mark) {
    report.landmark_residuals_px.push_back(figure_in(mark["residual_px"]));
  });
  each("warnings", [&](const QJsonValue& warning) { report.warnings.append(warning.toString()); });
  return report;
}

}  // namespace voxwatch::ui
