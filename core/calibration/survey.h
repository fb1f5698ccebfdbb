// What the user knows of the world: a flyer's log, the cameras' positions, landmarks, a distance.
// The readers throw InputError. Any thread.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/calibration/curve.h"
#include "core/site/site.h"

namespace voxwatch::calibration {

struct SurveyedPosition {
  int camera = 0;
  Vec3 position;
};

struct Landmark {
  std::string name;
  Place place;
  int camera = 0;
  Vec2 pixel;
  Vec3 position;
};

struct KnownDistance {
  int first = 0, second = 0;
  double metres = 0;
};

struct Survey {
  std::vector<Curve> reference;      // parted at its gaps
  std::optional<std::string> epoch;  // UTC at the reference's time 0, where it gave dates
  std::vector<SurveyedPosition> positions;
  std::vector<Landmark> landmarks;
  std::optional<KnownDistance> distance;
  std::optional<GeographicOrigin> origin;  // the site's own, or else the first geographic point
};

// Each may be empty.
struct SurveyRequest {
  std::filesystem::path reference, positions, landmarks;
  std::string distance;  // A,B,METRES
};

Survey read_survey(const SurveyRequest& request, const Site& site);

// Throws InputError where a landmark lies outside its camera's picture.
void require_in_picture(const Landmark& landmark, PictureSize size);

// Throws InputError, at `place`, where the site has none of that name.
int camera_named(const Site& site, std::string_view name, const Place& place);

}  // namespace voxwatch::calibration
