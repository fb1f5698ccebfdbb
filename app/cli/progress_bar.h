// One line of progress on standard error, drawn only where that is a terminal. One thread.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace voxwatch::cli {

class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // `share` runs from 0 to 1, where the end is known. Calls that come too fast to read are skipped.
  void show(std::optional<double> share, const std::string& detail);
  // Prints a line that stays.
  void say(const std::string& line);
  void clear();

  double elapsed_s() const;

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  bool drawn_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_draw_;
};

}  // namespace voxwatch::cli
