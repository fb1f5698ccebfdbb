#include "core/engine/collator.h"

#include <algorithm>
#include <utility>

#include "core/profiling/stage.h"

namespace voxwatch {

bool Collator::Lane::has_all_of(std::int64_t step) const {
  const auto open =
      std::ranges::find_if(slots, [&](const Slot& slot) { return slot.step > step || !slot.arrival; });
  return open == slots.end() ? ending.has_value() : open->step > step;
}

std::uint64_t Collator::announce(int camera, std::int64_t step) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = cameras_[camera];
  lane.slots.push_back({lane.tickets, step});
  progress_.notify_one();
  return lane.tickets++;
}

void Collator::await(std::int64_t step) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return stopped_ || wanted_ > step; });
}

void Collator::deliver(int camera, std::uint64_t ticket, Arrival arrival) {
  std::unique_lock lock(mutex_);
  std::deque<Slot>& slots = cameras_[camera].slots;
  const auto slot = [&] { return std::ranges::find(slots, ticket, &Slot::ticket); };
  room_.wait(lock, [&] { return stopped_ || slot()->step <= wanted_ || slot() - slots.begin() < lead_; });
  slot()->arrival = std::move(arrival);
  progress_.notify_one();
}

void Collator::drop(int camera, std::uint64_t ticket, std::int64_t Drops::* cause) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = cameras_[camera];
  std::erase_if(lane.slots, [&](const Slot& slot) { return slot.ticket == ticket; });
  ++(lane.drops.*cause);
  progress_.notify_one();
}

void Collator::end(int camera, CameraState ending) {
  const std::scoped_lock lock(mutex_);
  cameras_[camera].ending = ending;
  progress_.notify_one();
}

void Collator::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  progress_.notify_one();
  room_.notify_all();
}

std::optional<CollatedStep> Collator::take(bool skip_empty) {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] {
    return stopped_ ||
           std::ranges::all_of(cameras_, [](const Lane& c) { return c.ending || !c.slots.empty(); });
  });
  std::optional<std::int64_t> first;
  for (const Lane& lane : cameras_) {
    if (!lane.slots.empty())
      first = std::min(first.value_or(lane.slots.front().step), lane.slots.front().step);
  }
  if (stopped_ || !first) return std::nullopt;
  wanted_ = skip_empty || !wanted_ ? *first : *wanted_ + 1;
  room_.notify_all();

  progress_.wait(lock, [&] {
    return stopped_ || std::ranges::all_of(cameras_, [&](const Lane& c) { return c.has_all_of(*wanted_); });
  });
  if (stopped_) return std::nullopt;
  room_.notify_all();
  return collect();
}

CollatedStep Collator::collect() {
  CollatedStep step{*wanted_};
  std::size_t waiting = 0;
  for (Lane& lane : cameras_) {
    for (; !lane.slots.empty() && lane.slots.front().step <= step.number; lane.slots.pop_front()) {
      step.arrivals.push_back(std::move(*lane.slots.front().arrival));
    }
    step.drops.push_back(lane.drops);
    step.endings.push_back(lane.slots.empty() ? lane.ending : std::nullopt);
    waiting += lane.slots.size();
  }
  note_queue_length(waiting);
  return step;
}

}  // namespace voxwatch
