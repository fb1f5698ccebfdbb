#include "core/remote/step_message.h"

#include "core/codecs/packet_codec.h"
#include "core/remote/wire_forms.h"

namespace voxwatch::remote {

// Counted from the step's first voxel, as floats are too coarse for a map's coordinates.
struct Cell {
  float x = 0, y = 0, z = 0, edge_m = 0;
  std::uint16_t cameras = 0;
};

struct StepMessage {
  std::uint64_t run = 0;
  std::int64_t step = 0;
  FusionResult fusion;
  Vec3 origin;
  std::vector<Cell> cells;
  std::vector<CameraStatus> cameras;
  std::string packets;
  StepTiming timing;
  std::optional<Regime> regime;
};

auto members_of(Like<Cell> auto& c) {
  return std::tie(c.x, c.y, c.z, c.edge_m, c.cameras);
}

auto members_of(Like<StepMessage> auto& s) {
  return std::tie(s.run, s.step, s.fusion.time_s, s.fusion.tracks, s.fusion.cells_overflowed,
                  s.fusion.tracks_overflowed, s.fusion.faint, s.origin, s.cells, s.cameras, s.packets,
                  s.timing, s.regime);
}

namespace {

constexpr std::size_t kMostVoxels = 16'000, kMostBlobs = 8'000, kMostRuns = 30'000;

void put_voxels(const std::vector<Voxel>& voxels, StepMessage& step) {
  if (voxels.empty()) return;
  step.origin = voxels.front().centre;
  const std::size_t count = std::min(voxels.size(), kMostVoxels);
  for (std::size_t i = 0; i < count; ++i) {
    const Voxel& voxel = voxels[i * voxels.size() / count];
    const Vec3f place = (voxel.centre - step.origin).as<float>();
    step.cells.push_back(
        {place.x, place.y, place.z, voxel.edge_m, static_cast<std::uint16_t>(voxel.cameras)});
  }
}

void put_motion(const MotionPacket& packet, std::size_t cameras, ByteWriter& out) {
  const std::size_t most_blobs = kMostBlobs / cameras;
  if (packet.blobs.size() <= most_blobs && packet.runs.size() <= kMostRuns / cameras)
    return put_packet(packet, out);
  MotionPacket less{packet.camera, packet.source_time_s, packet.sight, packet.binning, packet.listed_sigmas};
  less.blobs.resize(std::min(packet.blobs.size(), most_blobs));
  std::ranges::partial_sort_copy(packet.blobs, less.blobs, std::greater(), &Blob::sigmas, &Blob::sigmas);
  put_packet(less, out);
}

void require_sound(const CameraStatus& camera) {
  const Drops& drops = camera.drops;
  for (const std::int64_t count : {camera.frames, camera.dropped, camera.overflows, camera.shaken,
                                   camera.frozen, drops.source, drops.queue, drops.late, drops.shed}) {
    require(count >= 0 && is_moderate(static_cast<double>(count)));
  }
  require(is_moderate(camera.last_frame_time_s));
}

void require_sound(const Regime& regime, std::size_t cameras) {
  constexpr std::size_t kMostWorkers = 1024;
  require(regime.cameras.size() == cameras && regime.workers.size() <= kMostWorkers &&
          is_moderate(regime.scale) && is_moderate(regime.drop_rate));
  for (const CameraRegime& camera : regime.cameras)
    require(camera.worker >= 0 && camera.worker < std::ssize(regime.workers));
  for (const WorkerRegime& worker : regime.workers) require(worker.load >= 0 && worker.load <= 1000);
}

void require_sound(const MotionPacket& packet) {
  const auto is_near = [](Vec2f pixel) { return std::max(std::abs(pixel.x), std::abs(pixel.y)) <= 1e7F; };
  require(is_moderate(packet.source_time_s));
  for (const Blob& blob : packet.blobs)
    require(is_near(blob.centre_px) && is_near(blob.min_px) && is_near(blob.max_px));
}

}  // namespace

Message pack_step(const Snapshot& snapshot, std::uint64_t run) {
  StepMessage step;
  step.run = run;
  step.step = snapshot.step;
  step.fusion.time_s = snapshot.fusion.time_s;
  step.fusion.tracks = snapshot.fusion.tracks;
  step.fusion.cells_overflowed = snapshot.fusion.cells_overflowed;
  step.fusion.tracks_overflowed = snapshot.fusion.tracks_overflowed;
  step.fusion.faint = snapshot.fusion.faint;
  put_voxels(snapshot.fusion.voxels, step);
  step.cameras = snapshot.cameras;
  ByteWriter packets;
  for (const CameraStatus& camera : snapshot.cameras) {
    if (camera.motion) put_motion(*camera.motion, snapshot.cameras.size(), packets);
  }
  step.packets = std::move(packets.bytes());
  step.timing = snapshot.timing;
  if (snapshot.regime) step.regime = *snapshot.regime;
  return pack_as(Kind::kStep, step);
}

std::optional<Snapshot> unpack_step(const Message& message, std::uint64_t run, const Site& site) {
  auto step = unpack<StepMessage>(message, Kind::kStep);
  if (step.run != run) return std::nullopt;
  const StepTiming& timing = step.timing;
  require(step.cameras.size() == site.cameras.size() && step.step >= 0 && is_moderate(step.fusion.time_s) &&
          is_moderate(step.origin) && is_moderate(timing.wall_s) &&
          is_moderate({timing.motion_ms, timing.fusion_ms, timing.latency_ms}));
  remote::require_sound(step.fusion.tracks, site.cameras.size());
  for (const CameraStatus& camera : step.cameras) require_sound(camera);
  if (step.regime) require_sound(*step.regime, site.cameras.size());

  Snapshot snapshot;
  snapshot.step = step.step;
  snapshot.fusion = std::move(step.fusion);
  for (const Cell& cell : step.cells) {
    const Vec3 centre = step.origin + Vec3{cell.x, cell.y, cell.z};
    require(is_moderate(centre) && cell.edge_m >= 0 && is_moderate(cell.edge_m) &&
            cell.cameras <= kMaxCameras);
    snapshot.fusion.voxels.push_back({centre, cell.edge_m, cell.cameras});
  }
  snapshot.cameras = std::move(step.cameras);
  for (ByteReader in(step.packets); !in.at_end();) {
    const auto packet = get_packet(in, site);
    require_sound(*packet);
    snapshot.cameras[packet->camera].motion = packet;
  }
  snapshot.timing = timing;
  if (step.regime) snapshot.regime = std::make_shared<const Regime>(std::move(*step.regime));
  return snapshot;
}

}  // namespace voxwatch::remote
