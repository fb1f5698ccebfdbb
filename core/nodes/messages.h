// What an engine and its nodes tell each other. All but a frame's motion and pictures states how things
// stand, and is said again while it holds, so no message needs an acknowledgement. A camera's number is its
// place in the engine's site. Decoding throws DamagedData. Any thread.
#pragma once

#include <memory>
#include <optional>

#include "core/codecs/preview_codec.h"
#include "core/compute/guidance.h"
#include "core/engine/close_up.h"
#include "core/network/clock_offset.h"
#include "core/network/session.h"

namespace voxwatch {

inline constexpr double kReportPeriodS = 0.1;
// The first few messages go over the link while shared memory is set up, so a transport is named after these.
inline constexpr int kSettledReports = 4;
inline constexpr double kSilentWhenLostS = 1.5;

enum class NodeMessage : std::uint8_t { kReport, kMotion, kPictures, kBeat, kTerms, kOrder };

// ---- From a node

enum class DutyState : std::uint8_t { kOpening, kOpen, kEnded, kInputFault, kFault };

struct DutyNews {
  int camera = 0;
  DutyState state = DutyState::kOpening;
  std::string trouble;  // the fault; or why an open camera gives no frames
  bool unfit = false;
  std::optional<double> first_time_s, last_time_s;  // source times of a file; none for one with no frame
  std::optional<PictureSize> size;                  // of a file's pictures, which may be a scaled copy
};

struct Report {
  std::uint64_t process = 0;            // a random number
  std::uint64_t run = 0, revision = 0;  // of the terms that it follows
  ClockReading clock;
  std::optional<double> utc_ahead_s, delay_ms;
  double load = 0;
  std::string backend, protocol;
  std::vector<DutyNews> duties;
};

struct FrameMotion {
  std::uint64_t process = 0, run = 0;
  std::int64_t frame = 0;  // counts those that were read since the duty began
  std::int64_t lost_by_source = 0;
  double motion_ms = 0;
  std::optional<double> next_time_s;  // offline; nothing after the last frame
  std::shared_ptr<const MotionPacket> packet;
};

struct FramePictures {
  int camera = 0;
  std::optional<StoredPreview> preview;
  std::optional<Preview> region, track;
  std::uint32_t track_id = 0;
};

// ---- From the engine

// The answer to a report.
struct Beat {
  std::uint64_t process = 0, run = 0;
  ClockReading asked, answered;
  std::optional<double> site_time_s;  // once the run has begun
  bool stands = false;
};

struct Duty {
  int camera = 0;
  std::string name;
  PictureSize size;
  CameraClock clock;
  std::vector<Polygon> masks;
};

struct KnobValue {
  std::string key, value;
};

enum class RunPhase : std::uint8_t { kOpening, kRunning, kOver, kBrokenOff };

struct Terms {
  std::uint64_t run = 0;  // a random number
  std::uint64_t revision = 0;
  RunPhase phase = RunPhase::kOpening;
  bool live = false;
  int preview_side_px = 0;
  bool previews_wanted = false;
  std::vector<KnobValue> knobs;
  std::vector<Duty> duties;
};

// Offline, a frame is judged only on its order. Live, an order is for the next few frames.
struct Order {
  std::uint64_t run = 0;
  int camera = 0;
  std::int64_t frame = 0;
  Guidance guidance;
  CropOrders crops;
};

// The knobs that the engine sets for all nodes. The rest are each machine's own.
std::vector<KnobValue> shared_knobs(const Settings& settings);
// Throws InputError for a value out of range.
Settings with_shared_knobs(Settings own, const std::vector<KnobValue>& shared);

Message encode(const Report& report);
Message encode(const FrameMotion& motion);
Message encode(const FramePictures& pictures);
Message encode(const Beat& beat);
Message encode(const Terms& terms);
Message encode(const Order& order);

Report decode_report(std::string_view body);
FrameMotion decode_frame_motion(std::string_view body, const Site& site);
FramePictures decode_frame_pictures(std::string_view body);
Beat decode_beat(std::string_view body);
Terms decode_terms(std::string_view body);
Order decode_order(std::string_view body);

}  // namespace voxwatch
