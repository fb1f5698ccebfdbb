#include "core/nodes/node_camera.h"

#include <algorithm>
#include <format>

#include "core/capture/live_source.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/nodes/node_judge.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

const Duty& duty_in(const Charter& charter, int camera) {
  return *std::ranges::find(charter.terms.duties, camera, &Duty::camera);
}

}  // namespace

NodeCamera::NodeCamera(const NodeContext& context, const SiteCamera* camera, int index,
                       std::shared_ptr<const Charter> charter)
    : context_(context),
      camera_(camera),
      index_(index),
      queue_(charter->settings.ring_capacity),
      charter_(std::move(charter)),
      news_{index} {
  reader_ = std::jthread([this] {
    const auto seat = context_.placement.place_this_thread();
    std::jthread judging;
    guarded([&] {
      open();
      judging = std::jthread([this] {
        guarded([&] {
          NodeJudge judge(context_, source_->info().format);
          this->charter()->terms.live ? judge_live(judge) : judge_offline(judge);
        });
        source_->interrupt();
        queue_.close_and_clear();
      });
      read();
    });
    queue_.close();
    judging = {};
    conclude();
  });
}

NodeCamera::~NodeCamera() {
  stop();
}

void NodeCamera::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  if (source_) source_->interrupt();
  queue_.close_and_clear();
  changed_.notify_all();
}

void NodeCamera::follow(std::shared_ptr<const Charter> charter) {
  const std::scoped_lock lock(mutex_);
  charter_ = std::move(charter);
  changed_.notify_all();
}

void NodeCamera::take(Order order) {
  const std::scoped_lock lock(mutex_);
  if (answer_ && order.frame == answered_) {
    context_.motion.send(*answer_);
    return;
  }
  order_ = std::move(order);
  changed_.notify_all();
}

DutyNews NodeCamera::news() const {
  const std::scoped_lock lock(mutex_);
  DutyNews news = news_;
  if (news.state != DutyState::kOpen) return news;
  const Link link = source_->link();
  news.trouble = link.trouble;
  news.unfit = link.unfit;
  return news;
}

std::shared_ptr<const Charter> NodeCamera::charter() const {
  const std::scoped_lock lock(mutex_);
  return charter_;
}

void NodeCamera::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    const bool by_input = dynamic_cast<const InputError*>(&error) != nullptr;
    context_.events.add(EventKind::kFault, error.what());
    const std::scoped_lock lock(mutex_);
    if (!fault_)
      fault_ = DutyNews{index_, by_input ? DutyState::kInputFault : DutyState::kFault, error.what()};
  }
}

void NodeCamera::conclude() {
  const std::scoped_lock lock(mutex_);
  news_.state = fault_ ? fault_->state : DutyState::kEnded;
  if (fault_) news_.trouble = fault_->trouble;
}

void NodeCamera::open() {
  const auto now = charter();
  const Duty& duty = duty_in(*now, index_);
  if (camera_ == nullptr)
    throw InputError(std::format("its site file gives it no camera {}", in_quotes(duty.name)));
  if (!now->terms.live && is_live_source(camera_->source)) {
    throw InputError(
        std::format("its site file has a live source for camera {}, where the engine's has a file",
                    in_quotes(duty.name)));
  }
  SiteCamera here = *camera_;
  here.node.clear();
  here.size = duty.size;
  const Backend& backend = context_.workers.backend(context_.workers.refuge());
  auto source = open_source(here, decoding_for(now->settings, backend, std::ssize(now->terms.duties)),
                            &now->settings.live);
  // Besides those in the queue: one being read, one being judged, and offline the one after that.
  if (auto pool = pool_for(source->info(), now->settings.ring_capacity + 3, backend.picture_allocator()))
    pool_.emplace(std::move(*pool));
  const std::scoped_lock lock(mutex_);
  source_ = std::move(source);
  if (stopped_) source_->interrupt();
  if (source_->info().live) news_.state = DutyState::kOpen;
}

