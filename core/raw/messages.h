// What an engine and a grabber say about one camera. A message is a version (2 bytes), its place in
// Message (1 byte), and its members as wire.h writes them. Only a FrameHeader has pixels after it.
// Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "core/capture/frame_source.h"
#include "core/network/clock_offset.h"

namespace voxwatch::raw {

inline constexpr std::uint16_t kVersion = 1;
inline constexpr std::size_t kMostMessageBytes = 4096;

// The grabber's first.
struct Hello {
  std::string node, camera;
  std::uint8_t kind = 0;  // a SourceKind
  PictureFormat format;
  double fps = 0, first_time_s = 0;
  std::optional<double> last_time_s;
  bool live = false;

  friend bool operator==(const Hello&, const Hello&) = default;
};

// The engine's two answers.
struct Welcome {
  std::int64_t first_frame = 0;  // of a file; it has had those before
};
struct Refusal {
  std::string why;
  bool lasting = false;  // asking this engine again will not help
};

// The engine's. While pixels fill the link an answer would be slow, so it then asks for none.
struct Ping {
  bool wants_answer = true;
};
struct Pong {
  ClockReading answered;
  Link camera;  // its losses are those since the Welcome
};

struct FrameHeader {
  std::int64_t number = 0;
  double time_s = 0;  // a file's source time, or the grabber's steady clock at a camera's capture
};

struct Notice {
  std::string text;
};

// Of a file.
struct End {
  std::int64_t frames = 0;
  std::string fault;
  bool input_to_blame = false;
};

// The engine's run is over.
struct Goodbye {};

using Message = std::variant<Hello, Welcome, Refusal, Ping, Pong, FrameHeader, Notice, End, Goodbye>;

std::string encode(const Message& message);
// Nothing for one that is malformed, too large or of another version.
std::optional<Message> decode(std::string_view bytes);
// So much of a text as a message has room for.
std::string cut_to_fit(const std::string& text);

}  // namespace voxwatch::raw
