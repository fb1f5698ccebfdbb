#include "core/network/batcher.h"

#include "core/network/random_name.h"

namespace voxwatch {
namespace {

// A lost datagram costs its whole batch, so a batch stays near the size of one.
constexpr std::size_t kFullBatchBytes = 60'000;
constexpr std::size_t kMostWaitingBytes = 2 * kMostMessageBytes;

}  // namespace

Batcher::Batcher(const NetworkSettings& settings, Urgency urgency,
                 std::function<void(const std::string&)> carry, std::atomic<std::int64_t>& refused)
    : batching_(settings.batching),
      compression_(settings.compression),
      most_waiting_(urgency == Urgency::kPictures ? 256 : 2048),
      carry_(std::move(carry)),
      refused_(refused),
      name_(random_name()) {
  if (!batching_.enabled) batching_.max_batch_size = 1;
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void Batcher::send(Message message) {
  if (message.body.size() + kMessageHeadBytes > kMostMessageBytes) {
    ++refused_;
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (waiting_.empty()) since_ = std::chrono::steady_clock::now();
  waiting_bytes_ += message.body.size();
  waiting_.push_back(std::move(message));
  for (; waiting_.size() > most_waiting_ || waiting_bytes_ > kMostWaitingBytes; ++first_) {
    waiting_bytes_ -= waiting_.front().body.size();
    waiting_.pop_front();
  }
  filled_.notify_one();
}

// With adaptive sizing a batch is whatever gathered while the last one left, so an idle link adds no delay.
void Batcher::work(const std::stop_token& stop) {
  constexpr auto kLastWords = std::chrono::seconds(1);
  const auto is_full = [&] {
    return std::ssize(waiting_) >= batching_.max_batch_size || waiting_bytes_ >= kFullBatchBytes;
  };
  std::optional<std::chrono::steady_clock::time_point> stopped;
  std::unique_lock lock(mutex_);
  while (filled_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
    const auto now = std::chrono::steady_clock::now();
    if (stop.stop_requested() && !stopped) stopped = now;
    if (stopped && now > *stopped + kLastWords) return;
    if (!batching_.adaptive_sizing) {
      const std::chrono::duration<double, std::milli> delay(batching_.max_delay_ms);
      filled_.wait_until(lock, stop, since_ + std::chrono::duration_cast<std::chrono::nanoseconds>(delay),
                         is_full);
    }
    const Envelope batch = take_batch();
    lock.unlock();
    carry_(seal(batch, compression_));
    lock.lock();
  }
}

Envelope Batcher::take_batch() {
  Envelope batch{name_, first_};
  std::size_t bytes = 0;
  while (!waiting_.empty() && std::ssize(batch.messages) < batching_.max_batch_size) {
    const std::size_t size = waiting_.front().body.size();
    bytes += size + kMessageHeadBytes;
    if (bytes > kFullBatchBytes && !batch.messages.empty()) break;
    waiting_bytes_ -= size;
    batch.messages.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
    ++first_;
  }
  return batch;
}

}  // namespace voxwatch
