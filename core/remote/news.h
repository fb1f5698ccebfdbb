// A run's events and open alerts, on their way to consoles. Events may be missed, and are then counted; the
// open alerts are repeated, so each console ends with the right ones. One thread at a time.
#pragma once

#include <deque>
#include <map>

#include "core/remote/protocol.h"

namespace voxwatch::remote {

class NewsWriter {
 public:
  void add(const Event& event);
  // For consoles that have heard at least so many events.
  News since(std::uint64_t heard) const;

 private:
  std::uint64_t count_ = 0;
  std::deque<Report> latest_;
  std::map<std::uint64_t, DatedAlert> open_;
};

class NewsReader {
 public:
  // The events that are new. Throws DamagedData, and has then taken nothing.
  std::vector<Event> take(const News& news, const Site& site);
  std::uint64_t heard() const { return heard_; }

 private:
  void settle_alerts(const std::vector<DatedAlert>& open, std::vector<Event>& events);
  void tell(const Alert& alert, std::vector<Event>& events);

  std::uint64_t heard_ = 0;
  bool is_first_ = true;
  std::map<std::uint64_t, Alert> open_;
};

}  // namespace voxwatch::remote
