// What `bench` has measured, and the two ways in which it is printed.
#pragma once

#include <optional>
#include <string>

#include "core/benchmark/pipeline_run.h"

namespace voxwatch::cli {

struct BenchReport {
  std::string scenario;
  int cameras = 0;
  PictureSize size;  // of the first camera
  int targets = 0;
  std::string backend, backend_detail;
  std::size_t set_bytes = 0;
  std::optional<double> upload_bytes_per_s;
  PipelineRun flat_out, paced;

  std::optional<double> ceiling_sets_per_s() const {
    if (!upload_bytes_per_s) return std::nullopt;
    return *upload_bytes_per_s / static_cast<double>(set_bytes);
  }
};

std::string bench_table(const BenchReport& report);
std::string bench_json(const BenchReport& report);

}  // namespace voxwatch::cli
