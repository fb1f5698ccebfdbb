// What the machine would be loaded with if less were given up, by the costs that a reading measured. A worker
// counts as busy while any frame is on it, and frames overlap more as there are more of them, so a forecast
// errs on the high side. One thread.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/control/reading.h"
#include "core/control/regime.h"

namespace voxwatch {

class Forecast {
 public:
  using Orders = std::span<const CameraRegime>;

  // `measured` is what the cameras did during the reading. All arguments must outlive it.
  Forecast(std::span<const CameraFacts> cameras, std::span<const WorkerFacts> workers, const Reading& reading,
           Orders measured);

  // The highest of the loads that would grow; 0 where none would.
  double load_under(Orders orders) const;

 private:
  struct Work {
    std::vector<double> of_workers;
    double frames = 0, decoded_pixels = 0;
  };

  double cost(int camera, int coarseness) const;
  Work work_under(Orders orders) const;

  std::span<const CameraFacts> cameras_;
  std::span<const WorkerFacts> workers_;
  const Reading& reading_;
  std::vector<std::map<int, double>> load_per_pixel_;  // of each worker, by coarseness
  Work measured_;
};

}  // namespace voxwatch
