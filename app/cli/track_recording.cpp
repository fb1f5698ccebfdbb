#include "app/cli/track_recording.h"

#include <format>
#include <stdexcept>

#include "app/cli/counted.h"
#include "core/files/output_file.h"
#include "core/recording/recording.h"

namespace voxwatch::cli {

TrackRecording::TrackRecording(std::filesystem::path folder,
                               std::initializer_list<std::filesystem::path> outputs,
                               const RecordingSettings& settings)
    : folder_(std::move(folder)), settings_(settings) {
  if (folder_.empty()) return;
  make_recording_folder(folder_);
  for (const std::filesystem::path& output : outputs) {
    for (const std::filesystem::path& own : own_files_near(folder_, output)) {
      if (is_same_file(own, output))
        throw InputError(Place{output}, "would be part of the recording; choose another name");
    }
  }
}

int TrackRecording::preview_side_px() const {
  return folder_.empty() || settings_.pictures == PictureLevel::kNone ? 0 : kRecordedPreviewSidePx;
}

void TrackRecording::attach_to(Engine& engine) {
  if (!folder_.empty()) engine.attach(recorder_.emplace(engine.description(), folder_, settings_).tap());
}

std::string TrackRecording::progress() const {
  const std::optional<double> left_s = recorder_ ? recorder_->status().time_left_s : std::nullopt;
  if (!left_s) return "";
  if (*left_s < 7200) return std::format(", disk for {:.0f} min", *left_s / 60);
  return *left_s < 3 * 86'400 ? std::format(", disk for {:.0f} h", *left_s / 3600)
                              : std::format(", disk for {:.0f} days", *left_s / 86'400);
}

void TrackRecording::finish(ProgressBar& bar) {
  if (!recorder_) return;
  recorder_->stop();
  while (!recorder_->wait(1)) bar.show(std::nullopt, "closing the recording");
  const RecorderStatus status = recorder_->status();
  const TimeSpan stored = status.stored.value_or(TimeSpan{0, 0});
  bar.say(std::format("Recorded {:.2f} to {:.2f} s in {}: {:.1f} MB", stored.from_s, stored.until_s,
                      folder_.string(), static_cast<double>(status.bytes) / 1e6));
  if (status.gaps == 0) return;
  bar.say(std::format("voxwatch: warning: the recording has {}, and lacks {} and {}",
                      counted(status.gaps, "gap"), counted(status.steps_lost, "step"),
                      counted(status.pictures_shed, "picture")));
}

void TrackRecording::require_whole() const {
  if (!recorder_ || recorder_->status().cause.empty()) return;
  throw std::runtime_error("the table is whole, but the recording is not. " + recorder_->status().cause);
}

}  // namespace voxwatch::cli
