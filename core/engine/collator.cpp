#include "core/engine/collator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/profiling/stage.h"

namespace voxwatch {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr double kLostAfterS = 0.5;
constexpr double kLongPastS = Deadlines::kMostDelayS + 1;
constexpr double kFirstFrameOfFileS = 2;
constexpr std::ptrdiff_t kMostSlots = 2048;

}  // namespace

bool Collator::Lane::has_all_of(std::int64_t step) const {
  const auto open =
      std::ranges::find_if(slots, [&](const Slot& slot) { return slot.step > step || !slot.arrival; });
  return open == slots.end() ? ending.has_value() : open->step > step;
}

bool Collator::Lane::has_delivered(std::int64_t step) const {
  return std::ranges::none_of(slots, [&](const Slot& slot) { return slot.step <= step && !slot.arrival; });
}

void Collator::close_steps_at(Deadlines deadlines) {
  deadlines_ = std::move(deadlines);
}

std::uint64_t Collator::announce(int camera, std::int64_t step) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = cameras_[camera];
  lane.slots.push_back({lane.tickets, step});
  progress_.notify_one();
  return lane.tickets++;
}

std::optional<std::uint64_t> Collator::offer(int camera, const Offer& frame) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = cameras_[camera];
  lane.delay_s.add(frame.delay_s);
  lane.next_step = frame.next_step;
  progress_.notify_one();
  // A step does not wait for a frame that is expected in the next, which takes it if it was a little early.
  const bool in_time = frame.step + (deadlines_->real_time ? 1 : 0) >= first_open_;
  if (in_time || !deadlines_->real_time || lane.delay_s.value_or(0) <= Deadlines::kMostDelayS)
    lane.absent_since.reset();
  if (!in_time) {
    ++lane.drops.late;
    return std::nullopt;
  }
  lane.slots.push_back({lane.tickets, std::max(frame.step, first_open_)});
  return lane.tickets++;
}

bool Collator::is_closed(std::int64_t step) {
  const std::scoped_lock lock(mutex_);
  return step < first_open_;
}

void Collator::count_late(int camera) {
  const std::scoped_lock lock(mutex_);
  ++cameras_[camera].drops.late;
}

void Collator::report(int camera, std::optional<CameraState> trouble, std::int64_t frames_lost) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = cameras_[camera];
  lane.drops.source += frames_lost - std::exchange(lane.lost_by_source, frames_lost);
  lane.trouble = trouble;
  if (!trouble || lane.absent_since) return;
  lane.absent_since = wanted_.value_or(deadlines_->first_step);
  progress_.notify_one();
}

void Collator::await(std::int64_t step) {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [&] { return stopped_ || wanted_ > step; });
}

void Collator::deliver(int camera, std::uint64_t ticket, Arrival arrival) {
  std::unique_lock lock(mutex_);
  std::deque<Slot>& slots = cameras_[camera].slots;
  const auto slot = [&] { return std::ranges::find(slots, ticket, &Slot::ticket); };
  room_.wait(lock, [&] { return stopped_ || has_room(cameras_[camera], slot()); });
  slot()->arrival = std::move(arrival);
  progress_.notify_one();
}

