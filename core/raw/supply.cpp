#include "core/raw/supply.h"

#include <sys/mman.h>

#include "core/capture/live_source.h"

namespace voxwatch::raw {
namespace {

constexpr std::size_t kMostReady = 2;
constexpr int kPictures = kMostReady + 2;  // one is being read, and one sent
constexpr std::size_t kMostNotices = 100;

}  // namespace

HostMemory allocate_for_sending(std::size_t bytes) {
  static constexpr std::size_t kHugePage = 2U << 20U;
  if (bytes < kHugePage) return allocate_pageable(bytes);
  void* const memory = ::operator new(bytes, std::align_val_t{kHugePage});
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory),
          [](std::byte* dropped) { ::operator delete(dropped, std::align_val_t{kHugePage}); }};
}

Supply::Supply(std::unique_ptr<FrameSource> source, const Bell& bell)
    : source_(std::move(source)),
      bell_(bell),
      pool_(pool_for(info(), kPictures, allocate_for_sending).value()) {
  // So its frames are dated by the steady clock itself, which the engine compares with its own.
  if (auto* camera = dynamic_cast<LiveSource*>(source_.get())) camera->set_origin({});
  thread_ = std::jthread([this](const std::stop_token& stop) {
    End end = read(stop);
    const std::scoped_lock lock(mutex_);
    end_ = std::move(end);
    bell_.ring();
  });
}

Supply::~Supply() {
  thread_.request_stop();
  source_->interrupt();
}

End Supply::read(const std::stop_token& stop) {
  End end;
  try {
    while (!stop.stop_requested()) {
      std::optional<Frame> frame = source_->next(&pool_);
      std::unique_lock lock(mutex_);
      for (std::string& text : source_->take_notices()) {
        if (notices_.size() < kMostNotices) notices_.push_back(std::move(text));
      }
      if (!frame && !info().live) break;
      if (!frame) continue;
      if (!info().live) {
        room_.wait(lock, stop, [&] { return ready_.size() < kMostReady; });
      } else if (ready_.size() == kMostReady) {
        ready_.pop_front();
        ++frames_lost_;
      }
      const FrameHeader header{end.frames++, frame->source_time_s};
      if (header.number < next_) continue;
      ready_.push_back({header, std::move(frame->picture)});
      bell_.ring();
    }
  } catch (const std::exception& error) {
    end.fault = cut_to_fit(error.what());
    end.input_to_blame = dynamic_cast<const InputError*>(&error) != nullptr;
  }
  return end;
}

bool Supply::start_at(std::int64_t number) {
  const std::int64_t lost_so_far = source_->link().frames_lost;
  const std::scoped_lock lock(mutex_);
  frames_lost_ = -lost_so_far;
  if (info().live) {
    ready_.clear();
    sent_.reset();
    return true;
  }
  if (sent_ && sent_->header.number == number) {
    ready_.push_front(std::move(*sent_));
  } else if (number < next_) {
    return false;
  }
  sent_.reset();
  next_ = number;
  std::erase_if(ready_, [&](const Item& item) { return item.header.number < number; });
  room_.notify_all();
  return true;
}

std::optional<Supply::Item> Supply::take() {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty()) return std::nullopt;
  Item item = std::move(ready_.front());
  ready_.pop_front();
  next_ = item.header.number + 1;
  sent_ = item;
  room_.notify_all();
  return item;
}

std::optional<End> Supply::end() const {
  const std::scoped_lock lock(mutex_);
  return ready_.empty() ? end_ : std::nullopt;
}

Link Supply::link() const {
  Link link = source_->link();
  const std::scoped_lock lock(mutex_);
  link.frames_lost = std::max<std::int64_t>(link.frames_lost + frames_lost_, 0);
  if (end_ && !end_->fault.empty()) {
    link.trouble = end_->fault;
    link.unfit = true;
  }
  link.trouble = cut_to_fit(link.trouble);
  return link;
}

std::vector<std::string> Supply::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

}  // namespace voxwatch::raw
