#include "app/cli/track_summary.h"

#include <algorithm>

#include "app/cli/counted.h"
#include "core/control/regime.h"
#include "core/files/words.h"

namespace voxwatch::cli {
namespace {

// "5 frames: 2 from a full queue, 3 too late for their step"
std::string drops_text(const Drops& drops) {
  std::string causes;
  for (const auto& [count, cause] :
       {std::pair{drops.source, "on the way or in decoding"}, std::pair{drops.queue, "from a full queue"},
        std::pair{drops.late, "too late for their step"},
        std::pair{drops.shed, "shed to hold the latency"}}) {
    if (count > 0) causes += std::format("{} {} {}", causes.empty() ? ":" : ",", count, cause);
  }
  return counted(drops.total(), "frame") + causes;
}

}  // namespace

void TrackSummary::add(const Snapshot& snapshot) {
  cameras_.resize(snapshot.cameras.size());
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const CameraStatus& camera = snapshot.cameras[i];
    if (camera.frames > cameras_[i].last.frames && !camera.motion->blobs.empty())
      ++cameras_[i].frames_with_motion;
    if (camera.state == CameraState::kLost) ++cameras_[i].steps_lost;
    cameras_[i].last = camera;
  }
  const FusionResult& step = snapshot.fusion;
  last_time_s_ = step.time_s;
  if (step.cells_overflowed) ++crowded_steps_;
  if (snapshot.regime && snapshot.regime->scale < 1) {
    ++coarse_steps_;
    least_scale_ = std::min(least_scale_, snapshot.regime->scale);
  }
}

void TrackSummary::add_rows(const FusionResult& step) {
  rows_ += std::ssize(step.tracks);
  if (!step.tracks.empty()) tracks_ = std::max(tracks_, step.tracks.back().id);
}

std::vector<std::string> TrackSummary::lines(const EngineDescription& run, const std::string& out,
                                             double elapsed_s, bool interrupted) const {
  std::vector<std::string> lines(1);
  std::int64_t frames = 0;
  int cameras_with_motion = 0;
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const CameraStatus& camera = cameras_[i].last;
    const std::string name = "Camera " + in_quotes(run.site->cameras[i].name);
    frames += camera.frames;
    if (camera.dropped > 0) lines.push_back(name + " dropped " + drops_text(camera.drops) + ".");
    if (const std::int64_t steps = cameras_[i].steps_lost; steps > 0) {
      lines.push_back(std::format("{} was lost for {:.1f} s.", name,
                                  static_cast<double>(steps) / run.settings.system.target_fps));
    }
    if (camera.overflows > 0) {
      lines.push_back(name + " was blind in " + counted(camera.overflows, "frame") +
                      " with too much motion.");
    }
    if (camera.shaken > 0) lines.push_back(name + " was shaken in " + counted(camera.shaken, "frame") + ".");
    if (camera.frozen > 0) lines.push_back(name + " was frozen in " + counted(camera.frozen, "frame") + ".");
    if (cameras_[i].frames_with_motion > 0) {
      ++cameras_with_motion;
    } else {
      lines.push_back(name + (camera.frames > 0 ? " saw no motion." : " had no frame in this time."));
    }
  }
  if (coarse_steps_ > 0) {
    lines.push_back(std::format("The scale was below 1 for {:.1f} s, and {:.2f} at its lowest.",
                                static_cast<double>(coarse_steps_) / run.settings.system.target_fps,
                                least_scale_));
  }
  if (crowded_steps_ > 0)
    lines.push_back("Carving ran out of cells in " + counted(crowded_steps_, "step") + ".");
  if (tracks_ == 0 && cameras_with_motion >= 2 && !interrupted) {
    lines.emplace_back(
        "The cameras saw motion, but never for long in the same place. If something was there, check the "
        "volume, the calibration, the clocks and --preset.");
  }
  const double footage_s = cameras_.empty() ? 0 : last_time_s_ - run.first_time_s;
  lines.front() =
      std::format("{} {:.1f} s ({}) in {:.1f} s on {}: {}, {} in {}.",
                  interrupted ? "Interrupted after" : "Tracked", footage_s, counted(frames, "frame"),
                  elapsed_s, run.backend, counted(tracks_, "track"), counted(rows_, "row"), out);
  return lines;
}

}  // namespace voxwatch::cli
