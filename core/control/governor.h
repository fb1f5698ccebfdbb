// Adaptive control as a whole: readings in, a regime out. Under pressure it drops frames at once, lowers the
// scale until it need not, and sheds cameras where neither is enough. It takes back what the forecast
// has room for, the scale last. It has no clock and does no I/O, so the same readings give the same
// decisions. One thread.
#pragma once

#include <string>
#include <vector>

#include "core/control/balancer.h"
#include "core/control/forecast.h"
#include "core/control/levers.h"

namespace voxwatch {

class Governor {
 public:
  Governor(std::vector<CameraFacts> cameras, std::vector<WorkerFacts> workers, const Settings& settings);
  Governor(const Governor&) = delete;
  Governor& operator=(const Governor&) = delete;

  // About ten times a second.
  const Regime& update(const Reading& reading, const Settings& settings);
  const Regime& regime() const { return regime_; }

  // A sentence for each camera or worker that the settings name and that is not there.
  std::vector<std::string> unknown_names(const Settings& settings) const;

 private:
  struct Levers {
    int shed = 0;
    double drop_rate = 0, scale = 1;

    bool operator==(const Levers&) const = default;
  };

  void give_up_work(const Reading& reading, const Pressure& pressure, const Forecast& forecast,
                    const Settings& settings);
  void note_changes(const Regime& before, const Reading& reading, const Pressure& pressure);
  void decide(const Reading& reading, Lever lever, std::string what, std::string why);
  std::string given_up(double full_scale) const;

  std::vector<CameraFacts> cameras_;
  std::vector<WorkerFacts> workers_;
  PressureGauge gauge_;
  DropController dropping_;
  QualityController quality_;
  ShedController shedding_;
  std::vector<StreamController> streams_;
  Balancer balancer_;
  Levers levers_;
  double moved_s_ = 0;  // when a lever or a camera last did
  // When cameras were last taken back, and how many work once they have all had a key frame.
  double taken_back_s_ = 0;
  int working_again_ = 0;
  double peak_load_ = 0;
  bool spent_ = false;
  Regime regime_;
  std::uint64_t decisions_ = 0;
};

}  // namespace voxwatch
