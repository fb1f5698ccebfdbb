#include "core/network/envelope.h"

#include <lz4.h>
#include <lz4hc.h>

#include "core/network/wire.h"

namespace voxwatch {
namespace {

constexpr std::uint16_t kMagic = 0x5756;  // "VW"
constexpr std::size_t kMostMessages = 10'000;
constexpr std::size_t kBestRatio = 256;  // of lz4's blocks

// Empty where it would be no smaller.
std::string compressed(const std::string& plain, int level) {
  std::string packed(plain.size() - 1, '\0');
  const auto size = static_cast<int>(plain.size());
  packed.resize(level < LZ4HC_CLEVEL_MIN
                    ? LZ4_compress_default(plain.data(), packed.data(), size, size - 1)
                    : LZ4_compress_HC(plain.data(), packed.data(), size, size - 1, level));
  return packed;
}

std::string expanded(std::string_view packed, std::size_t size) {
  if (size > packed.size() * kBestRatio) throw DamagedData();
  std::string plain(size, '\0');
  if (LZ4_decompress_safe(packed.data(), plain.data(), static_cast<int>(packed.size()),
                          static_cast<int>(size)) != static_cast<int>(size)) {
    throw DamagedData();
  }
  return plain;
}

}  // namespace

std::string seal(const Envelope& envelope, const CompressionSettings& compression) {
  ByteWriter plain;
  for (const Message& message : envelope.messages) {
    put_value(message.kind, plain);
    put_value(message.body, plain);
  }
  const std::size_t size = plain.bytes().size();
  const bool worthwhile = compression.algorithm == Compression::kLz4 &&
                          static_cast<double>(size) > compression.threshold_kb * 1024;
  const std::string packed = worthwhile ? compressed(plain.bytes(), compression.level) : "";
  ByteWriter out;
  out.put<std::uint16_t>(kMagic);
  out.put<std::uint8_t>(kNetworkVersion);
  put_value(!packed.empty(), out);
  out.put<std::uint64_t>(envelope.outbox);
  out.put<std::uint64_t>(envelope.first);
  out.put<std::uint32_t>(size);
  out.bytes() += packed.empty() ? plain.bytes() : packed;
  return std::move(out.bytes());
}

Envelope unseal(std::string_view bytes) {
  ByteReader head(bytes);
  if (head.get<std::uint16_t>() != kMagic || head.get<std::uint8_t>() != kNetworkVersion) throw DamagedData();
  bool packed = false;
  get_value(head, packed);
  Envelope envelope;
  envelope.outbox = head.get<std::uint64_t>();
  envelope.first = head.get<std::uint64_t>();
  const std::size_t size = head.get<std::uint32_t>();
  if (size > kMostMessageBytes || head.rest().size() > size || (!packed && head.rest().size() != size))
    throw DamagedData();
  const std::string plain = packed ? expanded(head.rest(), size) : "";
  for (ByteReader in(packed ? plain : head.rest()); !in.at_end();) {
    if (envelope.messages.size() == kMostMessages) throw DamagedData();
    Message& message = envelope.messages.emplace_back();
    get_value(in, message.kind);
    get_value(in, message.body);
  }
  return envelope;
}

}  // namespace voxwatch
