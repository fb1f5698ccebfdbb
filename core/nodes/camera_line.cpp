#include "core/nodes/camera_line.h"

#include <algorithm>
#include <utility>

#include "core/capture/live_source.h"
#include "core/codecs/bytes.h"
#include "core/files/words.h"
#include "core/site/scaled_camera.h"

namespace voxwatch {
namespace {

// A source is interrupted by a flag, which wakes nobody.
constexpr auto kGlance = std::chrono::milliseconds(100);

template <class Base>
class LineSource final : public Base {
 public:
  LineSource(std::shared_ptr<CameraLine> line, SourceInfo info) : line_(std::move(line)), info_(info) {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* /*pool*/) override { return line_->next(*this); }
  Link link() const override { return line_->link(); }
  using Base::notice;

 private:
  std::shared_ptr<CameraLine> line_;
  SourceInfo info_;
};

// It lives in its source's frame, which the source and so the line outlive.
class LineFrame final : public RemoteMotion {
 public:
  LineFrame(CameraLine& line, const FrameSource& source, std::int64_t number, double lead_s,
            std::optional<FrameMotion> motion)
      : line_(line), source_(source), number_(number), lead_s_(lead_s), motion_(std::move(motion)) {}

  double lead_s() const override { return lead_s_; }
  std::optional<Arrival> judge(Guidance guidance, const CropOrders& crops) override {
    return line_.judge(source_, std::move(motion_),
                       {.frame = number_, .guidance = std::move(guidance), .crops = crops});
  }

