// What a calibration found, and how far it can be trusted. Plain values, for any thread.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/site/site.h"

namespace voxwatch::calibration {

enum class Verdict : std::uint8_t {
  kGood,
  kWeak,
  kNoMotion,
  kNoSharedView,
  kMirrored,
  kUnsteadyClock,
  kPoorFit,
  kTooFewPoints
};

inline constexpr std::array kVerdictWords{"good",     "weak",           "no_motion", "no_shared_view",
                                          "mirrored", "unsteady_clock", "poor_fit",  "too_few_points"};

struct CameraReport {
  std::string name;
  Verdict verdict = Verdict::kNoSharedView;
  std::string reason;
  int observations = 0;
  std::optional<double> held_out_median_px, held_out_p95_px;
  std::optional<double> aim_uncertainty_deg;
  std::optional<double> focal_px;
  std::optional<CameraClock> clock;

  bool solved() const { return verdict == Verdict::kGood || verdict == Verdict::kWeak; }
};

struct ScaleReport {
  std::string fixed_by = "nothing";
  std::optional<double> residual_m;
  std::string note;
};

struct Overlap {
  std::string first, second;
  double seconds = 0;
};

struct LandmarkResidual {
  std::string name, camera;
  Vec2 pixel;
  std::optional<double> residual_px;
};

struct PositionResidual {
  std::string camera;
  double residual_m = 0;
};

struct Report {
  std::string method;
  std::optional<Site> site;  // never one that diverged
  std::string failure;       // why there is none
  std::optional<ScaleReport> scale;
  std::vector<CameraReport> cameras;
  std::vector<Overlap> overlaps;
  std::vector<LandmarkResidual> landmarks;
  std::vector<PositionResidual> positions;
  std::vector<std::string> warnings;
};

// Told of each stage, with the share that is done. It may throw, to stop the work.
using Progress = std::function<void(double share, const std::string& stage)>;

}  // namespace voxwatch::calibration
