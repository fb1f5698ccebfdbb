#include "core/recording/write_queue.h"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/capture/ffmpeg_handles.h"
#include "core/capture/frame_source.h"
#include "core/recording/checkpoints.h"
#include "core/recording/matroska_muxer.h"
#include "kernels/cuda/pictures.h"

namespace voxwatch {
namespace {

constexpr std::chrono::milliseconds kCommitInterval{250};
constexpr std::chrono::seconds kTroubleHold{3};
// A batch is written once it is this large. Offline the engine then waits, so that a crash loses little.
constexpr std::size_t kFullBatchBytes = 8 << 20;
constexpr std::size_t kMostWaitingAlerts = 100'000;
constexpr double kPreviewsPerS = 10;
constexpr double kOneGapS = 2;  // pictures that are lost closer together are one gap

// Nothing where a GPU has failed. The engine meets that too, and says so.
std::optional<std::string> pixels_of(PictureView view) {
  std::string pixels;
  if (view.on_device) {
    pixels.resize(view.format.bytes());
    try {
      cuda::download(view, reinterpret_cast<std::byte*>(pixels.data()));
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
    return pixels;
  }
  pixels.reserve(view.format.bytes());
  for (int y = 0; y < view.format.size.height; ++y) pixels.append(view.row<char>(y), view.format.row_bytes());
  return pixels;
}

}  // namespace

bool WriteQueue::Loss::is_recent() const {
  return last && Clock::now() - *last < kTroubleHold;
}

WriteQueue::WriteQueue(const EngineDescription& run, const RecordingSettings& settings)
    : level_(settings.pictures),
      capacity_bytes_(static_cast<std::size_t>(settings.queue_mb) << 20),
      steps_in_interval_(run.settings.system.target_fps * checkpoint_interval_s(settings)),
      newest_in_(run.site->cameras.size()),
      previewed_in_(run.site->cameras.size()) {
  for (const SiteCamera& camera : run.site->cameras) lanes_.push_back({camera.clock});
}

void WriteQueue::begin(bool live) {
  const std::scoped_lock lock(mutex_);
  live_ = live;
}

void WriteQueue::take_frame(int camera, const Frame& frame) {
  if (level_ < PictureLevel::kClips || !frame.picture.pixels) return;
  Lane& lane = lanes_[camera];
  if (std::exchange(lane.stream, frame.coded.stream) != frame.coded.stream) {
    lane.remuxed.reset();
    lane.broken = true;
  }
  if (!lane.remuxed) lane.remuxed = frame.coded.stream && can_remux(*frame.coded.stream);
  const auto has_no_time = [](const auto& packet) { return packet->pts == AV_NOPTS_VALUE; };
  if (*lane.remuxed && std::ranges::any_of(frame.coded.packets, has_no_time)) {
    lane.remuxed = false;
    lane.broken = true;
  }
  if (*lane.remuxed) {
    take_packets(camera, frame);
    return;
  }
  const PictureView view = frame.picture.view();
  const double time_s = lane.clock.frame_time_s(frame.source_time_s);
  const std::size_t bytes = view.format.bytes();
  if (!reserve_for_picture(bytes, time_s)) {
    lane.broken = true;
  } else if (std::optional<std::string> pixels = pixels_of(view)) {
    push({camera, frame.source_time_s, time_s, view.format, true, std::exchange(lane.broken, false), bytes,
          std::move(*pixels)});
  } else {
    release(bytes);
    note_lost_picture(time_s);
    lane.broken = true;
  }
}

// After a loss, nothing can be decoded before the next key frame.
void WriteQueue::take_packets(int camera, const Frame& frame) {
  Lane& lane = lanes_[camera];
  const CodedStream& stream = *frame.coded.stream;
  for (const auto& packet : frame.coded.packets) {
    const double source_time_s = static_cast<double>(av_sat_sub64(packet->pts, stream.first_stamp)) *
                                 stream.tick_numerator / stream.tick_denominator;
    const double time_s = lane.clock.frame_time_s(source_time_s);
    const bool key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
    const auto bytes = static_cast<std::size_t>(packet->size);
    if (lane.broken && !key) {
      if (lane.begun) note_lost_picture(time_s);
      continue;
    }
    lane.begun = true;
    if (reserve_for_picture(bytes, time_s)) {
      push({camera, source_time_s, time_s, frame.picture.format, key, std::exchange(lane.broken, false),
            bytes, QueuedPicture::Coded{frame.coded.stream, packet}});
    } else {
      lane.broken = true;
    }
  }
}

void WriteQueue::take_previews(const TappedStep& step) {
  const double time_s = step.snapshot.fusion.time_s;
  const auto tenth = static_cast<std::int64_t>(std::floor(time_s * kPreviewsPerS + 1e-6));
  for (const auto& packet : step.input.packets) {
    const auto& preview = step.snapshot.cameras[packet->camera].preview;
    if (!preview || preview->pixels.empty() || std::exchange(previewed_in_[packet->camera], tenth) == tenth)
      continue;
    const std::size_t bytes = preview->pixels.size() * sizeof(std::uint16_t);
    if (!reserve_for_picture(bytes, time_s)) continue;
    push({.camera = packet->camera,
          .bytes = bytes,
          .content = QueuedPicture::Small{step.input.number, preview}});
  }
}

bool WriteQueue::reserve_for_picture(std::size_t bytes, double time_s) {
  std::unique_lock lock(mutex_);
  const auto fits = [&] { return bytes_ + bytes <= capacity_bytes_ / 2; };
  if (!live_) room_.wait(lock, [&] { return ending_ != Ending::kGrowing || fits() || pictures_.empty(); });
  if (ending_ != Ending::kGrowing) return false;
  if (live_ && !fits()) {
    lock.unlock();
    note_lost_picture(time_s);
    return false;
  }
  bytes_ += bytes;
  return true;
}

void WriteQueue::push(QueuedPicture picture) {
  const std::scoped_lock lock(mutex_);
  if (pictures_ended_) return;
  pictures_.push_back(std::move(picture));
  for_pictures_.notify_one();
}

// It rounds as retention does.
std::int64_t WriteQueue::interval_of(std::int64_t step) const {
  return static_cast<std::int64_t>(std::floor((static_cast<double>(step) + 1e-4) / steps_in_interval_));
}

bool WriteQueue::wants_checkpoint(std::int64_t step) {
  if (!lost_last_step_ && interval_of(step) == checkpointed_in_) return false;
  const std::scoped_lock lock(mutex_);
  awaiting_room_ = lost_last_step_ && bytes_ > capacity_bytes_ / 4 * 3;
  return ending_ == Ending::kGrowing && !awaiting_room_;
}

void WriteQueue::take_step(const TappedStep& step) {
  if (status().ending != Ending::kGrowing) return;
  for (const auto& packet : step.input.packets) newest_in_[packet->camera] = step.input.number;
  QueuedStep queued = queued_form(step);
  queued.motion.newest_in = newest_in_;
  const std::size_t bytes = bytes_of(queued);
  {
    std::unique_lock lock(mutex_);
    const std::size_t full_bytes = std::min(kFullBatchBytes, capacity_bytes_ / 4);
    if (!live_) room_.wait(lock, [&] { return ending_ != Ending::kGrowing || batch_.bytes < full_bytes; });
    if (ending_ != Ending::kGrowing) return;
    const bool lost = awaiting_room_ || (live_ && bytes_ > 0 && bytes_ + bytes > capacity_bytes_);
    if (lost) note_loss(GapKind::kSteps, queued.record.time_s, lost_last_step_);
    lost_last_step_ = lost;
    if (lost) return;
    if (step.checkpoint) checkpointed_in_ = interval_of(step.input.number);
    bytes_ += bytes;
    batch_.bytes += bytes;
    batch_.steps.push_back(std::move(queued));
    if (batch_.bytes >= full_bytes) for_ledger_.notify_one();
  }
  if (level_ != PictureLevel::kNone) take_previews(step);
}

void WriteQueue::take_alert(const Alert& alert) {
  const std::scoped_lock lock(mutex_);
  if (ending_ == Ending::kGrowing && batch_.alerts.size() < kMostWaitingAlerts)
    batch_.alerts.push_back(alert);
}

void WriteQueue::note_lost_picture(double time_s) {
  const std::scoped_lock lock(mutex_);
  if (ending_ != Ending::kGrowing) return;
  note_loss(GapKind::kPictures, time_s, std::abs(time_s - pictures_lost_.gap.span.until_s) < kOneGapS);
}

void WriteQueue::note_loss(GapKind kind, double time_s, bool goes_on) {
  Loss& loss = kind == GapKind::kSteps ? steps_lost_ : pictures_lost_;
  if (loss.count++ == 0 || !goes_on) {
    loss.gap_id = ++gaps_;
    loss.gap = {kind, {time_s, time_s}};
  }
  loss.gap.span = {std::min(loss.gap.span.from_s, time_s), std::max(loss.gap.span.until_s, time_s)};
  loss.last = Clock::now();
  batch_.gaps[loss.gap_id] = loss.gap;
}

std::optional<TapTrouble> WriteQueue::trouble() const {
  const std::scoped_lock lock(mutex_);
  if (dismissed_) return std::nullopt;
  if (!cause_.empty()) return TapTrouble{AlertLevel::kCritical, cause_ + ". Tracking goes on"};
  if (steps_lost_.is_recent())
    return TapTrouble{AlertLevel::kCritical,
                      "The disk is too slow: the recording has a gap. Tracking goes on"};
  if (pictures_lost_.is_recent())
    return TapTrouble{AlertLevel::kWarning, "The recording cannot keep up, and leaves out pictures"};
  return std::nullopt;
}

LedgerBatch WriteQueue::next_batch() {
  std::unique_lock lock(mutex_);
  const auto is_last = [&] { return ending_ != Ending::kGrowing && pictures_ended_; };
  for_ledger_.wait_for(lock, kCommitInterval, [&] {
    return is_last() || batch_.bytes >= std::min(kFullBatchBytes, capacity_bytes_ / 4);
  });
  batch_.last = is_last();
  room_.notify_all();
  return std::exchange(batch_, {});
}

std::optional<QueuedPicture> WriteQueue::next_picture(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  for_pictures_.wait_for(lock, timeout, [&] { return ending_ != Ending::kGrowing || !pictures_.empty(); });
  if (pictures_.empty()) return std::nullopt;
  QueuedPicture picture = std::move(pictures_.front());
  pictures_.pop_front();
  return picture;
}

bool WriteQueue::has_no_more_pictures() const {
  const std::scoped_lock lock(mutex_);
  return ending_ != Ending::kGrowing && pictures_.empty();
}

void WriteQueue::release(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  bytes_ -= bytes;
  room_.notify_all();
}

void WriteQueue::put(StoredPreview preview) {
  const std::scoped_lock lock(mutex_);
  bytes_ += preview.jpeg.size();
  batch_.bytes += preview.jpeg.size();
  batch_.previews.push_back(std::move(preview));
}

void WriteQueue::put(const Segment& segment) {
  const std::scoped_lock lock(mutex_);
  batch_.segments[segment.id] = segment;
}

void WriteQueue::end_pictures() {
  const std::scoped_lock lock(mutex_);
  pictures_ended_ = true;
  pictures_.clear();
  for_ledger_.notify_one();
}

void WriteQueue::close(Ending ending, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (ending_ == Ending::kGrowing || (ending == Ending::kFailed && ending_ != Ending::kFailed)) {
    ending_ = ending;
    cause_ = cause;
  }
  room_.notify_all();
  for_ledger_.notify_one();
  for_pictures_.notify_one();
}

void WriteQueue::discard_pictures() {
  const std::scoped_lock lock(mutex_);
  pictures_.clear();
}

void WriteQueue::dismiss_trouble() {
  const std::scoped_lock lock(mutex_);
  dismissed_ = true;
}

RecorderStatus WriteQueue::status() const {
  const std::scoped_lock lock(mutex_);
  return {.ending = ending_,
          .cause = cause_,
          .shedding_pictures = pictures_lost_.is_recent(),
          .losing_steps = steps_lost_.is_recent(),
          .pictures_shed = pictures_lost_.count,
          .steps_lost = steps_lost_.count,
          .gaps = gaps_};
}

}  // namespace voxwatch
