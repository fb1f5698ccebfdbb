// The order in which the engine's own types cross to a console. A change needs a new version of the envelope.
#pragma once

#include <algorithm>

#include "core/control/regime.h"
#include "core/network/wire.h"
#include "core/remote/protocol.h"

namespace voxwatch {

// clang-format off
constexpr EngineState last_of(EngineState) { return EngineState::kFailed; }
constexpr EventKind last_of(EventKind) { return EventKind::kAlert; }
constexpr CameraState last_of(CameraState) { return CameraState::kShed; }
constexpr AlertRule last_of(AlertRule) { return AlertRule::kWorkerFailed; }
constexpr AlertLevel last_of(AlertLevel) { return AlertLevel::kCritical; }
constexpr ZoneShape last_of(ZoneShape) { return ZoneShape::kPolygon; }
constexpr NodeState last_of(NodeState) { return NodeState::kLost; }
constexpr Lever last_of(Lever) { return Lever::kBalance; }

auto members_of(Like<Mat3> auto& m) { return std::tie(m.rows[0], m.rows[1], m.rows[2]); }
auto members_of(Like<CameraCorrection> auto& c) { return std::tie(c.camera_from_world, c.clock_offset_s); }
auto members_of(Like<Zone> auto& z) {
  return std::tie(z.name, z.shape, z.min, z.max, z.centre, z.radius_m, z.corners, z.floor_m, z.ceiling_m, z.level);
}
// Its time goes beside it.
auto members_of(Like<Alert> auto& a) {
  return std::tie(a.id, a.rule, a.level, a.open, a.text, a.site_time_s, a.camera, a.track, a.correction);
}
auto members_of(Like<SystemLoad> auto& l) {
  return std::tie(l.cpu_percent, l.process_bytes, l.gpu_percent, l.gpu_used_bytes, l.gpu_total_bytes, l.gpu_celsius,
                  l.gpu_watts);
}
auto members_of(Like<NodeStatus> auto& n) {
  return std::tie(n.name, n.state, n.transport, n.backend, n.cameras, n.load, n.delay_ms, n.clock_offset_s, n.loss,
                  n.bytes_per_s);
}
auto members_of(Like<NetworkStatus> auto& n) {
  return std::tie(n.endpoint, n.secured, n.ptp, n.nodes, n.consoles, n.refused);
}
auto members_of(Like<TrackBlob> auto& b) { return std::tie(b.camera, b.time_s, b.pixel, b.residual_px); }
auto members_of(Like<TrackPoint> auto& t) {
  return std::tie(t.id, t.position, t.velocity, t.covariance, t.extent_m, t.cameras, t.measured, t.blobs);
}
auto members_of(Like<FaintSearch> auto& f) { return std::tie(f.threshold_sigma, f.cameras, f.limited); }
auto members_of(Like<StepTiming> auto& t) { return std::tie(t.motion_ms, t.fusion_ms, t.latency_ms, t.wall_s); }
// Its motion and its pictures go apart.
auto members_of(Like<CameraStatus> auto& c) {
  return std::tie(c.state, c.frames, c.dropped, c.overflows, c.shaken, c.frozen, c.last_frame_time_s,
                  c.drops.source, c.drops.queue, c.drops.late, c.drops.shed);
}
auto members_of(Like<CameraRegime> auto& c) {
  return std::tie(c.worker, c.coarseness, c.drop_rate, c.shed, c.times_shed, c.rank, c.is_priority, c.movable,
                  c.pinned, c.load);
}
auto members_of(Like<WorkerRegime> auto& w) {
  return std::tie(w.name, w.detail, w.standby, w.failed, w.load, w.streams);
}
auto members_of(Like<Decision> auto& d) { return std::tie(d.number, d.time_s, d.lever, d.what, d.why); }
auto members_of(Like<Regime> auto& r) {
  return std::tie(r.cameras, r.workers, r.scale, r.drop_rate, r.given_up, r.decisions);
}
// clang-format on

}  // namespace voxwatch

namespace voxwatch::remote {

// Far beyond any true figure, and small enough for all arithmetic that a console does with it.
inline bool is_moderate(double number) {
  return std::abs(number) <= 1e13;
}

inline bool is_moderate(Vec3 v) {
  return is_moderate(v.x) && is_moderate(v.y) && is_moderate(v.z);
}

template <class Value>
Value unpack(const Message& message, Kind kind) {
  require(message.kind == static_cast<std::uint8_t>(kind));
  return from_wire<Value>(message.body);
}

template <class Value>
Message pack_as(Kind kind, const Value& value) {
  return {static_cast<std::uint8_t>(kind), to_wire(value)};
}

// Throws DamagedData.
void require_sound(const std::vector<TrackPoint>& tracks, std::size_t cameras);

}  // namespace voxwatch::remote