void NodeCamera::read() {
  const bool live = charter()->terms.live;
  for (std::int64_t number = 0; !source_->interrupted();) {
    std::optional<Frame> frame = source_->next(pool_ ? &*pool_ : nullptr);
    for (std::string& text : source_->take_notices())
      context_.events.add(EventKind::kNotice, std::move(text));
    if (!frame && source_->info().live) continue;
    if (!frame) return;
    if (number == 0 && !source_->info().live) {
      const std::scoped_lock lock(mutex_);
      news_ = {index_, DutyState::kOpen, "", false, frame->source_time_s, source_->info().last_time_s};
      if (const auto& format = source_->info().format) news_.size = format->size;
    }
    ReadFrame read{std::move(*frame), number++};
    if (!live) {
      queue_.push(std::move(read));
    } else if (date(read.frame) && queue_.push_dropping(std::move(read))) {
      ++context_.frames_behind;
    }
  }
}

// A camera's frame gets the engine's time, and a file's is held until it is due. False to leave it out.
bool NodeCamera::date(Frame& frame) {
  constexpr double kGlanceS = 0.05;
  // Once it has caught up, a file may fall this far behind before it skips.
  const double most_late_s = caught_up_ ? 1 : 0.1;
  const auto* camera = dynamic_cast<const LiveSource*>(source_.get());
  std::unique_lock lock(mutex_);
  while (!stopped_ && !source_->interrupted()) {
    const auto at = camera != nullptr ? camera->origin() : WallClock::now();
    const std::optional<double> site_s = charter_->terms.phase == RunPhase::kRunning
                                             ? context_.clock.site_time_s(charter_->terms.run, at)
                                             : std::nullopt;
    if (camera != nullptr) {
      frame.source_time_s += site_s.value_or(0);
      return site_s.has_value();
    }
    const double due_s = duty_in(*charter_, index_).clock.frame_time_s(frame.source_time_s);
    const double early_s = site_s ? due_s - *site_s : kGlanceS / 10;
    if (early_s <= 0) {
      const bool gains = std::exchange(early_s_, early_s) < early_s;
      caught_up_ = early_s >= -most_late_s;
      if (!caught_up_ && !gains) ++context_.frames_behind;
      return caught_up_;
    }
    changed_.wait_for(lock, std::chrono::duration<double>(std::min(early_s, kGlanceS)));
  }
  return false;
}

// A node that has restarted is asked for a later frame, and passes over those before it.
void NodeCamera::judge_offline(NodeJudge& judge) {
  for (std::optional<ReadFrame> read = queue_.pop(); read;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return stopped_ ||
             (order_ && order_->frame >= read->number && charter_->terms.phase == RunPhase::kRunning);
    });
    if (stopped_) return;
    const Order order = order_.value_or(Order{});
    const auto now = charter_;
    lock.unlock();
    if (order.frame > read->number) {
      read = queue_.pop();
      continue;
    }
    FrameMotion motion = judge.judge(read->frame, *now, duty_in(*now, index_), order);
    motion.frame = read->number;
    read = queue_.pop();
    if (read) motion.next_time_s = read->frame.source_time_s;
    lock.lock();
    answer_ = encode(motion);
    answered_ = motion.frame;
    context_.motion.send(*answer_);
  }
}

void NodeCamera::judge_live(NodeJudge& judge) {
  constexpr int kFramesOfOrder = 5;  // so that a lost order is hardly missed, nor the one that ends it
  Order order;
  int age = 0;
  while (const std::optional<ReadFrame> read = queue_.pop()) {
    std::unique_lock lock(mutex_);
    if (order_ || ++age >= kFramesOfOrder) {
      order = std::exchange(order_, std::nullopt).value_or(Order{});
      age = 0;
    }
    const auto now = charter_;
    lock.unlock();
    FrameMotion motion = judge.judge(read->frame, *now, duty_in(*now, index_), order);
    motion.frame = read->number;
    motion.lost_by_source = source_->link().frames_lost;
    context_.motion.send(encode(motion));
  }
}

}  // namespace voxwatch
