#include "core/recording/step_codec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/codecs/bytes.h"
#include "core/codecs/packet_codec.h"
#include "core/recording/lz4_frame.h"
#include "core/tracking/checkpoint.h"

namespace voxwatch {
namespace {

constexpr std::size_t kPointBytes = 128;
constexpr double kLargestNumber = 1e100;  // of a point's, so that their products are finite
constexpr std::uint32_t kPlainMotion = 1, kMotionWithDrops = 2;
constexpr std::int64_t kNoStep = std::numeric_limits<std::int64_t>::min();

// Each list below is the order on the disk, for writing and for reading.
template <class Point, class Visit>
void for_numbers_of(Point& point, Visit visit) {
  auto& rows = point.covariance.rows;
  for (auto* number : {&point.position.x, &point.position.y, &point.position.z, &point.velocity.x,
                       &point.velocity.y, &point.velocity.z, &rows[0].x, &rows[1].y, &rows[2].z, &rows[0].y,
                       &rows[0].z, &rows[1].z, &point.extent_m.x, &point.extent_m.y, &point.extent_m.z}) {
    visit(*number);
  }
}

template <class Status>
auto counts_of(Status& status) {
  return std::array{&status.frames, &status.dropped, &status.overflows, &status.shaken, &status.frozen};
}

template <class Status>
auto drops_of(Status& status) {
  auto& [source, queue, late, shed] = status.drops;
  return std::array{&source, &queue, &late, &shed};
}

}  // namespace

std::string encode_points(const std::vector<TrackPoint>& tracks) {
  std::string bytes(tracks.size() * kPointBytes, '\0');
  char* place = bytes.data();
  const auto put = [&](auto number) { store_bytes(number, std::exchange(place, place + sizeof number)); };
  for (const TrackPoint& track : tracks) {
    put(track.id);
    put(static_cast<std::uint16_t>(track.cameras));
    put(static_cast<std::uint16_t>(track.measured));
    for_numbers_of(track, put);
  }
  return bytes;
}

std::vector<TrackPoint> decode_points(std::string_view bytes) {
  if (bytes.size() % kPointBytes != 0) throw DamagedData();
  std::vector<TrackPoint> tracks(bytes.size() / kPointBytes);
  ByteReader in(bytes);
  for (TrackPoint& track : tracks) {
    track.id = in.get<std::uint32_t>();
    track.cameras = in.get<std::uint16_t>();
    track.measured = (in.get<std::uint16_t>() & 1) != 0;
    for_numbers_of(track, [&](double& number) {
      number = in.get<double>();
      if (!(std::abs(number) <= kLargestNumber)) throw DamagedData();
    });
    auto& rows = track.covariance.rows;
    rows[1].x = rows[0].y;
    rows[2].x = rows[0].z;
    rows[2].y = rows[1].z;
  }
  return tracks;
}

std::string encode_motion(const StepMotion& motion) {
  ByteWriter out;
  const bool has_drops =
      std::ranges::any_of(motion.cameras, [](const CameraStatus& one) { return one.drops.total() != 0; });
  out.put<std::uint32_t>(has_drops ? kMotionWithDrops : kPlainMotion);
  out.put<std::int64_t>(motion.step.number);
  out.put<std::uint32_t>(motion.cameras.size());
  for (std::size_t i = 0; i < motion.cameras.size(); ++i) {
    const CameraStatus& status = motion.cameras[i];
    out.put<std::uint8_t>(static_cast<std::uint8_t>(status.state));
    for (const std::int64_t* count : counts_of(status)) out.put<std::int64_t>(*count);
    out.put<double>(status.last_frame_time_s);
    out.put<std::int64_t>(motion.newest_in[i].value_or(kNoStep));
    if (!has_drops) continue;
    for (const std::int64_t* count : drops_of(status)) out.put<std::int64_t>(*count);
  }
  out.put<std::uint32_t>(motion.step.packets.size());
  for (const auto& packet : motion.step.packets) put_packet(*packet, out);
  return compress_frame(out.bytes());
}

StepMotion decode_motion(std::string_view bytes, const Site& site) {
  const std::string content = expand_frame(bytes);
  ByteReader in(content);
  StepMotion motion;
  const auto layout = in.get<std::uint32_t>();
  if (layout != kPlainMotion && layout != kMotionWithDrops) throw DamagedData();
  motion.step.number = in.get<std::int64_t>();
  if (in.get<std::uint32_t>() != site.cameras.size()) throw DamagedData();
  motion.cameras.resize(site.cameras.size());
  for (CameraStatus& status : motion.cameras) {
    status.state = static_cast<CameraState>(in.get<std::uint8_t>());
    if (status.state > CameraState::kShed) throw DamagedData();
    for (std::int64_t* count : counts_of(status)) *count = in.get<std::int64_t>();
    status.last_frame_time_s = in.get<double>();
    const auto newest_in = in.get<std::int64_t>();
    motion.newest_in.push_back(newest_in != kNoStep ? std::optional(newest_in) : std::nullopt);
    if (layout != kMotionWithDrops) continue;
    for (std::int64_t* count : drops_of(status)) *count = in.get<std::int64_t>();
  }
  for (std::size_t left = in.get_count(1); left > 0; --left)
    motion.step.packets.push_back(get_packet(in, site));
  if (!in.at_end()) throw DamagedData();
  return motion;
}

std::string encode_checkpoint(const Checkpoint& checkpoint, std::int64_t step) {
  ByteWriter out;
  out.put<std::int64_t>(step);
  out.put<std::uint32_t>(checkpoint.frames.size());
  for (const auto& packet : checkpoint.frames) put_packet(*packet, out);
  out.bytes() += checkpoint.state;
  return compress_frame(out.bytes());
}

Checkpoint decode_checkpoint(std::string_view bytes, std::int64_t step, const Site& site) {
  const std::string content = expand_frame(bytes);
  ByteReader in(content);
  if (in.get<std::int64_t>() != step) throw DamagedData();
  Checkpoint checkpoint;
  for (std::size_t left = in.get_count(1); left > 0; --left)
    checkpoint.frames.push_back(get_packet(in, site));
  checkpoint.state = in.rest();
  return checkpoint;
}

}  // namespace voxwatch
