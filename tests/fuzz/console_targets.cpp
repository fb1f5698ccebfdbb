// What an engine and its consoles tell each other. The first byte is the message's kind.
#include "core/codecs/bytes.h"
#include "core/remote/picture_message.h"
#include "core/remote/step_message.h"
#include "tests/fuzz/small_rig.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

using namespace remote;

constexpr std::uint64_t kRun = 7;

// What a console may change reaches the engine's kernels.
void take_edits(const Edits& edits) {
  Tuning tuning;
  tuning.site = std::make_shared<const Site>(small_site());
  tuning.settings = std::make_shared<const Settings>();
  const Tuning after = edited(tuning, edits);
  try_tracking(*after.site, *after.settings);
}

void take(const Message& message) {
  const auto kind = static_cast<Kind>(message.kind);
  if (kind > Kind::kChange) throw DamagedData();
  if (kind == Kind::kBeat) take_edits(unpack_beat(message).edits.value_or(Edits{}));
  if (kind == Kind::kIntroduction) described(unpack_introduction(message));
  if (kind == Kind::kStep) unpack_step(message, kRun, small_site());
  if (kind == Kind::kPicture) unpack_picture(message, kRun, small_site());
  if (kind == Kind::kTracks) unpack_tracks(message);
  if (kind == Kind::kLook) unpack_look(message);
  if (kind == Kind::kChange) take_edits(unpack_change(message).edits);
}

void console_message(std::string_view bytes) {
  ByteReader in(bytes);
  Message message;
  message.kind = in.get<std::uint8_t>();
  message.body = in.rest();
  try {
    take(message);
  } catch (const InputError&) {
    throw DamagedData();
  }
}

Edits some_edits() {
  Edits edits;
  edits.knobs.push_back({"carving.tolerance_px", "3"});
  CameraEdit& camera = edits.cameras.emplace_back();
  camera.masks.emplace().push_back({{0, 0}, {9, 0}, {9, 9}});
  camera.correction = CameraCorrection{*small_site().cameras.front().camera_from_world, 0.01};
  Zone& zone = edits.zones.emplace().emplace_back();
  zone.name = "yard";
  zone.shape = ZoneShape::kCylinder;
  zone.radius_m = 2;
  zone.ceiling_m = 9;
  return edits;
}

Snapshot some_step() {
  Snapshot snapshot;
  snapshot.fusion.tracks.push_back({1, {1, 2, 9}, {4, 5, 6}, Mat3::identity()});
  snapshot.fusion.tracks.back().blobs.push_back({1, 0, {5, 6}, 0.5});
  snapshot.fusion.voxels.push_back({{1, 2, 9}, 0.5F, 3});
  for (const auto& packet : small_step(0).packets) snapshot.cameras.emplace_back().motion = packet;
  return snapshot;
}

std::vector<std::string> seeds() {
  EngineDescription description;
  description.site = std::make_shared<const Site>(small_site());
  description.volume = *small_site().volume;
  Introduction introduction = introduce(description, kRun);
  introduction.settings.resize(4);
  Beat beat;
  beat.run = kRun;
  beat.seats.emplace_back();
  beat.edits = some_edits();
  beat.news.count = 1;
  beat.news.latest.emplace_back().text = "a notice";
  beat.news.open.emplace_back();
  beat.network.nodes.emplace_back().name = "mast";
  Look look;
  look.console = 1;
  look.region = Region{1, 2, 3, 40, 50, 64};
  Change change;
  change.console = 1;
  change.edits = some_edits();
  Tracks tracks;
  tracks.run = kRun;
  tracks.time_s = 1;
  tracks.tracks = some_step().fusion.tracks;
  Picture picture;
  picture.role = PictureRole::kRegion;
  picture.pixels = std::make_shared<const Preview>(Preview{{2, 2}, 1, 8, {1, 2, 3, 4}});
  PreviewEncoder encoder;
  std::vector<std::string> all;
  for (const Message& message : {pack(introduction), pack(beat), pack(look), pack(change), pack(tracks),
                                 pack_step(some_step(), kRun), pack_picture(picture, kRun, encoder)}) {
    all.push_back(static_cast<char>(message.kind) + message.body);
  }
  return all;
}

}  // namespace

std::vector<Target> console_targets() {
  return {{"console", refusing_by<DamagedData>(console_message), seeds()}};
}

}  // namespace voxwatch::fuzz
