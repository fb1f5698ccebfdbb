// `track --record`: the recorder, and what is said of it. With no folder it does nothing. One thread.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>

#include "app/cli/progress_bar.h"
#include "core/recording/recorder.h"

namespace voxwatch::cli {

class TrackRecording {
 public:
  // Makes the folder, so that the other outputs may stand in it.
  TrackRecording(std::filesystem::path folder, std::initializer_list<std::filesystem::path> outputs,
                 const RecordingSettings& settings);

  // For EngineOptions.
  int preview_side_px() const;
  // Before the engine starts.
  void attach_to(Engine& engine);
  // To follow the progress bar's text.
  std::string progress() const;
  // Closes the recording, and tells of it.
  void finish(ProgressBar& bar);
  // Throws where it ended before the run did.
  void require_whole() const;

 private:
  std::filesystem::path folder_;
  RecordingSettings settings_;
  std::optional<Recorder> recorder_;
};

}  // namespace voxwatch::cli
