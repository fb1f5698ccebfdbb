#include "core/codecs/packet_codec.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxwatch {
namespace {

// Far beyond any true time or figure of a blob, and small enough that what is worked out from them fits a
// float.
constexpr double kLatestS = 1e13;
constexpr float kLargest = 1e12F;

template <class Visit>
void for_blob_columns(Visit visit) {
  visit([](auto& blob) -> auto& { return blob.centre_px.x; });
  visit([](auto& blob) -> auto& { return blob.centre_px.y; });
  visit([](auto& blob) -> auto& { return blob.min_px.x; });
  visit([](auto& blob) -> auto& { return blob.min_px.y; });
  visit([](auto& blob) -> auto& { return blob.max_px.x; });
  visit([](auto& blob) -> auto& { return blob.max_px.y; });
  visit([](auto& blob) -> auto& { return blob.area_px; });
  visit([](auto& blob) -> auto& { return blob.contrast; });
  visit([](auto& blob) -> auto& { return blob.sigmas; });
}
static_assert(sizeof(Blob) == 9 * sizeof(float), "a new member of Blob needs a new version of the motion");

// Runs are stored as differences, which are small and repeat. They wrap round, so any run comes back.
void put_runs(const std::vector<Run>& runs, ByteWriter& out) {
  const auto change = [](auto member, auto last) {
    return [member, last](const Run& run) mutable {
      return static_cast<decltype(last)>(run.*member - std::exchange(last, run.*member));
    };
  };
  out.put_planes<std::uint16_t>(runs, change(&Run::y, std::uint16_t{0}));
  out.put_planes<std::uint16_t>(runs, change(&Run::first_x, std::uint16_t{0}));
  out.put_planes<std::uint16_t>(
      runs, [](const Run& run) { return static_cast<std::uint16_t>(run.last_x - run.first_x); });
  out.put_planes<std::uint32_t>(runs, change(&Run::blob, std::uint32_t{0}));
}

void get_runs(ByteReader& in, std::vector<Run>& runs) {
  in.get_planes<std::uint16_t>(runs, [](Run& run) -> auto& { return run.y; });
  in.get_planes<std::uint16_t>(runs, [](Run& run) -> auto& { return run.first_x; });
  in.get_planes<std::uint16_t>(runs, [](Run& run) -> auto& { return run.last_x; });
  in.get_planes<std::uint32_t>(runs, [](Run& run) -> auto& { return run.blob; });
  Run last;
  for (Run& run : runs) {
    run.y += last.y;
    run.first_x += last.first_x;
    run.last_x += run.first_x;
    run.blob += last.blob;
    last = run;
  }
}

// Carving trusts a packet to lie in its camera's picture.
bool fits(const MotionPacket& packet, const Site& site) {
  if (packet.camera >= std::ssize(site.cameras) || packet.sight > Sight::kFrozen || packet.binning < 1 ||
      !(std::abs(packet.source_time_s) <= kLatestS)) {
    return false;
  }
  const auto is_finite = [](const Blob& blob) {
    bool finite = true;
    for_blob_columns([&](auto column) { finite = finite && std::abs(column(blob)) <= kLargest; });
    return finite;
  };
  if (!std::isfinite(packet.listed_sigmas) || !std::ranges::all_of(packet.blobs, is_finite)) return false;
  const PictureSize size = site.cameras[packet.camera].size.value_or(PictureSize{});
  return std::ranges::all_of(packet.runs, [&](const Run& run) {
    return run.blob < packet.blobs.size() && run.first_x <= run.last_x &&
           std::int64_t{run.last_x} * packet.binning < size.width &&
           std::int64_t{run.y} * packet.binning < size.height;
  });
}

}  // namespace

void put_packet(const MotionPacket& packet, ByteWriter& out) {
  out.put<std::uint16_t>(packet.camera);
  out.put<std::uint8_t>(static_cast<std::uint8_t>(packet.sight));
  out.put<std::uint16_t>(packet.binning);
  out.put<double>(packet.source_time_s);
  out.put<float>(packet.listed_sigmas);
  out.put<std::uint32_t>(packet.blobs.size());
  for_blob_columns([&](auto column) { out.put_planes<float>(packet.blobs, column); });
  out.put<std::uint32_t>(packet.runs.size());
  put_runs(packet.runs, out);
}

std::shared_ptr<const MotionPacket> get_packet(ByteReader& in, const Site& site) {
  auto packet = std::make_shared<MotionPacket>();
  packet->camera = in.get<std::uint16_t>();
  packet->sight = static_cast<Sight>(in.get<std::uint8_t>());
  packet->binning = in.get<std::uint16_t>();
  packet->source_time_s = in.get<double>();
  packet->listed_sigmas = in.get<float>();
  packet->blobs.resize(in.get_count(sizeof(Blob)));
  for_blob_columns([&](auto column) { in.get_planes<float>(packet->blobs, column); });
  packet->runs.resize(in.get_count(10));
  get_runs(in, packet->runs);
  if (!fits(*packet, site)) throw DamagedData();
  return packet;
}

}  // namespace voxwatch
