#include "core/raw/messages.h"

#include "core/network/wire.h"
#include "core/site/site.h"

namespace voxwatch::raw {

auto members_of(Like<Hello> auto& m) {
  return std::tie(m.node, m.camera, m.kind, m.format.size.width, m.format.size.height, m.format.bits, m.fps,
                  m.first_time_s, m.last_time_s, m.live);
}
auto members_of(Like<Welcome> auto& m) {
  return std::tie(m.first_frame);
}
auto members_of(Like<Refusal> auto& m) {
  return std::tie(m.why, m.lasting);
}
auto members_of(Like<Ping> auto& m) {
  return std::tie(m.wants_answer);
}
auto members_of(Like<Pong> auto& m) {
  return std::tie(m.answered.steady_ns, m.answered.utc_ns, m.camera.trouble, m.camera.unfit,
                  m.camera.frames_lost);
}
auto members_of(Like<FrameHeader> auto& m) {
  return std::tie(m.number, m.time_s);
}
auto members_of(Like<Notice> auto& m) {
  return std::tie(m.text);
}
auto members_of(Like<End> auto& m) {
  return std::tie(m.frames, m.fault, m.input_to_blame);
}
auto members_of(Like<Goodbye> auto& /*nothing*/) {
  return std::tie();
}

namespace {

constexpr std::int64_t kMostFrames = std::int64_t{1} << 40;
constexpr double kMostFps = 1e6;

bool is_count(std::int64_t frames) {
  return frames >= 0 && frames <= kMostFrames;
}
bool is_time(double time_s) {
  return std::abs(time_s) <= kMaxTimeS;
}
bool is_side(int pixels) {
  return pixels >= 1 && pixels <= kMaxPictureSide;
}

bool is_sound(const Hello& m) {
  const auto kind = static_cast<SourceKind>(m.kind);
  return kind <= SourceKind::kSimulation && kind != SourceKind::kDetections && is_side(m.format.size.width) &&
         is_side(m.format.size.height) && m.format.bits >= 8 && m.format.bits <= 16 && m.fps >= 0 &&
         m.fps <= kMostFps && is_time(m.first_time_s) && is_time(m.last_time_s.value_or(0));
}
bool is_sound(const Welcome& m) {
  return is_count(m.first_frame);
}
bool is_sound(const Pong& m) {
  return is_count(m.camera.frames_lost);
}
bool is_sound(const FrameHeader& m) {
  return is_count(m.number) && is_time(m.time_s);
}
bool is_sound(const End& m) {
  return is_count(m.frames);
}
bool is_sound(const auto& /*any other*/) {
  return true;
}

template <std::size_t Place = 0>
std::optional<Message> decode_kind(std::size_t kind, std::string_view body) {
  if constexpr (Place == std::variant_size_v<Message>) {
    return std::nullopt;
  } else {
    if (kind != Place) return decode_kind<Place + 1>(kind, body);
    auto message = from_wire<std::variant_alternative_t<Place, Message>>(body);
    if (!is_sound(message)) return std::nullopt;
    return Message(std::move(message));
  }
}

}  // namespace

std::string encode(const Message& message) {
  ByteWriter out;
  out.put<std::uint16_t>(kVersion);
  out.put<std::uint8_t>(message.index());
  std::visit([&](const auto& body) { put_value(body, out); }, message);
  return std::move(out.bytes());
}

std::optional<Message> decode(std::string_view bytes) {
  if (bytes.size() > kMostMessageBytes) return std::nullopt;
  try {
    ByteReader in(bytes);
    if (in.get<std::uint16_t>() != kVersion) return std::nullopt;
    const std::size_t kind = in.get<std::uint8_t>();
    return decode_kind(kind, in.rest());
  } catch (const DamagedData&) {
    return std::nullopt;
  }
}

std::string cut_to_fit(const std::string& text) {
  std::size_t size = kMostMessageBytes / 2;
  if (text.size() <= size) return text;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;  // not inside a character
  return text.substr(0, size) + "...";
}

}  // namespace voxwatch::raw
