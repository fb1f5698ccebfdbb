// The two ways in which `bench` prints what it has measured, and its comparison with an earlier run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/benchmark/bench_session.h"

namespace voxwatch::cli {

std::string bench_table(const BenchReport& report);
std::string bench_json(const BenchReport& report);

// The time of carving and tracking, over that of `flat_out` in the same report.
struct Scaling {
  double steady = 0;
  double whole_run = 0;  // with the first steps, in which every target must be found
};
std::optional<Scaling> scaling_of(const Measurement& measurement, const BenchReport& report);

// What `bench --json` once printed.
class Baseline {
 public:
  // Throws InputError.
  explicit Baseline(const std::filesystem::path& file);

  std::vector<const Workload*> workloads() const;
  // Throws InputError unless its scene, as given, and its back end were these.
  void require_same(const SceneFacts& scene, const std::string& backend) const;

  struct Verdict {
    std::string line;
    bool worse = false;
  };
  // One for each figure that both have. Throws InputError where they share no workload, or are of different
  // scenes or back ends.
  std::vector<Verdict> compare(const BenchReport& report, double threshold) const;

 private:
  struct Figures {
    const Workload* workload = nullptr;
    SceneFacts scene;
    double sets_per_s = 0, p99_ms = 0;
    std::optional<double> gpu_bytes, recall, false_share;
    bool counts = false;
  };

  std::filesystem::path file_;
  std::string backend_;
  SceneFacts scene_;
  std::vector<Figures> runs_;
};

}  // namespace voxwatch::cli
