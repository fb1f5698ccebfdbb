#include "core/capture/camera_receiver.h"

#include <cmath>
#include <format>

#include "core/capture/backoff.h"
#include "core/capture/camera_connection.h"
#include "core/capture/stream_headers.h"

namespace voxwatch {
namespace {

// A decoder that is further behind skips ahead, as soon as a key frame lets it.
constexpr double kMostBehindS = 0.5;
// Where no key frame comes.
constexpr std::size_t kMostQueuedBytes = std::size_t{128} << 20;
constexpr std::size_t kMostQueuedFrames = 1000;
constexpr std::size_t kMostNotices = 100;

}  // namespace

CameraReceiver::CameraReceiver(SiteCamera camera, const LiveSettings& settings)
    : camera_(std::move(camera)),
      settings_(settings),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::optional<CodedFrame> CameraReceiver::take(double wait_s) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(wait_s), [&] { return !queue_.empty(); });
  asked_at_s_ = steady_now_s();
  if (queue_.empty()) return std::nullopt;
  CodedFrame frame = std::move(queue_.front());
  queue_.pop_front();
  queued_bytes_ -= frame.packet->size;
  return frame;
}

Link CameraReceiver::link() const {
  const std::scoped_lock lock(mutex_);
  return link_;
}

std::vector<std::string> CameraReceiver::take_notices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

void CameraReceiver::run(const std::stop_token& stop) {
  Backoff backoff(settings_.max_backoff_s);
  while (!stop.stop_requested()) {
    const double began_s = steady_now_s();
    try {
      receive(stop);
    } catch (const std::exception& error) {
      note_loss(error.what());
    }
    const std::chrono::duration<double> wait(backoff.wait_s(steady_now_s() - began_s));
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, wait, [] { return false; });
  }
}

void CameraReceiver::receive(const std::stop_token& stop) {
  CameraConnection connection(camera_, settings_, stop);
  StreamHeaders headers(connection.video());
  clock_.reconnect();
  while (true) {
    ReceivedFrame frame = connection.read();
    headers.read(*frame.packet);
    frame.packet->pts = std::llround(1e6 * clock_.time_of(frame.stamps));
    CodedFrame coded{std::move(frame.packet), headers.video(), false, frame.stamps.arrival_s};
    const std::scoped_lock lock(mutex_);
    note_clock();
    push(std::move(coded), headers.only_key_frames());
  }
}

void CameraReceiver::note_loss(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (link_.trouble.empty()) lost_at_s_ = steady_now_s();
  if (cause != link_.trouble) tell(std::format("gives no frames: {}. Trying again", cause));
  link_.trouble = cause;
  broken_ = true;
}

void CameraReceiver::note_clock() {
  link_.frames_lost += clock_.take_missed();
  for (std::string& text : clock_.take_notices()) tell(std::move(text));
}

void CameraReceiver::push(CodedFrame frame, bool only_key_frames) {
  const bool key = (frame.packet->flags & AV_PKT_FLAG_KEY) != 0;
  const auto behind = [&] {
    return !queue_.empty() && frame.arrival_s - queue_.front().arrival_s > kMostBehindS;
  };
  const auto full = [&] { return queued_bytes_ > kMostQueuedBytes || queue_.size() > kMostQueuedFrames; };
  if (only_key_frames) {
    while (behind() || full()) {
      const bool after_break = queue_.front().after_break;
      skip_oldest();
      (queue_.empty() ? frame : queue_.front()).after_break |= after_break;
    }
  } else if (full() || (key && behind())) {
    while (!queue_.empty()) skip_oldest();
    broken_ = true;
  }
  if (broken_ && !key) return;
  frame.after_break |= std::exchange(broken_, false);
  if (!std::exchange(link_.trouble, {}).empty())
    tell(std::format("is back after {:.1f} s", frame.arrival_s - lost_at_s_));
  queued_bytes_ += frame.packet->size;
  queue_.push_back(std::move(frame));
  changed_.notify_all();
}

void CameraReceiver::skip_oldest() {
  // What came while nobody was asking, as in a pause, was not wanted.
  if (queue_.front().arrival_s < asked_at_s_) ++link_.frames_lost;
  queued_bytes_ -= queue_.front().packet->size;
  queue_.pop_front();
}

void CameraReceiver::tell(std::string text) {
  if (notices_.size() < kMostNotices) notices_.push_back(std::move(text));
}

}  // namespace voxwatch
