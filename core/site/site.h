// What a site file says: the cameras, the volume that they watch, and settings of its own.
// A site is shared as an immutable, numbered revision, so any thread may read it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/files/input_error.h"
#include "core/geometry/box.h"
#include "core/geometry/camera.h"
#include "core/geometry/polygon.h"
#include "core/settings/settings_loader.h"
#include "core/site/zone.h"

namespace voxwatch {

inline constexpr int kMaxCameras = 256;
inline constexpr int kMaxPictureSide = 16384;
inline constexpr double kMaxTimeS = 1e10;  // either side of 0; leaves room for Unix times

// Where a camera that moves or zooms was at a source time.
struct TimedPose {
  double source_time_s = 0;
  Pose pose;
  std::optional<Vec2> focal_px{};  // else the camera's own
};

struct TimedImage {
  double source_time_s = 0;
  std::string file;  // relative to the camera's source, which is a folder
};

// What a camera is for, which ranks it when there is too much work.
enum class CameraRole : std::uint8_t { kTracking, kVerification, kMonitoring };

// A camera as far as it is known: `check` accepts one that is not calibrated yet.
struct SiteCamera {
  std::string name;
  Place place;
  std::string source;  // a path, already resolved against the site file's folder, or a URL; may be empty
  Place source_place;
  std::optional<double> fps;
  std::optional<PictureSize> size;
  std::optional<Vec2> focal_px;
  std::optional<Vec2> centre_px;
  std::array<double, 5> distortion{};
  std::optional<Vec3> position;
  std::optional<Mat3> camera_from_world;
  CameraClock clock;
  std::vector<Polygon> masks;  // motion inside these is ignored
  std::string node;            // the machine that reads the source; empty for this one
  LensExtras lens_extras{};
  std::vector<TimedPose> poses{};    // by rising time; empty for a camera that stands still
  std::vector<TimedImage> images{};  // by rising time; empty where the source is read whole
  CameraRole role = CameraRole::kTracking;
  std::vector<std::string> spare_nodes{};  // those that can read the source too, the better first

  bool moves() const { return !poses.empty(); }
  // Sets the size, focal length, centre, distortion and extras.
  void set_intrinsics(const Intrinsics& intrinsics);
  // Those of size, focal, centre, position and rotation that it lacks.
  std::vector<std::string> missing_keys() const;
  // Throws InputError, naming the keys that are missing.
  Camera calibrated() const;
  // Between two of its poses it moves steadily; before the first and after the last it stands still.
  Camera calibrated_at(double source_time_s) const;
};

// Where on the Earth (WGS 84) the world's (0, 0, 0) lies. Its z points up.
struct GeographicOrigin {
  double latitude_deg = 0, longitude_deg = 0;
  double altitude_m = 0;
  double heading_deg = 0;  // of the y axis, clockwise from north
};

struct Site {
  std::filesystem::path file;
  std::uint64_t revision = 1;
  std::optional<std::string> epoch;  // UTC at site time 0, in ISO 8601
  std::optional<Box> volume;
  std::vector<SiteCamera> cameras;
  std::vector<Assignment> settings;
  std::vector<Zone> zones;
  std::optional<GeographicOrigin> origin;
};

// Throws InputError unless the site has two or more cameras.
void require_several_cameras(const Site& site);

// Throws InputError unless the site has two or more cameras, each calibrated and with a source.
void require_trackable(const Site& site);

// The site's own volume, or else a box around where its views overlap. Throws InputError where they do not.
Box watched_volume(const Site& site);

}  // namespace voxwatch
