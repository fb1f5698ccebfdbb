#include "core/nodes/messages.h"

#include <algorithm>

#include "core/codecs/packet_codec.h"
#include "core/files/words.h"
#include "core/network/wire.h"
#include "core/settings/knobs.h"

namespace voxwatch {

// clang-format off
static DutyState last_of(DutyState /*any*/) { return DutyState::kFault; }
static RunPhase last_of(RunPhase /*any*/) { return RunPhase::kBrokenOff; }
static auto members_of(Like<ClockReading> auto& v) { return std::tie(v.steady_ns, v.utc_ns); }
static auto members_of(Like<PictureSize> auto& v) { return std::tie(v.width, v.height); }
static auto members_of(Like<CameraClock> auto& v) { return std::tie(v.offset_s, v.rate, v.readout_s); }
static auto members_of(Like<PixelBox> auto& v) { return std::tie(v.left, v.top, v.right, v.bottom); }
static auto members_of(Like<CropRequest> auto& v) { return std::tie(v.camera, v.box, v.most_side_px); }
static auto members_of(Like<CropOrders> auto& v) { return std::tie(v.region, v.track, v.track_id); }
static auto members_of(Like<Hint> auto& v) { return std::tie(v.centre_px, v.reach_px, v.hold, v.peak_sigma); }
static auto members_of(Like<Guidance> auto& v) { return std::tie(v.peak_sigma, v.hints); }
static auto members_of(Like<Preview> auto& v) { return std::tie(v.size, v.binning, v.bits, v.left, v.top, v.pixels); }
static auto members_of(Like<StoredPreview> auto& v) { return std::tie(v.binning, v.bits, v.black, v.white, v.jpeg); }
static auto members_of(Like<DutyNews> auto& v) { return std::tie(v.camera, v.state, v.trouble, v.unfit, v.first_time_s, v.last_time_s, v.size); }
static auto members_of(Like<Report> auto& v) { return std::tie(v.process, v.run, v.revision, v.clock, v.utc_ahead_s, v.delay_ms, v.load, v.backend, v.protocol, v.duties); }
static auto members_of(Like<FrameMotion> auto& v) { return std::tie(v.process, v.run, v.frame, v.lost_by_source, v.motion_ms, v.next_time_s); }
static auto members_of(Like<FramePictures> auto& v) { return std::tie(v.camera, v.preview, v.region, v.track, v.track_id); }
static auto members_of(Like<Beat> auto& v) { return std::tie(v.process, v.run, v.asked, v.answered, v.site_time_s, v.stands); }
static auto members_of(Like<Duty> auto& v) { return std::tie(v.camera, v.name, v.size, v.clock, v.masks); }
static auto members_of(Like<KnobValue> auto& v) { return std::tie(v.key, v.value); }
static auto members_of(Like<Terms> auto& v) { return std::tie(v.run, v.revision, v.phase, v.live, v.preview_side_px, v.previews_wanted, v.knobs, v.duties); }
static auto members_of(Like<Order> auto& v) { return std::tie(v.run, v.camera, v.frame, v.guidance, v.crops); }
// clang-format on

namespace {

constexpr double kFarPx = 1e6;
constexpr double kMostCount = 1e15;
constexpr std::size_t kLongestText = 4096;

bool within(double value, double least, double most) {
  return value >= least && value <= most;
}

bool is_time(std::optional<double> time_s) {
  return within(time_s.value_or(0), -kMaxTimeS, kMaxTimeS);
}

bool is_camera(int camera) {
  return within(camera, 0, kMaxCameras - 1);
}

bool is_near(double x_px, double y_px) {
  return within(x_px, -kFarPx, kFarPx) && within(y_px, -kFarPx, kFarPx);
}

// It is shown on one line of a terminal.
void make_plain(std::string& text) {
  require(text.size() <= kLongestText);
  text = on_one_line(std::move(text));
}

bool is_sound(const Blob& blob) {
  return is_near(blob.centre_px.x, blob.centre_px.y) && is_near(blob.min_px.x, blob.min_px.y) &&
         is_near(blob.max_px.x, blob.max_px.y) && blob.min_px.x <= blob.max_px.x &&
         blob.min_px.y <= blob.max_px.y && blob.area_px >= 0;
}

bool is_sound(PictureSize size) {
  return within(size.width, 1, kMaxPictureSide) && within(size.height, 1, kMaxPictureSide);
}

bool is_sound(const std::optional<Preview>& crop) {
  return !crop || (is_sound(crop->size) &&
                   std::ssize(crop->pixels) == std::int64_t{crop->size.width} * crop->size.height &&
                   within(crop->binning, 1, kMaxPictureSide) && within(crop->bits, 8, 16) &&
                   is_near(crop->left, crop->top) && std::ranges::max(crop->pixels) < 1 << crop->bits);
}

bool is_sound(const std::optional<CropRequest>& crop) {
  return !crop || (is_near(crop->box.left, crop->box.top) && is_near(crop->box.right, crop->box.bottom) &&
                   within(crop->most_side_px, 1, kMaxPictureSide));
}

bool is_shared(std::string_view key) {
  return key.starts_with("motion.") || (key.starts_with("capture.") && key != "capture.decoder") ||
         key == "network.ptp" || key == "network.preview_rate_hz";
}

Message message_of(NodeMessage kind, std::string body) {
  return {static_cast<std::uint8_t>(kind), std::move(body)};
}

}  // namespace

std::vector<KnobValue> shared_knobs(const Settings& settings) {
  std::vector<KnobValue> shared;
  for (const Knob& knob : knobs()) {
    if (is_shared(knob.key)) shared.push_back({std::string(knob.key), knob.get(settings)});
  }
  return shared;
}

Settings with_shared_knobs(Settings own, const std::vector<KnobValue>& shared) {
  for (const auto& [key, value] : shared) {
    const Knob* knob = find_knob(key);
    if (knob != nullptr && is_shared(key)) knob->set(own, value, Place{"the engine"});
  }
  return own;
}

Message encode(const Report& report) {
  return message_of(NodeMessage::kReport, to_wire(report));
}

Message encode(const FrameMotion& motion) {
  ByteWriter out;
  put_value(motion, out);
  put_packet(*motion.packet, out);
  return message_of(NodeMessage::kMotion, std::move(out.bytes()));
}

Message encode(const FramePictures& pictures) {
  return message_of(NodeMessage::kPictures, to_wire(pictures));
}

Message encode(const Beat& beat) {
  return message_of(NodeMessage::kBeat, to_wire(beat));
}

Message encode(const Terms& terms) {
  return message_of(NodeMessage::kTerms, to_wire(terms));
}

Message encode(const Order& order) {
  return message_of(NodeMessage::kOrder, to_wire(order));
}

Report decode_report(std::string_view body) {
  auto report = from_wire<Report>(body);
  require(within(report.load, 0, 1) && std::ssize(report.duties) <= kMaxCameras);
  make_plain(report.backend);
  make_plain(report.protocol);
  for (DutyNews& news : report.duties) {
    require(is_camera(news.camera) && is_time(news.first_time_s) && is_time(news.last_time_s) &&
            (!news.size || is_sound(*news.size)));
    make_plain(news.trouble);
  }
  return report;
}

FrameMotion decode_frame_motion(std::string_view body, const Site& site) {
  ByteReader in(body);
  FrameMotion motion;
  get_value(in, motion);
  motion.packet = get_packet(in, site);
  const MotionPacket& packet = *motion.packet;
  require(in.at_end() && within(static_cast<double>(motion.frame), 0, kMostCount) &&
          within(static_cast<double>(motion.lost_by_source), 0, kMostCount) &&
          within(motion.motion_ms, 0, 1e9) && is_time(packet.source_time_s) && is_time(motion.next_time_s) &&
          packet.binning <= kMaxPictureSide &&
          std::ranges::all_of(packet.blobs, [](const Blob& blob) { return is_sound(blob); }));
  return motion;
}

FramePictures decode_frame_pictures(std::string_view body) {
  auto pictures = from_wire<FramePictures>(body);
  const std::optional<StoredPreview>& preview = pictures.preview;
  require(is_camera(pictures.camera) && is_sound(pictures.region) && is_sound(pictures.track));
  require(!preview || (within(preview->binning, 1, kMaxPictureSide) && within(preview->bits, 8, 16) &&
                       within(preview->white, 0, 65'535) && within(preview->black, 0, preview->white)));
  return pictures;
}

Beat decode_beat(std::string_view body) {
  const auto beat = from_wire<Beat>(body);
  require(is_time(beat.site_time_s));
  return beat;
}

Terms decode_terms(std::string_view body) {
  auto terms = from_wire<Terms>(body);
  require(within(terms.preview_side_px, 0, kMaxPictureSide) && std::ssize(terms.duties) <= kMaxCameras);
  for (Duty& duty : terms.duties) {
    require(is_camera(duty.camera) && is_time(duty.clock.offset_s) && is_time(duty.clock.readout_s) &&
            within(duty.clock.rate, 0, 1e6));
    make_plain(duty.name);
    for (const Polygon& mask : duty.masks)
      require(std::ranges::all_of(mask, [](Vec2 corner) { return is_near(corner.x, corner.y); }));
  }
  return terms;
}

Order decode_order(std::string_view body) {
  auto order = from_wire<Order>(body);
  require(is_camera(order.camera) && order.frame >= 0 && is_sound(order.crops.region) &&
          is_sound(order.crops.track) && within(order.guidance.peak_sigma.value_or(0), 0, 1e4));
  for (const Hint& hint : order.guidance.hints) {
    require(is_near(hint.centre_px.x, hint.centre_px.y) && within(hint.reach_px, 0, kMaxPictureSide) &&
            within(hint.peak_sigma, 0, 1e4));
  }
  return order;
}

}  // namespace voxwatch
