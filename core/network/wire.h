// Values to and from the bytes of a message. A struct takes part by listing its members once:
//   auto members_of(Like<Beat> auto& beat) { return std::tie(beat.run, beat.time_s); }
// and an enum by naming its last value in last_of(). Reading throws DamagedData for whatever writing could
// not have made, and for a number that is not finite. Any thread.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <tuple>
#include <vector>

#include "core/codecs/bytes.h"
#include "kernels/common/vector.h"

namespace voxwatch {

template <class Value, class Wanted>
concept Like = std::same_as<std::remove_const_t<Value>, Wanted>;

auto members_of(Like<Vec2> auto& v) {
  return std::tie(v.x, v.y);
}
auto members_of(Like<Vec2f> auto& v) {
  return std::tie(v.x, v.y);
}
auto members_of(Like<Vec3> auto& v) {
  return std::tie(v.x, v.y, v.z);
}

// For what a decoder asks of the values, beyond their form.
inline void require(bool sound) {
  if (!sound) throw DamagedData();
}

template <class Value>
void put_value(const Value& value, ByteWriter& out) {
  if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
    out.put<std::uint8_t>(static_cast<std::uint8_t>(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    out.put<Value>(value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    out.put<std::uint32_t>(value.size());
    out.bytes() += value;
  } else if constexpr (requires { value.has_value(); }) {
    put_value(value.has_value(), out);
    if (value) put_value(*value, out);
  } else if constexpr (requires { value.size(); }) {
    out.put<std::uint32_t>(value.size());
    for (const auto& item : value) put_value(item, out);
  } else {
    std::apply([&](const auto&... member) { (put_value(member, out), ...); }, members_of(value));
  }
}

template <class Value>
void get_value(ByteReader& in, Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    const auto number = in.get<std::uint8_t>();
    if (number > 1) throw DamagedData();
    value = number == 1;
  } else if constexpr (std::is_enum_v<Value>) {
    const auto number = in.get<std::uint8_t>();
    if (number > static_cast<std::uint8_t>(last_of(value))) throw DamagedData();
    value = static_cast<Value>(number);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    value = in.get<Value>();
    if constexpr (std::is_floating_point_v<Value>) {
      if (!std::isfinite(value)) throw DamagedData();
    }
  } else if constexpr (std::is_same_v<Value, std::string>) {
    const std::size_t size = in.get_count(1);
    value = in.rest().substr(0, size);
    in = ByteReader(in.rest().substr(size));
  } else if constexpr (requires { value.has_value(); }) {
    bool present = false;
    get_value(in, present);
    typename Value::value_type item{};
    if (present) get_value(in, item);
    value = present ? Value(std::move(item)) : Value();
  } else if constexpr (requires { value.size(); }) {
    // Item by item, so that a wrong count asks for no memory.
    value.clear();
    for (std::size_t left = in.get_count(1); left > 0; --left) get_value(in, value.emplace_back());
  } else {
    std::apply([&](auto&... member) { (get_value(in, member), ...); }, members_of(value));
  }
}

template <class Value>
std::string to_wire(const Value& value) {
  ByteWriter out;
  put_value(value, out);
  return std::move(out.bytes());
}

template <class Value>
Value from_wire(std::string_view bytes) {
  ByteReader in(bytes);
  Value value{};
  get_value(in, value);
  if (!in.at_end()) throw DamagedData();
  return value;
}

}  // namespace voxwatch
