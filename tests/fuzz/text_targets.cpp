// Tables, sites, settings and scenarios.
#include <algorithm>
#include <cmath>

#include "core/calibration/survey.h"
#include "core/capture/detections_source.h"
#include "core/files/built_in.h"
#include "core/scoring/path_table.h"
#include "core/settings/assignments.h"
#include "core/settings/knobs.h"
#include "core/simulation/scenario_file.h"
#include "core/site/site_file.h"
#include "tests/fuzz/small_rig.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

using namespace std::string_literals;

bool is_finite(Vec3 v) {
  return std::isfinite(dot(v, v));
}

void detections(std::string_view bytes) {
  const auto source = open_detections(as_file("table.csv", bytes), PictureSize{1280, 720});
  expect(std::isfinite(source->info().fps), "the rate is not finite");
  double last_s = -2 * kMaxTimeS;
  while (const std::optional<Frame> frame = source->next(nullptr)) {
    expect(frame->source_time_s > last_s && frame->source_time_s <= kMaxTimeS, "time does not rise");
    last_s = frame->source_time_s;
    for (const Vec2 point : frame->points) expect(norm(point) < 2000, "a point lies far outside");
  }
}

void tracks(std::string_view bytes) {
  for (const Path& path : read_paths(as_file("table.csv", bytes))) {
    expect(std::ranges::is_sorted(path, {}, &PathPoint::time_s), "a path is out of order");
    for (const PathPoint& point : path) expect(is_finite(point.position), "a position is not finite");
  }
}

void reference(std::string_view bytes) {
  calibration::SurveyRequest request;
  request.reference = as_file("table.csv", bytes);
  for (const auto& curve : calibration::read_survey(request, small_site()).reference) {
    for (std::size_t i = 1; i < curve.size(); ++i)
      expect(curve[i].time_s > curve[i - 1].time_s && is_finite(curve[i].at), "a log's point is unsound");
  }
}

void landmarks(std::string_view bytes) {
  calibration::SurveyRequest request;
  request.positions = request.landmarks = as_file("table.csv", bytes);
  for (const auto& landmark : calibration::read_survey(request, small_site()).landmarks)
    expect(is_finite(landmark.position), "a landmark is not finite");
}

void site(std::string_view bytes) {
  const std::filesystem::path file = as_file("site.yaml", bytes);
  const Site read = read_site(file);
  try {
    expect(parse_site(site_text(read, file), file).cameras.size() == read.cameras.size(), "a camera is lost");
  } catch (const InputError& error) {
    throw std::logic_error("a site that was written cannot be read: "s + error.what());
  }
  const Settings settings = load_settings({}, read.settings);
  require_trackable(read);
  try_tracking(read, settings);
}

void require_in_range(const Settings& settings) {
  for (const Knob& knob : knobs()) {
    if (knob.field.kind != KnobKind::kPath)
      expect(std::isfinite(knob.field.read(settings)), "a setting is not finite");
  }
  try_tracking(small_site(), settings);
}

void settings_file(std::string_view bytes) {
  SettingsRequest request;
  request.config_files = {as_file("settings.yaml", bytes)};
  require_in_range(load_settings(request));
}

// One on each line.
void set_flags(std::string_view bytes) {
  SettingsRequest request;
  for (std::size_t at = 0; at < bytes.size(); at += request.sets.back().size() + 1)
    request.sets.emplace_back(bytes.substr(at, bytes.find('\n', at) - at));
  require_in_range(load_settings(request));
}

void scenario(std::string_view bytes) {
  const std::filesystem::path file = as_file("scenario.yaml", bytes);
  if (const auto root = YamlNode::read(file).find("scenario"); root && root->find("site"))
    throw InputError("it names another file");
  expect(std::isfinite(read_scenario(file).duration_s), "the duration is not finite");
}

constexpr const char* kSite = R"(version: 1
epoch: 2026-05-01T06:30:00.25+02:00
origin: {latitude: 53.5, longitude: 8.1, altitude: 4, heading: 10}
volume: {min: [-40, -40, 20], max: [40, 40, 60]}
cameras:
  - &east
    name: east
    source: "east side.mp4"
    size: [1280, 720]
    focal: [1100.0, 1100.0]
    centre: [639.5, 359.5]
    distortion: [-0.1, 0.06, 0, 0, 0]
    position: [96.4, 5.3, 1.7]
    rotation: [[0, 1, 0], [0, 0, -1], [-1, 0, 0]]
    clock: {offset: -0.25, rate: 1.0, readout: 0.01}
    masks: [[[0, 600], [1280, 600], [1280, 720]]]
  - <<: *east
    name: south
    role: monitoring
    position: [0, -90, 1.7]
    rotation: [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
zones:
  - {name: rotor, cylinder: {centre: [0, 0], radius: 12}, height: [30, 55], level: critical}
  - {name: pond, polygon: [[10, 15], [35, 15], [25, 35]], height: [20, 30]}
tracking: {max_speed_mps: 30}
carving.tolerance_px: 2
)";

