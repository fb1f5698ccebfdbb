// A recording's blobs. Motion and checkpoints are fuzzed inside their compression, whose checksum would
// refuse every change, and are then tracked.
#include <cmath>

#include "core/codecs/bytes.h"
#include "core/codecs/preview_codec.h"
#include "core/recording/lz4_frame.h"
#include "core/recording/step_codec.h"
#include "core/tracking/fusion.h"
#include "tests/fuzz/checked_backend.h"
#include "tests/fuzz/small_rig.h"
#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

constexpr int kStoredStep = 20;

Fusion new_fusion() {
  Settings settings;
  settings.system.backend = BackendChoice::kCpu;
  settings.cpu_threads = 1;
  settings.carving.max_cells = 4096;
  static const auto real = open_backend(settings);
  return {small_site(), *small_site().volume, settings, *checked_backend(real.get())};
}

// With a confirmed track.
const Checkpoint& stored_state() {
  static const Checkpoint state = [] {
    Fusion fusion = new_fusion();
    for (int number = 0; number < kStoredStep - 1; ++number) fusion.advance(small_step(number));
    expect(fusion.advance(small_step(kStoredStep - 1)).tracks.size() == 1, "the flyer is not tracked");
    return fusion.checkpoint();
  }();
  return state;
}

void go_on(const Checkpoint& state, const Step& first) {
  Fusion fusion = new_fusion();
  try {
    fusion.restore(state);
  } catch (const UnfitCheckpoint&) {
    throw DamagedData();
  }
  for (const Step& step : {first, small_step(kStoredStep + 1, 40), small_step(kStoredStep + 2)})
    fusion.advance(step, true);
}

void motion(std::string_view bytes) {
  Step step = decode_motion(compress_frame(bytes), small_site()).step;
  step.number = kStoredStep;  // a recording holds it to its row's
  go_on(stored_state(), step);
}

void checkpoint(std::string_view bytes) {
  go_on(decode_checkpoint(compress_frame(bytes), kStoredStep, small_site()), small_step(kStoredStep));
}

void points(std::string_view bytes) {
  const std::vector<TrackPoint> tracks = decode_points(bytes);
  expect(encode_points(tracks).size() == bytes.size(), "a point is lost");
  for (const TrackPoint& track : tracks)
    expect(std::isfinite(norm(track.position) + norm(track.velocity)), "a point is not finite");
}

void compression(std::string_view bytes) {
  expect(expand_frame(compress_frame(bytes)) == bytes, "compression loses something");
  expand_frame(bytes);
}

// The row's numbers come first.
void preview(std::string_view bytes) {
  ByteReader in(bytes);
  StoredPreview stored;
  for (int* number : {&stored.binning, &stored.bits, &stored.black, &stored.white})
    *number = in.get<std::int32_t>();
  stored.jpeg = in.rest();
  const auto decoded = decode_preview(stored);
  if (!decoded) throw DamagedData();
  expect(std::ssize(decoded->pixels) == std::int64_t{decoded->size.width} * decoded->size.height,
         "pixels are missing");
}

std::string motion_seed(int specks) {
  StepMotion made;
  made.step = small_step(kStoredStep, specks);
  made.cameras.resize(made.step.packets.size());
  made.newest_in.resize(made.step.packets.size(), kStoredStep);
  made.cameras.front().drops.late = specks;
  return expand_frame(encode_motion(made));
}

std::string preview_seed() {
  Preview picture{{24, 16}, 4, 12};
  for (int i = 0; i < 24 * 16; ++i) picture.pixels.push_back(static_cast<std::uint16_t>(i * 7));
  const StoredPreview stored = PreviewEncoder().encode(picture);
  ByteWriter out;
  for (const int number : {stored.binning, stored.bits, stored.black, stored.white})
    out.put<std::int32_t>(number);
  return out.bytes() + stored.jpeg;
}

}  // namespace

std::vector<Target> recording_targets() {
  std::vector<Target> all;
  const auto add = [&](const char* name, void (*parse)(std::string_view),
                       const std::vector<std::string>& seeds) {
    all.push_back({name, refusing_by<DamagedData>(parse), seeds});
  };
  add("motion", motion, {motion_seed(0), motion_seed(40)});
  add("checkpoint", checkpoint, {expand_frame(encode_checkpoint(stored_state(), kStoredStep))});
  const TrackPoint point{7, {1, 2, 3}, {4, 5, 6}, Mat3::identity()};
  add("points", points, {encode_points({point, point})});
  add("compression", compression, {compress_frame(motion_seed(0))});
  add("preview", preview, {preview_seed()});
  return all;
}

}  // namespace voxwatch::fuzz
