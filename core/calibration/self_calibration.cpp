#include "core/calibration/self_calibration.h"

#include <algorithm>
#include <format>
#include <map>

#include "core/calibration/landmark_pose.h"
#include "core/calibration/rig_builder.h"
#include "core/calibration/sightings.h"
#include "core/calibration/world_frame.h"
#include "core/geometry/quantile.h"

namespace voxwatch::calibration {
namespace {

constexpr double kReachFrames = 4;

Rig unplaced_rig(const Site& site, std::span<const Footage> footage, bool keep_lenses) {
  Rig rig;
  std::vector<double> frames_s;
  std::optional<Vec3> origin;
  for (std::size_t i = 0; i < footage.size(); ++i) {
    const SiteCamera& given = site.cameras[i];
    RigCamera& camera = rig.cameras.emplace_back(&footage[i]);
    camera.lens = camera.expected_lens = lens_or_guess(given, footage[i].size);
    camera.axes = camera.pose.camera_from_world = own_axes(given);
    const bool has_distortion = given.distortion != decltype(given.distortion){};
    camera.trust = !given.focal_px  ? LensTrust::kGuessed
                   : keep_lenses    ? LensTrust::kKept
                   : has_distortion ? LensTrust::kGiven
                                    : LensTrust::kFocalGiven;
    // Map coordinates and Unix times would cost the solver its precision.
    const auto start_s = [&](std::size_t index) {
      return site.cameras[index].clock.site_time_s(footage[index].start_s, 0);
    };
    camera.expected_clock = {start_s(i) - start_s(0), 1, given.clock.readout_s};
    if (given.position && !origin) origin = given.position;
    if (given.missing_keys().empty())
      camera.expected_pose = Pose{*given.position - *origin, *given.camera_from_world};
    if (!footage[i].trails.empty()) frames_s.push_back(footage[i].frame_s);
  }
  rig.reach_s = kReachFrames * median(frames_s);
  return rig;
}

// The search takes clocks to run alike, so it is given times at the rate that the site states.
std::vector<Footage> at_stated_rates(const Site& site, std::span<const Footage> footage) {
  std::vector<Footage> paced(footage.begin(), footage.end());
  for (std::size_t i = 0; i < paced.size(); ++i) {
    const double rate = site.cameras[i].clock.rate;
    paced[i].frame_s *= rate;
    paced[i].range.speed /= rate;
    for (Curve& trail : paced[i].trails) {
      for (CurvePoint& point : trail) point.time_s *= rate;
    }
  }
  return paced;
}

std::string reason_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::kNoMotion:
      return "nothing that moves could be followed in it; see what `voxwatch detect` finds there";
    case Verdict::kMirrored:
      return "its picture is mirrored; turn that off in the camera, or flip the footage";
    case Verdict::kUnsteadyClock:
      return "it fits no steady clock; its footage may have been paused or cut, or have lost frames or "
             "timestamps";
    case Verdict::kPoorFit:
      return "no pose and lens explain what it saw; check that it filmed the same flight as the rest, and "
             "that it stood still, with its zoom and stabiliser fixed";
    default:
      return "it shares no view with the rest at any clock offset; it must see the flyer for a while as two "
             "others do";
  }
}

std::vector<Overlap> overlaps_of(const Solution& solution, const Site& site) {
  std::map<std::pair<int, int>, std::pair<double, int>> instants;  // the last time, and the count
  for (const Sighting& sighting : solution.sightings) {
    for (const View& a : sighting.views) {
      for (const View& b : sighting.views) {
        if (a.camera >= b.camera) continue;
        auto& [last_s, count] = instants[{a.camera, b.camera}];
        if (count == 0 || sighting.time_s != last_s) ++count;
        last_s = sighting.time_s;
      }
    }
  }
  std::vector<Overlap> overlaps;
  overlaps.reserve(instants.size());
  for (const auto& [pair, seen] : instants) {
    overlaps.push_back({site.cameras[pair.first].name, site.cameras[pair.second].name,
                        seen.second * instant_step_s(solution.rig)});
  }
  return overlaps;
}

// Around all that was seen, but for short paths far from the rest, with room to spare.
Box volume_of(const Solution& solution, const WorldFrame& frame) {
  const std::vector<Curve> paths = paths_of(solution.sightings);
  const Range range = range_of(paths);
  Box box{frame.point(range.centre), frame.point(range.centre)};
  for (const Sighting& sighting : solution.sightings) {
    const double spreads = norm(sighting.position - range.centre) / range.spread;
    if (spreads > (paths[sighting.path].size() < 20 ? 4 : 12)) continue;
    box = box.joined({frame.point(sighting.position), frame.point(sighting.position)});
  }
  return box.grown(0.2 * box.longest_side());
}