 private:
  CameraLine& line_;
  const FrameSource& source_;
  std::int64_t number_;
  double lead_s_;
  std::optional<FrameMotion> motion_;
};

std::shared_ptr<const Preview> shared(std::optional<Preview> crop) {
  return crop ? std::make_shared<const Preview>(std::move(*crop)) : nullptr;
}

}  // namespace

void CameraLine::hand_to(std::string node, std::uint64_t run, std::shared_ptr<Outbox> outbox) {
  {
    const std::scoped_lock lock(mutex_);
    node_ = std::move(node);
    run_ = run;
    outbox_.swap(outbox);
  }
  restart();
}

void CameraLine::restart() {
  const std::scoped_lock lock(mutex_);
  last_count_.reset();
  if (is_over()) return;
  news_.state = DutyState::kOpening;
  news_.trouble.clear();
}

void CameraLine::take(const DutyNews& news) {
  const std::scoped_lock lock(mutex_);
  if (is_over() || news.state == DutyState::kOpening) return;
  // Offline, the last answer may have been lost.
  if (!live_ && news.state == DutyState::kEnded && news.first_time_s && !has_last_) return;
  news_ = news;
  changed_.notify_all();
}

void CameraLine::take(FrameMotion motion) {
  constexpr std::size_t kMostWaiting = 64;
  const double time_s = motion.packet->source_time_s;
  const std::scoped_lock lock(mutex_);
  if (!live_) {
    if (!standing_ || motion.frame != standing_->frame) return;  // a second answer
    if (time_s != last_time_s_ || motion.next_time_s.value_or(time_s) < time_s) throw DamagedData();
    standing_.reset();
    next_time_s_ = motion.next_time_s;
    has_last_ = !next_time_s_;
    answer_ = std::move(motion);
  } else {
    const std::int64_t count = motion.frame + motion.lost_by_source;
    frames_lost_ += std::max<std::int64_t>(count - last_count_.value_or(count) - 1, 0);
    last_count_ = count;
    if (last_time_s_ >= time_s) return;  // the node before this one has given it
    last_time_s_ = time_s;
    waiting_.push_back(std::move(motion));
    for (; waiting_.size() > kMostWaiting; ++frames_lost_) waiting_.pop_front();
  }
  changed_.notify_all();
}

void CameraLine::take(FramePictures pictures) {
  const std::scoped_lock lock(mutex_);
  pictures_ = std::move(pictures);
}

void CameraLine::set_node_lost(bool lost) {
  const std::scoped_lock lock(mutex_);
  node_lost_ = lost;
}

void CameraLine::repeat_order() {
  const std::scoped_lock lock(mutex_);
  if (standing_ && outbox_ && WallClock::now() - ordered_ >= kGlance) outbox_->send(encode(*standing_));
}

void CameraLine::give_up(DutyState outcome, const std::string& why) {
  const std::scoped_lock lock(mutex_);
  if (is_over()) return;
  news_.state = outcome;
  news_.trouble = why;
  changed_.notify_all();
}

DutyNews CameraLine::news() const {
  const std::scoped_lock lock(mutex_);
  return news_;
}

std::unique_ptr<FrameSource> CameraLine::make_source(const SiteCamera& camera) {
  const std::scoped_lock lock(mutex_);
  if (real_) return std::make_unique<LineSource<LiveSource>>(shared_from_this(), SourceInfo{.live = true});
  throw_any_fault();
  next_time_s_ = news_.first_time_s;
  const SourceInfo info{.first_time_s = news_.first_time_s.value_or(0),
                        .last_time_s = news_.last_time_s,
                        .live = live_,
                        .remote_size = news_.size};
  auto source = std::make_unique<LineSource<FrameSource>>(shared_from_this(), info);
  if (news_.size && camera.size && news_.size != camera.size)
    source->notice(scaled_copy_notice("camera " + in_quotes(camera.name), *news_.size, *camera.size));
  return source;
}

void CameraLine::throw_any_fault() const {
  if (!is_over() || news_.state == DutyState::kEnded) return;
  const std::string text = "node " + in_quotes(node_) + ": " + news_.trouble;
  if (news_.state == DutyState::kInputFault) throw InputError(text);
  throw std::runtime_error(text);
}

// Offline, a frame is announced by the answer for the one before it.
std::optional<Frame> CameraLine::next(const FrameSource& source) {
  std::unique_lock lock(mutex_);
  if (live_) return next_live(source, lock);
  while (!changed_.wait_for(lock, kGlance, [&] { return next_time_s_ || is_over(); })) {
    if (source.interrupted()) return std::nullopt;
  }
  if (source.interrupted()) return std::nullopt;
  if (!next_time_s_) {
    throw_any_fault();
    return std::nullopt;
  }
  last_time_s_ = std::exchange(next_time_s_, std::nullopt);
  return Frame{.source_time_s = *last_time_s_,
               .remote = std::make_shared<LineFrame>(*this, source, announced_++, 0, std::nullopt)};
}

std::optional<Frame> CameraLine::next_live(const FrameSource& source, std::unique_lock<std::mutex>& lock) {
  changed_.wait_for(lock, kGlance, [&] { return !waiting_.empty() || is_over(); });
  if (source.interrupted()) return std::nullopt;
  if (waiting_.empty()) {
    throw_any_fault();
    return std::nullopt;
  }
  FrameMotion motion = std::move(waiting_.front());
  waiting_.pop_front();
  const double time_s = motion.packet->source_time_s;
  const double lead_s = std::min(time_s - std::exchange(given_time_s_, time_s).value_or(time_s), 1.0);
  return Frame{.source_time_s = time_s,
               .remote = std::make_shared<LineFrame>(*this, source, 0, lead_s, std::move(motion))};
}

Link CameraLine::link() const {
  const std::scoped_lock lock(mutex_);
  Link link{.unfit = !node_lost_ && (news_.unfit || news_.state > DutyState::kEnded),
            .frames_lost = frames_lost_,
            .ended = is_over() && news_.state == DutyState::kEnded && waiting_.empty()};
  if (node_lost_) {
    link.trouble = "its node " + in_quotes(node_) + " does not answer";
  } else if (!news_.trouble.empty()) {
    link.trouble = "node " + in_quotes(node_) + ": " + news_.trouble;
  }
  return link;
}

std::optional<Arrival> CameraLine::judge(const FrameSource& source, std::optional<FrameMotion> motion,
                                         Order order) {
  const CropOrders crops = order.crops;
  std::unique_lock lock(mutex_);
  order.run = run_;
  order.camera = index_;
  const bool asks = order.guidance.peak_sigma || !order.guidance.hints.empty() || crops != CropOrders{};
  if (outbox_ && (std::exchange(had_orders_, asks) || asks || !live_)) outbox_->send(encode(order));
  if (!live_) {
    standing_ = std::move(order);
    ordered_ = WallClock::now();
    while (!changed_.wait_for(lock, kGlance, [&] { return answer_ || is_over(); }) && !source.interrupted()) {
    }
    standing_.reset();
    motion = std::exchange(answer_, std::nullopt);
  }
  lock.unlock();
  return motion ? std::optional(arrival_of(*motion, crops)) : std::nullopt;
}

// Pictures come less often than motion, so the newest are shown until there are newer.
Arrival CameraLine::arrival_of(const FrameMotion& motion, const CropOrders& crops) {
  std::unique_lock lock(mutex_);
  std::optional<FramePictures> pictures = std::exchange(pictures_, std::nullopt);
  lock.unlock();
  if (pictures) {
    preview_ = pictures->preview ? decode_preview(*pictures->preview) : nullptr;
    close_ups_ = {shared(std::move(pictures->region)), shared(std::move(pictures->track)),
                  pictures->track_id};
  }
  if (!crops.region) close_ups_.region = nullptr;
  if (!crops.track || crops.track_id != close_ups_.track_id) close_ups_.track = nullptr;
  return {motion.packet, preview_, WallClock::now(), motion.motion_ms, close_ups_};
}

}  // namespace voxwatch
