// What an engine and its consoles say to one another. Any message may be lost, so each side keeps repeating
// its state: a console what it has and wants, the engine what it has done. Any thread.
#pragma once

#include <chrono>
#include <string>

#include "core/engine/network_status.h"
#include "core/network/keys.h"
#include "core/network/random_name.h"
#include "core/network/session.h"
#include "core/remote/edits.h"

namespace voxwatch::remote {

using Clock = std::chrono::steady_clock;

inline constexpr auto kBeatInterval = std::chrono::milliseconds(100);
// After so long without a word, the other end counts as gone.
inline constexpr auto kSilence = std::chrono::milliseconds(2500);

enum class Kind : std::uint8_t { kBeat, kIntroduction, kStep, kPicture, kTracks, kLook, kChange };

// A subject has a key of its own, so that only those who want it get it.
inline std::string key_of(std::string_view base, std::string_view subject) {
  return std::string(base).append("/").append(subject);
}
inline constexpr std::string_view kRunSubject = "run", kStepsSubject = "steps", kPicturesSubject = "pictures",
                                  kTracksSubject = "tracks";

// The engine's description, sent while a console lacks it.
struct Introduction {
  std::uint64_t run = 0;
  std::string site_name, site;  // a site file's text, with the volume
  std::vector<KnobEdit> settings;
  std::string backend, backend_detail;
  double first_time_s = 0;
  std::optional<double> last_time_s;
};

struct DatedAlert {
  Alert alert;
  std::int64_t utc_ms = 0;
};

struct Report {
  EventKind kind = EventKind::kNotice;
  std::string text;
  std::optional<DatedAlert> alert;
};

struct News {
  std::uint64_t count = 0;     // of all the run's events
  std::vector<Report> latest;  // the last of them, while a console lacks any
  std::vector<DatedAlert> open;
};

// What the engine has heard from one console.
struct Seat {
  std::uint64_t console = 0;
  std::uint64_t looks = 0;
  bool may_change = false;
  std::uint64_t changes_done = 0;
};

struct Beat {
  std::uint64_t run = 0;
  EngineState state = EngineState::kReady;
  std::vector<Seat> seats;
  std::uint64_t revision = 0;
  std::optional<Edits> edits;  // since the introduction, while a console lacks that revision
  SystemLoad load;
  NetworkStatus network;
  News news;
};

struct Region {
  std::uint16_t camera = 0;
  std::int32_t left = 0, top = 0, right = 0, bottom = 0;
  std::uint16_t most_side_px = 0;
};

// From any console.
struct Look {
  std::uint64_t console = 0;
  std::uint64_t run = 0;  // whose introduction it has; the next two count only with it
  std::uint64_t revision = 0;
  std::uint64_t events = 0;
  bool leaving = false;
  bool previews = false;
  std::optional<std::uint32_t> track;
  std::optional<Region> region;
};

// Every console sends these, if only empty ones: whether they arrive tells it its permission.
struct Change {
  std::uint64_t console = 0;
  std::uint64_t run = 0;
  std::uint64_t number = 0;
  Edits edits;  // all that have not been confirmed
  std::optional<bool> held;
};

// For those who want the tracks alone: every step, and the state between steps.
struct Tracks {
  std::uint64_t run = 0;
  bool ended = false;
  std::int64_t steps = 0;        // so far, with this one
  std::optional<double> time_s;  // nothing where this is no step
  std::vector<TrackPoint> tracks;
};

Message pack(const Introduction& introduction);
Message pack(const Beat& beat);
Message pack(const Look& look);
Message pack(const Change& change);
Message pack(const Tracks& tracks);

// These throw DamagedData, also for a message of another kind.
Introduction unpack_introduction(const Message& message);
Beat unpack_beat(const Message& message);
Look unpack_look(const Message& message);
Change unpack_change(const Message& message);
Tracks unpack_tracks(const Message& message);

Introduction introduce(const EngineDescription& description, std::uint64_t run);
// Throws DamagedData or InputError.
EngineDescription described(const Introduction& introduction);

}  // namespace voxwatch::remote
