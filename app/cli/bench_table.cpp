#include <algorithm>
#include <format>
#include <functional>

#include "app/cli/bench_report.h"
#include "core/files/words.h"

namespace voxwatch::cli {
namespace {

constexpr std::size_t kColumnsInBlock = 3;

std::string as_text(const Percentiles& p) {
  return std::format("{:.1f} / {:.1f} / {:.1f}", p.p50, p.p99, p.most);
}

std::string gigabytes(double bytes) {
  return std::format("{:.2f}", bytes / 1e9);
}

// A column for each measurement. A row with no cell is left out.
class Block {
 public:
  using Column = const Measurement&;

  explicit Block(std::span<const Measurement> columns) : columns_(columns) {
    for (Column column : columns) width_ = std::max(width_, column.variation.size() + 2);
  }

  void row(std::string_view name, const std::function<std::string(Column)>& cell_of) {
    std::string cells;
    for (Column column : columns_) cells += std::format("{:<{}}", cell_of(column), width_);
    cells.erase(cells.find_last_not_of(' ') + 1);
    if (!cells.empty()) text_ += std::format("{:<35}{}\n", name, cells);
  }
  const std::string& text() const { return text_; }

 private:
  std::span<const Measurement> columns_;
  std::size_t width_ = 25;
  std::string text_ = "\n";
};

using Column = Block::Column;

void add_speed(Block& block, const BenchReport& report) {
  block.row("Sets timed", [](Column c) { return std::to_string(c.run.sets); });
  block.row("Sets/s", [](Column c) { return std::format("{:.1f}", c.run.sets_per_s); });
  block.row("Ceiling, sets/s", [](Column c) {
    return c.ceiling_sets_per_s ? std::format("{:.1f} ({})", *c.ceiling_sets_per_s, c.ceiling) : "";
  });
  block.row("Share of the ceiling", [](Column c) {
    return c.ceiling_sets_per_s ? std::format("{:.0f}%", 100 * c.run.sets_per_s / *c.ceiling_sets_per_s) : "";
  });
  block.row("Times decoding alone (wall / CPU)", [](Column c) {
    if (!c.decoding) return std::string();
    return std::format("{:.2f} / {:.2f}", c.run.wall_s / c.decoding->wall_s, c.run.cpu_s / c.decoding->cpu_s);
  });
  block.row("Latency, ms (p50 / p99 / max)", [](Column c) { return as_text(c.run.latency_ms); });
  block.row("Slowest frame's motion, ms", [](Column c) { return as_text(c.run.motion_ms); });
  block.row("Carving and tracking, ms", [](Column c) { return as_text(c.run.fusion_ms); });
  block.row("  times flat out (steady / all)", [&](Column c) {
    const auto scaling = scaling_of(c, report);
    return scaling ? std::format("{:.2f} / {:.2f}", scaling->steady, scaling->whole_run) : "";
  });
  for (std::size_t i = 0; i < kStageNames.size(); ++i) {
    block.row(std::format("{:<21}{}", i == 0 ? "Thread ms a set, in" : "", kStageNames[i]),
              [i](Column c) { return std::format("{:.2f}", 1000 * c.run.stage_s_per_set[i]); });
  }
}

void add_load(Block& block) {
  block.row("Cores busy", [](Column c) { return std::format("{:.1f}", c.run.cpu_s / c.run.wall_s); });
  block.row("GPU utilisation", [](Column c) -> std::string {
    if (!c.run.device_bytes) return "";
    return c.run.gpu_percent ? std::format("{:.0f}%", *c.run.gpu_percent) : "not read";
  });
  block.row("GPU memory in use, GB", [](Column c) {
    return c.run.device_bytes ? gigabytes(static_cast<double>(*c.run.device_bytes)) : "";
  });
  block.row("Host memory, GB", [](Column c) { return c.run.host_bytes ? gigabytes(*c.run.host_bytes) : ""; });
  block.row("  of which prepared frames", [](Column c) {
    return c.footage_bytes > 0 ? gigabytes(static_cast<double>(c.footage_bytes)) : "";
  });
}

void add_accuracy(Block& block) {
  block.row("Frames dropped", [](Column c) { return std::to_string(c.run.dropped_frames); });
  block.row("Frames with too much motion", [](Column c) { return std::to_string(c.run.overflowed_frames); });
  const auto scored = [&](std::string_view name, auto cell) {
    block.row(name, [&](Column c) { return c.run.score ? std::string(cell(*c.run.score)) : ""; });
  };
  scored("Recall", [](const Score& s) { return std::format("{:.4f}", s.recall); });
  scored("False share", [](const Score& s) { return std::format("{:.4f}", s.false_share); });
  scored("Mean error, m",
         [](const Score& s) { return s.mean_error_m ? std::format("{:.3f}", *s.mean_error_m) : "no match"; });
  scored("Identity switches", [](const Score& s) { return std::to_string(s.id_switches); });
  block.row("The speed counts", [](Column c) { return c.objections.empty() ? "yes" : "no"; });
}

std::string heading(const BenchReport& report) {
  const SceneFacts& scene = report.scene;
  std::string text =
      std::format("{}: {} cameras of {} x {}, {} targets, {:.0f} MB a set\nBack end: {} ({})\n",
                  report.source, scene.cameras, scene.size.width, scene.size.height, scene.targets,
                  static_cast<double>(scene.set_bytes) / 1e6, report.backend, report.backend_detail);
  const Ceilings& ceilings = report.ceilings;
  text += std::format("Ceilings, GB/s: host memory {:.1f}", ceilings.host_copy_bytes_per_s / 1e9);
  if (ceilings.upload_bytes_per_s) {
    text += std::format(", pinned upload {:.1f}, device memory {:.0f}", *ceilings.upload_bytes_per_s / 1e9,
                        *ceilings.device_copy_bytes_per_s / 1e9);
  }
  return text + '\n';
}

std::string kernel_table(std::span<const cuda::KernelOccupancy> kernels) {
  if (kernels.empty()) return "";
  constexpr std::string_view kLine = "{:<35}{:>7}{:>11}{:>14}{:>13}{:>11}\n";
  std::string text =
      '\n' + std::format(kLine, "Kernel", "Threads", "Registers", "Shared bytes", "Local bytes", "Occupancy");
  for (const cuda::KernelOccupancy& k : kernels) {
    text += std::format(kLine, k.name, k.threads_per_block, k.registers, k.shared_bytes, k.local_bytes,
                        std::format("{:.0f}%", 100 * k.occupancy));
  }
  return text;
}

}  // namespace

std::optional<Scaling> scaling_of(const Measurement& measurement, const BenchReport& report) {
  const Measurement* plain = report.find(kWorkloads.front(), measurement.variation);
  if (!measurement.workload->scales() || plain == nullptr) return std::nullopt;
  return Scaling{measurement.run.fusion_ms.mean / plain->run.fusion_ms.mean,
                 measurement.run.all_fusion_s / plain->run.all_fusion_s};
}

std::string bench_table(const BenchReport& report) {
  std::string text = heading(report);
  const std::span<const Measurement> all = report.measurements;
  for (std::size_t first = 0; first < all.size(); first += kColumnsInBlock) {
    Block block(all.subspan(first, std::min(kColumnsInBlock, all.size() - first)));
    block.row("", [](Column c) { return std::string(c.workload->title); });
    block.row("With", [](Column c) { return c.variation; });
    add_speed(block, report);
    add_load(block);
    add_accuracy(block);
    text += block.text();
  }
  text += kernel_table(report.kernels);
  for (const Measurement& one : all) {
    if (one.objections.empty()) continue;
    text += std::format("\nThe speed of {}{} does not count: {}.", one.workload->name,
                        one.variation.empty() ? "" : " with " + one.variation, listed(one.objections, "and"));
    if (!one.advice.empty()) text += ' ' + one.advice;
  }
  return text.ends_with('\n') ? text : text + '\n';
}

}  // namespace voxwatch::cli
