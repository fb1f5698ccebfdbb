// The consoles that an engine hears: what each has, wants and may do. One thread at a time.
#pragma once

#include <map>

#include "core/remote/protocol.h"

namespace voxwatch::remote {

// What the console that is furthest behind has.
struct Backlog {
  bool lacks_introduction = false;
  bool lacks_revision = false;
  std::uint64_t events = 0;
};

class Audience {
 public:
  explicit Audience(std::uint64_t run) : run_(run) {}

  void hear(const Look& look, Clock::time_point now);
  // Of a console that may change things.
  void hear(Change change);
  void forget_the_silent(Clock::time_point now);

  bool empty() const { return consoles_.empty(); }
  bool holds(std::uint64_t console) const { return consoles_.contains(console); }
  std::vector<Seat> seats() const;
  Backlog backlog(std::uint64_t revision) const;
  // Each is given once, and counts as done from then on.
  std::vector<Change> take_changes();
  // The engine cuts out one region and one track at a time, so consoles that want different ones take turns.
  Inspection inspection(std::size_t turn) const;

 private:
  struct Console {
    Seat seat;
    Look look;
    Clock::time_point heard;
    std::optional<Change> change;
  };

  std::uint64_t run_;
  std::map<std::uint64_t, Console> consoles_;
};

}  // namespace voxwatch::remote