bool Collator::has_room(const Lane& lane, const std::deque<Slot>::const_iterator& slot) const {
  const std::ptrdiff_t ahead = slot - lane.slots.begin();
  if (slot->step <= wanted_ || ahead < lead_) return true;
  if (!deadlines_ || ahead >= kMostSlots) return false;
  // Packets that wait for a later camera, and not for fusion, must not cost this one its frames.
  const std::int64_t step = lane.slots[lead_ - 1].step;
  return std::ranges::any_of(cameras_, [&](const Lane& other) {
    return &other != &lane &&
           (!other.has_delivered(step) || (!other.ending && !other.absent_since && other.next_step <= step));
  });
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
  if (deadlines_) return take_live(lock, skip_empty);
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

std::optional<CollatedStep> Collator::take_live(std::unique_lock<std::mutex>& lock, bool skip_empty) {
  constexpr double kShortestWaitS = 0.005;  // the clock may stand just short of a deadline
  constexpr double kLongestWaitS = 1;
  wanted_ = next_live_step(skip_empty);
  room_.notify_all();
  double since_s = deadlines_->now_s();
  double expected_s = kEndless;
  bool overslept = false;
  while (!stopped_ &&
         !std::ranges::all_of(cameras_, [](const Lane& c) { return c.ending && c.slots.empty(); })) {
    const double now_s = deadlines_->now_s();
    // Where this whole process was held up, so were the readers: they get their grace again.
    if (now_s > expected_s + deadlines_->grace_s / 2 && !std::exchange(overslept, true)) since_s = now_s;
    const std::optional<double> until_s = await_frames(since_s, now_s);
    if (!until_s && std::ranges::all_of(cameras_, [&](const Lane& c) { return c.has_delivered(*wanted_); })) {
      first_open_ = *wanted_ + 1;
      room_.notify_all();
      return collect();
    }
    const double wait_s = std::clamp(until_s.value_or(kEndless) - now_s, kShortestWaitS, kLongestWaitS);
    expected_s = now_s + wait_s;
    progress_.wait_for(lock, std::chrono::duration<double>(wait_s));
  }
  return std::nullopt;
}

std::int64_t Collator::next_live_step(bool skip_empty) const {
  const std::int64_t next = wanted_ ? *wanted_ + 1 : deadlines_->first_step;
  const double steps_per_s = deadlines_->steps_per_s;
  const double now_s = deadlines_->now_s();
  if (!deadlines_->real_time || !skip_empty || static_cast<double>(next) / steps_per_s > now_s - kLongPastS)
    return next;
  std::int64_t first = std::min<std::int64_t>(std::llround(now_s * steps_per_s), deadlines_->last_step);
  for (const Lane& lane : cameras_) {
    if (!lane.slots.empty()) first = std::min(first, lane.slots.front().step);
  }
  return std::max(next, first);
}

// Gives up on the cameras whose deadline has passed. Returns the next deadline; nothing once none is awaited.
std::optional<double> Collator::await_frames(double since_s, double now_s) {
  const Deadlines& rules = *deadlines_;
  const bool may_close =
      *wanted_ <= rules.last_step &&
      (rules.real_time || std::ranges::any_of(cameras_, [](const Lane& c) { return !c.slots.empty(); }));
  const double step_s = static_cast<double>(*wanted_) / rules.steps_per_s;
  std::optional<double> until_s;
  for (Lane& lane : cameras_) {
    if (lane.ending || (lane.next_step > *wanted_ && (*wanted_ <= rules.last_step || !rules.real_time)))
      continue;
    if (!may_close) return kEndless;
    if (lane.absent_since) continue;
    const double due_s =
        rules.real_time
            ? std::min(std::max(step_s + lane.delay_s.value_or(0), since_s), step_s + Deadlines::kMostDelayS)
            : std::max(step_s + std::max(lane.delay_s.value_or(kFirstFrameOfFileS), PlayClock::kMostLateS),
                       since_s);
    if (now_s >= due_s + rules.grace_s) {
      lane.absent_since = wanted_;
    } else {
      until_s = std::min(until_s.value_or(kEndless), due_s + rules.grace_s);
    }
  }
  return until_s;
}

std::optional<CameraState> Collator::ending_of(const Lane& lane, bool has_frame) const {
  if (!lane.slots.empty()) return std::nullopt;
  if (lane.ending || has_frame) return lane.ending;
  if (lane.trouble || !lane.absent_since) return lane.trouble;
  const double absent_s = static_cast<double>(*wanted_ - *lane.absent_since) / deadlines_->steps_per_s;
  return absent_s >= kLostAfterS ? std::optional(CameraState::kLost) : std::nullopt;
}

CollatedStep Collator::collect() {
  CollatedStep step{*wanted_};
  std::size_t waiting = 0;
  for (Lane& lane : cameras_) {
    const std::size_t before = step.arrivals.size();
    for (; !lane.slots.empty() && lane.slots.front().step <= step.number; lane.slots.pop_front()) {
      step.arrivals.push_back(std::move(*lane.slots.front().arrival));
    }
    step.drops.push_back(lane.drops);
    step.endings.push_back(ending_of(lane, step.arrivals.size() > before));
    waiting += lane.slots.size();
  }
  note_queue_length(waiting);
  return step;
}

}  // namespace voxwatch
