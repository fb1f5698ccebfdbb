// Hands items from one thread to another, and never holds more than its capacity. It takes no lock: a thread
// sleeps only where the queue is full or empty. One thread pushes; any thread may pop or close.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "core/profiling/stage.h"

namespace voxwatch {

template <class Item>
class BoundedQueue {
 public:
  explicit BoundedQueue(std::size_t capacity) : slots_(capacity) {
    for (std::size_t i = 0; i < capacity; ++i) slots_[i].turn = 2 * i;
  }

  // Waits for room.
  void push(Item item) {
    for (std::uint32_t seen = changes_; !closed_ && !try_push(item); seen = changes_) changes_.wait(seen);
  }

  // Makes room, and returns the oldest item where that had to go.
  std::optional<Item> push_dropping(Item item) {
    std::optional<Item> dropped;
    while (!closed_ && !try_push(item)) {
      if (full()) {
        dropped = try_pop();
      } else {
        std::this_thread::yield();  // the slot is being emptied
      }
    }
    return dropped;
  }

  // Nothing once the queue is closed and empty.
  std::optional<Item> pop() {
    while (true) {
      const std::uint32_t seen = changes_;
      const bool closed = closed_;
      if (std::optional<Item> item = try_pop(); item || closed) return item;
      changes_.wait(seen);
    }
  }

  // For the thread that pushes.
  bool empty() const { return pushed_ == popped_; }
  bool full() const { return pushed_ - popped_ == slots_.size(); }

  // What is in it can still be taken; what is pushed from now on is thrown away.
  void close() {
    closed_ = true;
    wake();
  }

  void close_and_clear() {
    close();
    while (try_pop()) {
    }
  }

 private:
  struct Slot {
    std::atomic<std::uint64_t> turn;  // 2n while it waits for item n, and 2n + 1 while it holds it
    std::optional<Item> item;
  };

  bool try_push(Item& item) {
    const std::uint64_t number = pushed_;
    Slot& slot = slots_[number % slots_.size()];
    if (slot.turn != 2 * number) return false;
    slot.item = std::move(item);
    pushed_ = number + 1;
    slot.turn = 2 * number + 1;
    announce_change();
    return true;
  }

  std::optional<Item> try_pop() {
    while (true) {
      std::uint64_t number = popped_;
      Slot& slot = slots_[number % slots_.size()];
      if (slot.turn <= 2 * number) return std::nullopt;
      if (!popped_.compare_exchange_weak(number, number + 1)) continue;
      std::optional<Item> item = std::exchange(slot.item, std::nullopt);
      slot.turn = 2 * (number + slots_.size());
      announce_change();
      return item;
    }
  }

  void announce_change() {
    const std::uint64_t popped = popped_;
    note_queue_length(pushed_ - popped);
    wake();
  }

  void wake() {
    ++changes_;
    changes_.notify_all();
  }

  std::vector<Slot> slots_;
  std::atomic<std::uint64_t> pushed_ = 0, popped_ = 0;
  std::atomic<std::uint32_t> changes_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace voxwatch
