// The two trials of the network, and what they share. Each forks its senders before it starts any thread.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <vector>

#include "core/settings/settings.h"

namespace voxwatch::bench {

// One node's motion over each transport.
void time_links(double seconds);
// One engine, and a node for every ten cameras.
void time_fusion(int cameras, double seconds, const Settings& given);

// A process that does the work, and ends with its owner at the latest.
class Forked {
 public:
  template <class Work>
  explicit Forked(Work work) : process_((std::cout.flush(), fork())) {
    if (process_ != 0) return;
    try {
      work();
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
    }
    std::cout.flush();
    _exit(0);
  }
  ~Forked() {
    if (process_ > 0) kill(process_, SIGKILL);
    wait();
  }
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;

  void wait() {
    if (process_ > 0) waitpid(process_, nullptr, 0);
    process_ = 0;
  }

 private:
  pid_t process_;
};

inline double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.empty() ? NAN
                        : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

}  // namespace voxwatch::bench
