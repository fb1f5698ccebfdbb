// A video's compressed data as it came, for recording. Immutable, so any thread may read it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

struct AVPacket;
struct AVCodecParameters;
struct AVStream;

namespace voxwatch {

struct CodedStream {
  std::shared_ptr<const AVCodecParameters> parameters;
  int tick_numerator = 0, tick_denominator = 1;  // of a second
  std::int64_t first_stamp = 0;                  // source time 0
};

// What was read between two frames, in the order of decoding. It need not hold the frame that it comes with.
struct CodedPackets {
  std::shared_ptr<const CodedStream> stream;  // null where the source has none, or they have no timestamps
  std::vector<std::shared_ptr<const AVPacket>> packets;
};

// These throw std::bad_alloc. A packet's data is shared, not copied.
std::shared_ptr<AVCodecParameters> copy_of(const AVCodecParameters& parameters);
std::shared_ptr<const CodedStream> coded_stream(const AVStream& stream, std::int64_t first_stamp);
std::shared_ptr<const AVPacket> shared_packet(const AVPacket& packet);

}  // namespace voxwatch
