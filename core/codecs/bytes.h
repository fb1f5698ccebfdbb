// Numbers to and from little-endian bytes, whatever the machine's own order. One thread at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace voxwatch {

// Stored bytes that are not what was written.
class DamagedData : public std::runtime_error {
 public:
  DamagedData() : std::runtime_error("damaged data") {}
};

template <class Number>
using BitsOf = std::conditional_t<
    sizeof(Number) == 8, std::uint64_t,
    std::conditional_t<sizeof(Number) == 4, std::uint32_t,
                       std::conditional_t<sizeof(Number) == 2, std::uint16_t, std::uint8_t>>>;

// The number's bytes lie `stride` apart.
template <class Number>
void store_bytes(Number value, char* first, std::size_t stride = 1) {
  const auto bits = std::bit_cast<BitsOf<Number>>(value);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof bits; ++i) first[i * stride] = static_cast<char>(bits >> (8 * i));
}

template <class Number>
Number load_bytes(const char* first, std::size_t stride = 1) {
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof(Number); ++i)
    bits |= std::uint64_t{static_cast<unsigned char>(first[i * stride])} << (8 * i);
  return std::bit_cast<Number>(static_cast<BitsOf<Number>>(bits));
}

class ByteWriter {
 public:
  template <class Number>
  void put(std::type_identity_t<Number> value) {
    store_bytes(value, extend(sizeof(Number)));
  }

  // One number of each item: all their lowest bytes, then all their next. Neighbours' high bytes are mostly
  // alike, which lz4 can then see.
  template <class Number, class Items, class Pick>
  void put_planes(const Items& items, Pick pick) {
    const std::size_t count = items.size();
    char* place = extend(count * sizeof(Number));
    for (const auto& item : items) store_bytes<Number>(pick(item), place++, count);
  }

  char* extend(std::size_t count) {
    bytes_.resize(bytes_.size() + count);
    return bytes_.data() + bytes_.size() - count;
  }
  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

// Throws DamagedData at the end of its bytes.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class Number>
  Number get() {
    return load_bytes<Number>(take(sizeof(Number)));
  }

  template <class Number, class Items, class Reach>
  void get_planes(Items& items, Reach reach) {
    const std::size_t count = items.size();
    const char* place = take(count * sizeof(Number));
    for (auto& item : items) reach(item) = load_bytes<Number>(place++, count);
  }

  // Of items that take at least `item_bytes` each, so that a wrong count asks for no memory.
  std::size_t get_count(std::size_t item_bytes) {
    const std::size_t count = get<std::uint32_t>();
    if (count * item_bytes > rest_.size()) throw DamagedData();
    return count;
  }

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

 private:
  const char* take(std::size_t count) {
    if (count > rest_.size()) throw DamagedData();
    const char* first = rest_.data();
    rest_.remove_prefix(count);
    return first;
  }

  std::string_view rest_;
};

}  // namespace voxwatch