// From the camera's source time to the rig's.
CameraClock source_clock(const RigCamera& camera, const SiteCamera& given) {
  const double rate = camera.clock.rate * given.clock.rate;
  return {camera.clock.offset_s - rate * camera.footage->start_s, rate, camera.clock.readout_s};
}

// With no reference log, the first solved camera keeps the offset and rate that it had.
void write_cameras(const Site& site, const Rig& rig, const WorldFrame& frame, Report& report) {
  const int first = rig.placed().front();
  const CameraClock &kept = site.cameras[first].clock,
                    solved = source_clock(rig.cameras[first], site.cameras[first]);
  const double kept_rate = kept.rate / solved.rate;
  const CameraClock to_site =
      frame.clock.value_or(CameraClock{kept.offset_s - kept_rate * solved.offset_s, kept_rate});
  report.site->cameras.clear();
  for (const int index : rig.placed()) {
    SiteCamera& camera = report.site->cameras.emplace_back(site.cameras[index]);
    const CameraClock own = source_clock(rig.cameras[index], camera);
    const Pose pose = frame.pose(rig.cameras[index].pose);
    camera.set_intrinsics(rig.cameras[index].lens);
    camera.position = pose.position;
    camera.camera_from_world = pose.camera_from_world;
    camera.clock = {to_site.site_time_s(own.offset_s, 0), to_site.rate * own.rate,
                    to_site.rate * own.readout_s};
    if (index == first && !frame.clock) camera.clock = {kept.offset_s, kept.rate, camera.clock.readout_s};
    report.cameras[index].clock = camera.clock;
  }
}

void write_solution(const Site& site, const Solution& solution, const WorldFrame& frame, const Survey& survey,
                    Report& report) {
  report.site = site;
  write_cameras(site, solution.rig, frame, report);
  report.scale = frame.report;
  report.site->origin = frame.surveyed ? survey.origin : std::nullopt;
  if (frame.clock) report.site->epoch = survey.epoch;
  const bool same_frame = frame.report.fixed_by == "site";
  if (!same_frame || !site.volume) report.site->volume = volume_of(solution, frame);
  if (!same_frame && !site.zones.empty()) {
    report.warnings.emplace_back(
        "the zones keep their coordinates, and the frame is new; check that they are where they should be");
  }
  for (const auto& [camera, position] : survey.positions) {
    if (!solution.rig.cameras[camera].placed || !frame.surveyed) continue;
    report.positions.push_back({site.cameras[camera].name,
                                norm(frame.point(solution.rig.cameras[camera].pose.position) - position)});
  }
  if (frame.surveyed) report_landmarks(survey.landmarks, site, report);
}

}  // namespace

Report calibrate_from_motion(const Site& site, std::span<const Footage> footage,
                             const SelfCalibration& options, const Progress& progress) {
  for (const Landmark& landmark : options.survey.landmarks)
    require_in_picture(landmark, footage[landmark.camera].size);
  std::vector<std::string> names;
  names.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) names.push_back(camera.name);
  const std::vector<Footage> paced = at_stated_rates(site, footage);
  const BuiltRig built =
      build_rig(unplaced_rig(site, paced, options.keep_lenses), names,
                [&](double share, const std::string& stage) { progress(0.95 * share, stage); });
  Report report{.method = "motion"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Verdict verdict = built.verdicts[i];
    report.cameras.push_back(
        verdict == Verdict::kGood ? built.judged[i] : CameraReport{names[i], verdict, reason_for(verdict)});
  }
  if (!built.solution) {
    report.failure =
        "no two cameras could be solved together; they must stand still, apart, and see the same flyer make "
        "several turns";
    if (std::ranges::any_of(footage, [](const Footage& one) { return crowd_of(one.trails) > kLargestCrowd; }))
      report.failure += ". Too much moves at once to tell what is what; film fewer flyers, or mask the rest";
    return report;
  }
  report.overlaps = overlaps_of(*built.solution, site);
  if (built.failure) {
    report.failure = *built.failure;
    return report;
  }
  progress(0.96, "Fixing scale, up and north");
  const auto frame =
      find_world_frame(*built.solution, options.survey, site, options.typical_speed_mps, report.warnings);
  if (!frame) {
    report.failure =
        "the reference log matches nothing that the cameras saw, at any clock offset; check that it is of "
        "this flight, in seconds, with one unit of length on right-handed axes";
    return report;
  }
  write_solution(site, *built.solution, *frame, options.survey, report);
  return report;
}

}  // namespace voxwatch::calibration
