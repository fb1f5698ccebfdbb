// The outbox: gathers messages into envelopes, and hands each to whatever carries it. Any thread.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/network/envelope.h"

namespace voxwatch {

class Batcher final : public Outbox {
 public:
  // `carry` runs on the batcher's thread, and may wait. `refused` counts messages that are too large.
  Batcher(const NetworkSettings& settings, Urgency urgency, std::function<void(const std::string&)> carry,
          std::atomic<std::int64_t>& refused);

  void send(Message message) override;

 private:
  void work(const std::stop_token& stop);
  Envelope take_batch();

  BatchingSettings batching_;
  CompressionSettings compression_;
  std::size_t most_waiting_;
  std::function<void(const std::string&)> carry_;
  std::atomic<std::int64_t>& refused_;
  std::uint64_t name_;

  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::deque<Message> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::uint64_t first_ = 0;  // the number of the oldest that waits
  std::chrono::steady_clock::time_point since_;
  std::jthread thread_;
};

}  // namespace voxwatch