constexpr const char* kOddLenses = R"(cameras:
  - {name: a, source: a, size: [640, 480], focal: [300, 300], centre: [320, 240], lens: fisheye, skew: 0.5,
     distortion: [0.03, -0.01, 0.004, -0.001], position: [9, 0, 0], mirrored: true,
     rotation: [[0, 1, 0], [0, 0, -1], [-1, 0, 0]], affine: [[1, 0.01, 0], [0, 1, 0.02]]}
  - {name: b, source: b, fps: 30, size: [640, 480], focal: [500, 500], centre: [320, 240],
     distortion: [0.6, -0.1, 0.001, -0.002, 0.01, 0.9, 0.05, 0.002], images: [{time: 0, file: 1.png}],
     poses: [{time: -1, position: [0, -9, 0], rotation: [[1, 0, 0], [0, 0, -1], [0, 1, 0]]},
             {time: 2, position: [1, -9, 0], rotation: [[1, 0, 0], [0, 0, -1], [0, 1, 0]], focal: [600, 600]}]}
)";

std::vector<std::string> built_in(const std::string& folder) {
  std::vector<std::string> texts;
  for (const std::string& name : built_in_names(folder)) {
    const std::string path = std::filesystem::path(folder) / (name + ".yaml");
    texts.emplace_back(built_in_file(path).value());
  }
  return texts;
}

// Every knob, a few at a time.
std::vector<std::string> knob_lines(std::string_view sign) {
  constexpr std::size_t kInEach = 8;
  std::vector<std::string> texts;
  const Settings usual;
  std::size_t count = 0;
  for (const Knob& knob : knobs()) {
    if (count++ % kInEach == 0) texts.emplace_back();
    texts.back().append(knob.key).append(sign).append(knob.get(usual)).append("\n");
  }
  return texts;
}

}  // namespace

std::vector<Target> text_targets() {
  std::vector<Target> all;
  const auto add = [&](const char* name, void (*parse)(std::string_view),
                       const std::vector<std::string>& seeds) {
    all.push_back({name, refusing_by<InputError>(parse), seeds});
  };
  add("detections", detections,
      {"time,x,y\n0.0333,529.11,308.51\n0.0333,102.40,77.25\n0.0667,NaN,NaN\n",
       "\xEF\xBB\xBFsep=;\r\nY [px];Time (s);x;note\r\n308,5;0,5;1.200,25;\"a;\"\"b\"\"\"\r\n;;;\r\n",
       "# time x y\n5.0e-01  1.2e+03 7\n", "\xFF\xFEt\0i\0m\0e\0\t\0x\0\t\0y\0\n\0001\0\t\0002\0\t\0003\0"s});
  add("tracks", tracks,
      {"time,id,x,y,z,sx,sy,sz,rxy\n0,1,2.5,-3,40,0.1,0.1,0.2,0.5\n0.1,bird,2.6,-3,41,,,,\n",
       "Title\n\nx|y|z|time\n1|2|3|0.5\n"});
  add("reference", reference,
      {"time,x,y,z,id\n0,1,2,3,a\n0.2,1.5,2,3,a\n0.4,2,2,3,a\n",
       "Timestamp,Lat,Lon,Ele\n2026-05-01T04:30:00.2Z,53.5,8.1,40\n2026-05-01 "
       "06:30:01+02:00,53.5001,8.1,41\n",
       "date;time;latitude;longitude;altitude\n2026/05/01;04:30:00,5;53,5;8,1;40\n2026/05/"
       "01;04:30:01;53,6;8,1;41\n"});
  add("landmarks", landmarks,
      {"name,camera,pixel_x,pixel_y,x,y,z\nmast,cam1,10,20.5,1,2,3\ngate,cam2,30,40,4,5,6\n"});
  add("site", site, {kSite, kOddLenses});
  std::vector<std::string> settings = built_in("presets");
  add("settings", settings_file, settings);
  add("set_flags", set_flags, knob_lines("="));
  add("scenario", scenario, built_in("scenarios"));
  return all;
}

}  // namespace voxwatch::fuzz
