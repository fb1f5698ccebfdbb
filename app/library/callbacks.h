// Gives the engine's steps and events to a program's callbacks, one call at a time. Any thread.
#pragma once

#include <mutex>
#include <vector>

#include "core/engine/engine.h"
#include "voxwatch/voxwatch.h"

namespace voxwatch::library {

class Callbacks {
 public:
  explicit Callbacks(const VoxwatchOptions& options) : options_(options) {}

  // What a callback throws becomes a std::runtime_error.
  void tell(const Snapshot& snapshot);
  void tell(const Event& event);

  static bool run_on_this_thread();

 private:
  template <class News>
  void call(void (*callback)(void*, const News*), const News& news);

  VoxwatchOptions options_;
  std::mutex mutex_;
};

}  // namespace voxwatch::library
