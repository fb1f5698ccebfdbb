// Dates frames by their arrivals. A network only ever adds delay, so the quickest arrivals lie on a line,
// which gives a camera's offset and drift. The caller gives the times. One thread at a time.
#pragma once

#include <deque>

namespace voxwatch {

// For frames that the camera has stamped by a clock of its own.
class ArrivalFit {
 public:
  // When that frame would have arrived at the quickest. Stamps may be a little out of order.
  double add(double stamp_s, double arrival_s);
  // Whether the last stamp broke with those before it, so that the fit began again.
  bool jumped() const { return jumped_; }

 private:
  struct Quickest {  // of one second
    double began_s = 0;
    double stamp_s = 0;
    double lag_s = 0;  // arrival less stamp
  };

  double excess_s(const Quickest& frame) const;
  void follow_lasting_step();
  void refit();

  std::deque<Quickest> seconds_;
  double newest_stamp_s_ = 0;
  double lag_s_ = 0;  // at the newest stamp
  double drift_ = 0;
  bool jumped_ = false;
};

// For frames with no stamps: while they keep a rhythm, their count stands in for one.
class RhythmFit {
 public:
  double add(double arrival_s);

 private:
  double period_s() const;

  std::deque<double> arrivals_s_;
};

}  // namespace voxwatch
