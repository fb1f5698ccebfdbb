// An engine whose frames a program pushes: what a VoxwatchRun is. Its threads are those of the public header.
// What the caller can mend is thrown as InputError.
#pragma once

#include <future>
#include <optional>

#include "app/library/callbacks.h"
#include "app/library/frame_inlet.h"
#include "core/recording/recorder.h"

namespace voxwatch::library {

class PushedRun {
 public:
  explicit PushedRun(const VoxwatchOptions& options);
  ~PushedRun();
  PushedRun(const PushedRun&) = delete;
  PushedRun& operator=(const PushedRun&) = delete;

  const VoxwatchCamera* camera(int index) const;
  double now_s() const;
  void push(const VoxwatchFrame& frame);
  void end_camera(int index);
  void finish();

 private:
  const VoxwatchCamera& require_camera(int index) const;
  void require_fit(const VoxwatchFrame& frame) const;
  // Passes on the events until the run is over. Returns why it failed, if it did.
  std::string attend();

  std::shared_ptr<const Site> site_;
  int bits_;
  std::vector<VoxwatchCamera> cameras_;
  Callbacks callbacks_;
  FrameInlet inlet_;
  std::optional<std::chrono::steady_clock::time_point> origin_;  // of a live run
  std::unique_ptr<Engine> engine_;
  std::optional<Recorder> recorder_;
  std::shared_future<std::string> failure_;
};

}  // namespace voxwatch::library
