// Shares out among the cameras what the levers give up, the least valuable first. Any thread.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/control/reading.h"
#include "core/control/regime.h"

namespace voxwatch {

// By its name, or else by its number from 0. Nothing where there is no such camera.
std::optional<int> camera_called(const std::string& word, std::span<const CameraFacts> cameras);

class Shares {
 public:
  // Sets each camera's rank, and whether it is a priority camera. All arguments must outlive it.
  Shares(std::span<const CameraFacts> cameras, const Reading& reading, const Settings& settings,
         Regime& regime);

  int working() const { return working_; }

  // In this order, as often as wanted. Each `most` leaves enough cameras in every step, and takes nothing
  // from a priority camera.
  int most_shed() const;
  void shed(int count);
  double most_drop_rate() const;
  void drop(double mean_rate);
  void scale(double mean_scale);

 private:
  std::vector<int> sheddable() const;
  std::vector<int> droppable() const;

  std::span<const CameraFacts> cameras_;
  const Reading& reading_;
  const Settings& settings_;
  Regime& regime_;
  std::vector<int> order_;  // of those with pictures, the least valuable first
  int working_ = 0;
  int shed_ = 0;
  int least_in_step_;
};

}  // namespace voxwatch
