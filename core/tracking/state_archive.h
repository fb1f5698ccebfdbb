// Carries state into a checkpoint or out of one, so that a single list serves both ways. Each class's carry()
// names all its members in a structured binding: a new member does not compile until it is carried, or passed
// over on purpose. Restoring throws UnfitCheckpoint. One thread at a time.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>

#include "core/tracking/checkpoint.h"

namespace voxwatch {

class StateArchive {
 public:
  static StateArchive saving_into(Checkpoint& checkpoint) { return {&checkpoint, nullptr}; }
  static StateArchive restoring_from(const Checkpoint& checkpoint) { return {nullptr, &checkpoint}; }

  bool restoring() const { return from_ != nullptr; }

  template <class... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

  // What must be the same on both sides.
  void agree_on(std::uint64_t number) {
    std::uint64_t stored = number;
    carry(stored);
    require(stored == number);
  }

  // Of items that take at least `item_bytes` each, so that a wrong count asks for no memory.
  std::size_t count(std::size_t saved, std::size_t item_bytes) {
    carry(saved);
    require(!restoring() || saved <= (from_->state.size() - bytes_read_) / item_bytes);
    return saved;
  }

  static void require(bool fits) {
    if (!fits) throw UnfitCheckpoint();
  }
  void require_end() const {
    require(bytes_read_ == from_->state.size() && frames_read_ == from_->frames.size());
  }

 private:
  StateArchive(Checkpoint* into, const Checkpoint* from) : into_(into), from_(from) {}

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  void carry(Value& value) {
    carry_bytes(&value, sizeof value);
  }

  void carry(bool& value) {
    std::uint8_t byte = value ? 1 : 0;
    carry(byte);
    value = byte != 0;
  }

  template <class Value>
  void carry(std::optional<Value>& value) {
    bool present = value.has_value();
    carry(present);
    if (!present) return value.reset();
    carry(value ? *value : value.emplace());
  }

  template <class Value>
  void carry(std::vector<Value>& values) {
    values.resize(count(values.size(), 1));
    for (Value& value : values) carry(value);
  }

  // Its length is not the checkpoint's to choose.
  void carry(std::span<double>& values) {
    agree_on(values.size());
    if (!values.empty()) carry_bytes(values.data(), values.size_bytes());
  }

  void carry(std::shared_ptr<const MotionPacket>& frame) {
    if (!restoring()) return into_->frames.push_back(frame);
    require(frames_read_ < from_->frames.size());
    frame = from_->frames[frames_read_++];
  }

  void carry_bytes(void* first, std::size_t size) {
    if (!restoring()) {
      into_->state.append(static_cast<const char*>(first), size);
      return;
    }
    require(size <= from_->state.size() - bytes_read_);
    std::memcpy(first, from_->state.data() + bytes_read_, size);
    bytes_read_ += size;
  }

  Checkpoint* into_;
  const Checkpoint* from_;
  std::size_t bytes_read_ = 0;
  std::size_t frames_read_ = 0;
};

}  // namespace voxwatch
