// `voxwatch-calibrate`, which `voxwatch calibrate` starts with its own arguments.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/calibrate/report_forms.h"
#include "app/cli/calibrate_arguments.h"
#include "core/calibration/board_lens.h"
#include "core/calibration/footage_reader.h"
#include "core/calibration/landmark_pose.h"
#include "core/calibration/self_calibration.h"
#include "core/calibration/world_frame.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/files/output_file.h"
#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/site/site_file.h"

namespace voxwatch::cli {
namespace {

using namespace calibration;

// The sine by which a picture's top must point below level. A camera that looks straight up has no up.
constexpr double kLeastOverturn = 0.2;

// A line for each new stage, and for each twentieth of the work.
class ProgressLines {
 public:
  Progress between(int from_percent, int to_percent) {
    return [=, this](double share, const std::string& stage) {
      const int percent =
          std::max(percent_, from_percent + static_cast<int>(share * (to_percent - from_percent)));
      if (stage == stage_ && percent < percent_ + 5) return;
      percent_ = percent;
      stage_ = stage;
      std::cerr << std::format("[{:3}%] {}\n", percent, stage);
    };
  }

 private:
  int percent_ = 0;
  std::string stage_;
};

Board board_of(const CalibrateArguments& arguments) {
  const bool charuco = !arguments.charuco.empty();
  const std::string text = lower_case(charuco ? arguments.charuco : arguments.checkerboard);
  const std::size_t by = std::min(text.find('x'), text.size());
  const auto columns = parse_whole(text.substr(0, by)).value_or(0),
             rows = parse_whole(text.substr(std::min(by + 1, text.size()))).value_or(0);
  const int least = charuco ? 4 : 3;
  if (std::min(columns, rows) < least || std::max(columns, rows) > 30) {
    throw InputError(
        {charuco ? "--charuco" : "--checkerboard"},
        std::format("expected two counts from {} to 30, as in 9x6; found {}", least, in_quotes(text)));
  }
  return {charuco, static_cast<int>(columns), static_cast<int>(rows)};
}

std::vector<BoardFootage> board_footage_of(const CalibrateArguments& arguments, const Site& site) {
  const Place place{"--board-footage"};
  std::vector<BoardFootage> footage;
  for (const std::string& given : arguments.board_footage) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos)
      throw InputError(place, "expected CAMERA=PATH, found " + in_quotes(given));
    const int camera = camera_named(site, given.substr(0, equals), place);
    if (std::ranges::count(footage, camera, &BoardFootage::camera) > 0)
      throw InputError(place, in_quotes(given.substr(0, equals)) + " is named twice");
    footage.push_back({camera, given.substr(equals + 1)});
  }
  for (int i = 0; arguments.board_footage.empty() && i < std::ssize(site.cameras); ++i)
    footage.push_back({i, site.cameras[i].source});
  std::ranges::sort(footage, {}, &BoardFootage::camera);
  return footage;
}

Report solve(const CalibrateArguments& arguments, Site site, const Settings& settings, ProgressLines& lines) {
  if (!arguments.checkerboard.empty() || !arguments.charuco.empty()) {
    return calibrate_from_board(site, board_of(arguments), board_footage_of(arguments, site),
                                arguments.duration_s, lines.between(0, 99));
  }
  const Survey survey =
      read_survey({arguments.reference, arguments.positions, arguments.landmarks, arguments.distance}, site);
  if (arguments.landmarks_only) {
    for (const Landmark& landmark : survey.landmarks)
      site.cameras[landmark.camera].size = picture_size(site.cameras[landmark.camera]);
    return calibrate_from_landmarks(site, survey);
  }
  require_several_cameras(site);
  if (survey.positions.size() + survey.landmarks.size() > 0 &&
      !suffice(survey.positions.size(), survey.landmarks.size())) {
    throw InputError(
        "fixing the frame takes at least two positions, three landmarks, or a position and two landmarks");
  }
  std::vector<std::string> notices;
  const std::vector<Footage> footage =
      read_footage(site, settings, arguments.duration_s, lines.between(0, 40), notices);
  // Well inside what the tracker is set to follow.
  const SelfCalibration options{survey, arguments.keep_lenses, settings.tracking.max_speed_mps / 5};
  Report report = calibrate_from_motion(site, footage, options, lines.between(40, 99));
  report.warnings.insert(report.warnings.begin(), notices.begin(), notices.end());
  return report;
}

// Swapped axes are a mirror image, which points near one plane fit just as well when turned over.
void warn_if_upside_down(Report& report) {
  if (!report.site || !report.scale) return;
  int upside_down = 0;
  for (const CameraReport& camera : report.cameras) {
    if (!camera.solved()) continue;
    const SiteCamera& solved = *std::ranges::find(report.site->cameras, camera.name, &SiteCamera::name);
    if (solved.camera_from_world->rows[1].z > kLeastOverturn) ++upside_down;
  }
  if (2 * upside_down <= std::ranges::count_if(report.cameras, &CameraReport::solved)) return;
  report.warnings.emplace_back(
      "the site is probably upside down, as most cameras are in it; unless they are mounted so, the "
      "coordinates given likely have x and y swapped (northing before easting), or z pointing down");
}

void calibrate(const CalibrateArguments& arguments) {
  const Site site = open_site(arguments.site);
  const Settings settings = load_settings(arguments.settings, site.settings);
  std::vector<std::filesystem::path> inputs = files_of_run(site, arguments.settings, settings);
  inputs.insert(inputs.end(), {arguments.reference, arguments.positions, arguments.landmarks});
  for (const std::string& given : arguments.board_footage)
    std::ranges::move(files_of_source(given.substr(given.find('=') + 1)), std::back_inserter(inputs));
  // A bad --out is refused now, but no draft waits through the solve for Ctrl-C to leave behind.
  {
    const OutputFile trial(arguments.out, inputs);
  }

  ProgressLines lines;
  Report report = solve(arguments, site, settings, lines);
  warn_if_upside_down(report);
  for (const std::string& warning : report.warnings) std::cerr << "voxwatch: warning: " << warning << '\n';
  if (report.site) {
    OutputFile file(arguments.out, inputs);
    file.write(site_comments(report) + site_text(*report.site, arguments.out));
    file.commit();
    lines.between(100, 100)(1, "Wrote " + arguments.out.string());
  }
  std::cout << (arguments.json ? report_json(report) : report_text(report)) << std::flush;
  if (!report.site) throw std::runtime_error("nothing was written: " + report.failure);
}

}  // namespace
}  // namespace voxwatch::cli

int main(int argc, char** argv) {
  using namespace voxwatch::cli;
  return run_command_line(argc, argv, [](CommandLine& line) { declare_calibrate(line, calibrate); });
}
