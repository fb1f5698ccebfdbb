// The two trials of the network, and what they share. Each forks its senders before it starts any thread.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <iostream>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/geometry/quantile.h"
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
    if (process_ < 0) throw std::runtime_error("no process can be started");
    if (process_ > 0) return;
    try {
      work();
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      _exit(1);
    }
    std::cout.flush();
    _exit(0);
  }
  ~Forked() {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  Forked(const Forked&) = delete;
  Forked& operator=(const Forked&) = delete;

  void wait() {
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    if (status != 0) throw std::runtime_error("a trial failed");
  }

 private:
  pid_t process_;
};

}  // namespace voxwatch::bench
