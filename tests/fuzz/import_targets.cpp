// Other tools' calibrations. The importer knows a format by its content, so these differ only in their seeds.
#include <cmath>

#include "core/files/text_file.h"
#include "core/importing/importer.h"
#include "core/importing/metadata.h"
#include "core/importing/voxel_file.h"
#include "tests/fuzz/small_rig.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

using namespace std::string_literals;

// A form feed parts the input into two files.
void calibration(std::string_view bytes) {
  const std::size_t gap = bytes.find('\f');
  std::vector<std::filesystem::path> files{as_file("intr_a.txt", bytes.substr(0, gap))};
  if (gap != std::string_view::npos) files.push_back(as_file("extr_a.txt", bytes.substr(gap + 1)));
  for (const std::filesystem::path& file : files) {
    if (is_metadata_file(file)) throw InputError("it names other files");
  }
  ImportOptions options;
  options.sizes = {{640, 480}};
  options.metres_in_unit = 1;
  options.fisheye = bytes.size() % 2 == 0;
  Site site = import_site(files, options).site;
  std::erase_if(site.cameras, [](const SiteCamera& camera) { return !camera.missing_keys().empty(); });
  if (site.cameras.size() < 2) return;
  site.volume = small_site().volume;
  try_tracking(site, {});
}

void metadata(std::string_view bytes) {
  const std::filesystem::path file = as_file("metadata.json", bytes);
  const std::string text = read_text_file(file, 1 << 20);
  if (!is_metadata(text)) throw InputError("it is no list");
  Site site;
  site.volume = small_site().volume;
  for (const MetadataCamera& own : parse_metadata(text, file)) {
    const MetadataImage& image = own.images.back();
    SiteCamera& camera = site.cameras.emplace_back();
    camera.set_intrinsics(image.intrinsics({640, 480}));
    camera.position = image.pose.position;
    camera.camera_from_world = image.pose.camera_from_world;
  }
  if (site.cameras.size() >= 2 && site.cameras.size() <= kMaxCameras) try_tracking(site, {});
}

void voxels(std::string_view bytes) {
  for (const LitVoxel& voxel : read_voxel_file(as_file("grid.bin", bytes), 2).brightest)
    expect(std::isfinite(voxel.value) && std::isfinite(norm(voxel.centre)), "a voxel is not finite");
}

constexpr const char* kOpenCvYaml = R"(%YAML:1.0
---
image_size: [640, 480]
M1: !!opencv-matrix
   rows: 3
   data: [ 700., 0., 320., 0., 700., 240., 0., 0., 1. ]
D1: [-0.2, 0.05, 0.001, -0.002, 0.01]
M2: [[700, 0, 320], [0, 700, 240], [0, 0, 1]]
D2: [0.03, -0.01, 0.004, -0.001]
R: [0.1, -0.4, 0.2]
T: [-1.2, 0.05, 0.3]
)";

constexpr const char* kOpenCvXml =
    "<?xml version=\"1.0\"?>\n<opencv_storage><camera_matrix type_id=\"opencv-matrix\"><rows>3</rows>\n"
    "<data>700. 0. 320. 0. 700. 240. 0. 0. 1.</data></camera_matrix>\n"
    "<dist><_>0.6</_><_>-0.1 0 0 0.01 0.9 0.05 0.002</_></dist></opencv_storage>\f"
    R"({"extrinsic": [[1, 0, 0, 5], [0, 1, 0, 6], [0, 0, 1, 7]]})";

