// A ring of cameras round a flyer, with the detections that each would make. Seeded.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/calibration/self_calibration.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {

struct FieldCamera {
  Intrinsics lens;
  Pose pose;
  CameraClock clock;
  double fps = 30;
  bool mirrored = false;
  double blind_from_s = 0, blind_until_s = 0;  // in site time
  std::function<double(double)> slip_s;        // what its clock is out by, at a site time
};

struct Field {
  explicit Field(int count, int seed_of_all = 1);

  Vec3 flyer(int index, double time_s) const;
  std::vector<calibration::FramePoints> detections(int index) const;

  // With names "cam0" and so on, and neither poses nor clocks.
  Site site() const;
  calibration::Report calibrate(const calibration::Survey& survey = {},
                                const std::optional<Site>& given = {}) const;
  // Writes the site and its tables; gives the site's path.
  std::filesystem::path write(const ScratchFolder& folder) const;
  // Of all the cameras.
  calibration::Survey positions() const;

  int seed;
  std::vector<FieldCamera> cameras;
  double duration_s = 60;
  int flyers = 1;
  int strays = 0;      // in each frame
  int own_movers = 0;  // things that one camera alone sees
  double noise_px = 0.3;
  bool lenses_known = true;
  bool straight = false;  // the flyer goes to and fro on one line
};

}  // namespace voxwatch::testing
