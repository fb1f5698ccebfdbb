#include "core/remote/protocol.h"

#include <utility>

#include "core/remote/disclosure.h"
#include "core/remote/wire_forms.h"
#include "core/settings/knobs.h"
#include "core/site/site_file.h"

namespace voxwatch::remote {

// clang-format off
auto members_of(Like<KnobEdit> auto& e) { return std::tie(e.key, e.value); }
auto members_of(Like<CameraEdit> auto& e) { return std::tie(e.camera, e.masks, e.correction); }
auto members_of(Like<Edits> auto& e) { return std::tie(e.knobs, e.cameras, e.zones); }
auto members_of(Like<Introduction> auto& i) {
  return std::tie(i.run, i.site_name, i.site, i.settings, i.backend, i.backend_detail, i.first_time_s, i.last_time_s);
}
auto members_of(Like<DatedAlert> auto& a) { return std::tie(a.alert, a.utc_ms); }
auto members_of(Like<Report> auto& r) { return std::tie(r.kind, r.text, r.alert); }
auto members_of(Like<News> auto& n) { return std::tie(n.count, n.latest, n.open); }
auto members_of(Like<Seat> auto& s) { return std::tie(s.console, s.looks, s.may_change, s.changes_done); }
auto members_of(Like<Beat> auto& b) {
  return std::tie(b.run, b.state, b.seats, b.revision, b.edits, b.load, b.network, b.news);
}
auto members_of(Like<Region> auto& r) { return std::tie(r.camera, r.left, r.top, r.right, r.bottom, r.most_side_px); }
auto members_of(Like<Look> auto& l) {
  return std::tie(l.console, l.run, l.revision, l.events, l.leaving, l.previews, l.track, l.region);
}
auto members_of(Like<Change> auto& c) { return std::tie(c.console, c.run, c.number, c.edits, c.held); }
auto members_of(Like<Tracks> auto& t) { return std::tie(t.run, t.ended, t.steps, t.time_s, t.tracks); }
// clang-format on

void require_sound(const std::vector<TrackPoint>& tracks, std::size_t cameras) {
  std::uint32_t last_id = 0;
  for (const TrackPoint& track : tracks) {
    require(track.id > last_id && track.cameras >= 0 && track.cameras <= kMaxCameras);
    last_id = track.id;
    const auto& rows = track.covariance.rows;
    for (const Vec3 v : {track.position, track.velocity, track.extent_m}) require(is_moderate(v));
    for (const Vec3 row : rows) require(is_moderate(row * 1e-13));
    for (const TrackBlob& blob : track.blobs) {
      require(blob.camera >= 0 && std::cmp_less(blob.camera, cameras) && is_moderate(blob.time_s) &&
              is_moderate({blob.pixel.x, blob.pixel.y, blob.residual_px}));
    }
  }
}

Message pack(const Introduction& introduction) {
  return pack_as(Kind::kIntroduction, introduction);
}

Message pack(const Beat& beat) {
  return pack_as(Kind::kBeat, beat);
}

Message pack(const Look& look) {
  return pack_as(Kind::kLook, look);
}

Message pack(const Change& change) {
  return pack_as(Kind::kChange, change);
}

Message pack(const Tracks& tracks) {
  return pack_as(Kind::kTracks, tracks);
}

Introduction unpack_introduction(const Message& message) {
  return unpack<Introduction>(message, Kind::kIntroduction);
}

Beat unpack_beat(const Message& message) {
  auto beat = unpack<Beat>(message, Kind::kBeat);
  std::apply([](const auto&... figure) { require((is_moderate(figure.value_or(0) / 1e3) && ...)); },
             members_of(beat.load));
  require(beat.news.latest.size() <= beat.news.count && beat.network.nodes.size() <= 16 * kMaxCameras &&
          beat.network.refused >= 0 && is_moderate(static_cast<double>(beat.network.refused)));
  for (const NodeStatus& node : beat.network.nodes)
    require(
        std::ranges::all_of(node.cameras, [](int camera) { return camera >= 0 && camera < kMaxCameras; }));
  return beat;
}

Look unpack_look(const Message& message) {
  const auto look = unpack<Look>(message, Kind::kLook);
  if (const auto& region = look.region) {
    for (const std::int32_t edge : {region->left, region->top, region->right, region->bottom})
      require(edge >= 0 && edge <= kMaxPictureSide);
  }
  return look;
}

Change unpack_change(const Message& message) {
  constexpr std::size_t kMostBytes = 1U << 20U;  // some 60,000 corners
  require(message.body.size() <= kMostBytes);
  return unpack<Change>(message, Kind::kChange);
}

Tracks unpack_tracks(const Message& message) {
  auto tracks = unpack<Tracks>(message, Kind::kTracks);
  require(tracks.run != 0 && tracks.steps >= 0 && is_moderate(tracks.time_s.value_or(0)));
  require_sound(tracks.tracks, kMaxCameras);
  return tracks;
}

Introduction introduce(const EngineDescription& description, std::uint64_t run) {
  Site site = disclosed(*description.site);
  site.volume = description.volume;
  Introduction introduction;
  introduction.run = run;
  introduction.site_name = site.file;
  introduction.site = site_text(site, site.file);
  for (const Knob& knob : knobs()) {
    if (!is_private(knob))
      introduction.settings.push_back({std::string(knob.key), knob.get(description.settings)});
  }
  introduction.backend = description.backend;
  introduction.backend_detail = description.backend_detail;
  introduction.first_time_s = description.first_time_s;
  introduction.last_time_s = description.last_time_s;
  return introduction;
}

EngineDescription described(const Introduction& introduction) {
  require(introduction.run != 0 && is_moderate(introduction.first_time_s) &&
          is_moderate(introduction.last_time_s.value_or(0)));
  Site site =
      disclosed(parse_site(introduction.site, std::filesystem::path(introduction.site_name).filename()));
  require(site.volume.has_value());
  require_several_cameras(site);
  for (const SiteCamera& camera : site.cameras) camera.calibrated();

  EngineDescription description;
  description.volume = *site.volume;
  description.site = std::make_shared<const Site>(std::move(site));
  // A newer engine may have more knobs.
  for (const auto& [key, value] : introduction.settings) {
    if (const Knob* knob = find_knob(key); knob != nullptr && !is_private(*knob))
      knob->set(description.settings, value, {});
  }
  description.backend = introduction.backend;
  description.backend_detail = introduction.backend_detail;
  description.first_time_s = introduction.first_time_s;
  description.last_time_s = introduction.last_time_s;
  return description;
}

}  // namespace voxwatch::remote