std::string ros(const char* name, const char* shift) {
  return "camera_name: "s + name + R"(
image_width: 640
image_height: 480
camera_matrix: {rows: 3, cols: 3, data: [700, 0, 320, 0, 700, 240, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {data: [-0.2, 0.05, 0.001, -0.002, 0]}
rectification_matrix: {data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}
roi: {width: 0, height: 0}
binning_x: 1
projection_matrix: {data: [700, 0, 320, )" +
         shift + ", 0, 700, 240, 0, 0, 0, 1, 0]}\n";
}

constexpr const char* kKalibr = R"(cam0:
  camera_model: ds
  intrinsics: [-0.2, 0.6, 300, 300, 320, 240]
  distortion_model: none
  resolution: [640, 480]
cam1:
  T_cn_cnm1: [[1, 0, 0, -0.1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
  camera_model: pinhole
  intrinsics: [460, 458, 320, 240]
  distortion_model: radtan
  distortion_coeffs: [-0.28, 0.07, 0.0002, 0.00002]
  resolution: [640, 480]
  timeshift_cam_imu: 0.002
  line_delay: 0.00002
)";

constexpr const char* kColmapLenses =
    "# Camera list\n1 OPENCV 640 480 700 700 320 240 -0.2 0.05 0 0\n2 FOV 640 480 700 700 320 240 0.5\n\f";

constexpr const char* kToml = R"([cam_0]
name = "north"
size = [ 640, 480,]
matrix = [ [ 700.0, 0.0, 320.0,], [ 0.0, 700.0, 240.0,], [ 0.0, 0.0, 1.0,],]
distortions = [ -0.2, 0.0, 0.0, 0.0,]
rotation = [ 0.1, -0.4, 0.2,]
translation = [ -1.2, 0.05, 3.0,]
fisheye = true
[cam_1]
port = 1
ignore = false
size = [640, 480]
matrix = [[700, 0, 320], [0, 700, 240], [0, 0, 1]]
distortions = [0, 0, 0, 0, 0]
rotation = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
translation = [0, 0, 4]
)";

constexpr const char* kBraid = R"(<multi_camera_reconstructor>
<single_camera_calibration><cam_id>a</cam_id><resolution>640 480</resolution>
<calibration_matrix>700 2 320 1600; 0 700 240 1200; 0 0 1 5</calibration_matrix>
<non_linear_parameters><fc1>700</fc1><fc2>700</fc2><cc1>321</cc1><cc2>239</cc2><k1>-0.2</k1><p1>0.001</p1>
<alpha_c>0</alpha_c><fc1p>690</fc1p></non_linear_parameters></single_camera_calibration>
<single_camera_calibration><cam_id>b</cam_id><resolution>640 480</resolution><scale_factor>1.0</scale_factor>
<calibration_matrix>320 0 -700 1600; 240 700 0 1200; 1 0 0 5</calibration_matrix></single_camera_calibration>
<water>None</water></multi_camera_reconstructor>)";

constexpr const char* kMetadata = R"([
{"camera_index": 0, "frame_index": 0, "camera_position": [-70, -30, 5], "yaw": -66.8, "pitch": 123, "roll": 3,
 "fov_degrees": 50, "image_file": "a.png", "note": {"by": [null]}},
{"Camera_Index": "1", "camera_position": [70, 0, 5.5], "yaw": 90, "pitch": 120, "image_file": "b.png"}])";

}  // namespace

std::vector<Target> import_targets() {
  std::vector<Target> all;
  const auto add = [&](const char* name, void (*parse)(std::string_view),
                       const std::vector<std::string>& seeds) {
    all.push_back({name, refusing_by<InputError>(parse), seeds});
  };
  add("opencv", calibration, {kOpenCvYaml, kOpenCvXml});
  add("ros", calibration, {ros("left", "0") + "\f" + ros("right", "-70")});
  add("kalibr", calibration, {kKalibr});
  add("colmap", calibration,
      {kColmapLenses + "1 1 0 0 0 0 0 5 1 a.png\n1.5 2.5 -1\n2 0.8 0 0.6 0 1 0 5 2 b.png\n\n"s,
       kColmapLenses +
           "1 1 0 0 0 0 0 5 1 l/1.png\n\n2 1 0 0 0 0 1 5 1 l/3.png\n\n3 1 0 0 0 1 0 5 2 r/1.png\n"s});
  add("toml", calibration, {kToml});
  add("braid", calibration, {kBraid});
  add("dlt", calibration,
      {"a,b\n140,64\n0,0\n64,-140\n320,320\n0,48\n140,140\n48,0\n240,240\n0,0.2\n0,0\n0.2,0\n",
       "140;0;64;320;0;140;48;240;0;0;0,2\n"});
  add("metadata", metadata, {kMetadata});
  add("voxels", voxels, {"\2\0\0\0\0\0\xC0\x40"s + std::string(32, '\x41')});
  return all;
}

}  // namespace voxwatch::fuzz
