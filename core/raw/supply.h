// Reads one source at a grabber, a little ahead, on a thread of its own, so that decoding never delays an
// answer to the engine. A file waits for room; a camera drops its oldest frame. For one thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/raw/messages.h"
#include "core/raw/ucx_worker.h"

namespace voxwatch::raw {

// On huge pages, where the system has them: the kernel pins each page that another process or an adapter
// reads.
HostMemory allocate_for_sending(std::size_t bytes);

class Supply {
 public:
  struct Item {
    FrameHeader header;
    Picture picture;
  };

  // The bell is rung whenever there is something to take.
  Supply(std::unique_ptr<FrameSource> source, const Bell& bell);
  ~Supply();
  Supply(const Supply&) = delete;
  Supply& operator=(const Supply&) = delete;

  const SourceInfo& info() const { return source_->info(); }
  // Null where the pictures are the source's own.
  const PicturePool* pool() const { return info().brings_pictures ? nullptr : &pool_; }

  // For a new connection. False where a file is past that frame. A camera goes on from now.
  bool start_at(std::int64_t number);
  std::optional<Item> take();
  // Once the last frame has been taken.
  std::optional<End> end() const;
  Link link() const;
  std::vector<std::string> take_notices();

 private:
  End read(const std::stop_token& stop);

  std::unique_ptr<FrameSource> source_;
  const Bell& bell_;
  PicturePool pool_;
  mutable std::mutex mutex_;
  std::condition_variable_any room_;
  std::deque<Item> ready_;
  std::optional<Item> sent_;      // the engine may still be reading it, or ask for it again
  std::int64_t next_ = 0;         // the number of the first frame that a file may still give
  std::int64_t frames_lost_ = 0;  // beyond the source's own count, since start_at()
  std::optional<End> end_;
  std::vector<std::string> notices_;
  std::jthread thread_;
};

}  // namespace voxwatch::raw
