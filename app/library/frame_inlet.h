// Hands frames from the threads of a program to the engine's readers. A frame is copied once, straight into
// the engine's picture, where its reader is ready for it; otherwise it waits in a spare one.
// One thread at a time may push for each camera. The inlet must outlive its sources.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch::library {

class FrameInlet {
 public:
  FrameInlet(const Site& site, int bits, bool live);

  // One for each camera, for EngineOptions::sources.
  std::vector<std::unique_ptr<FrameSource>> make_sources();

  // Throws InputError, and then has not taken the frame. False once it is closed.
  bool push(int camera, const PictureView& picture, double time_s);
  void end(int camera);
  // Nothing will be read any more, so nobody may wait for that.
  void close();

 private:
  template <class Base>
  class Source;
  using Lock = std::unique_lock<std::mutex>;

  struct Waiting {
    double time_s = 0;
    Picture picture;
    bool spare = false;
  };
  struct Lane {
    std::string title;
    PictureFormat format;
    std::optional<Picture> vacant;  // the engine's next picture
    bool lent = false;              // that picture is being filled, or waits in the queue
    std::deque<Waiting> queue;
    double last_time_s = -std::numeric_limits<double>::infinity();
    std::int64_t dropped = 0;
    bool stuck = false;  // its reader has taken nothing since a push last waited in vain
    bool ended = false;

    bool is_hungry() const { return vacant && queue.empty() && !ended; }
  };

  void wait_for_room(Lock& lock, Lane& lane);
  std::optional<Frame> take(int camera, PicturePool& pool, const FrameSource& reader);
  Link link(int camera) const;

  bool live_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Lane> lanes_;
  std::size_t spare_bytes_ = 0;
  std::chrono::steady_clock::time_point last_taken_ = std::chrono::steady_clock::now();
  bool closed_ = false;
};

}  // namespace voxwatch::library
