#include "core/benchmark/prepared_footage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <fstream>

#include "core/simulation/simulated_camera.h"

namespace voxwatch {
namespace {

// The system's, or a container's share where that is less.
double free_memory_bytes() {
  double free_bytes = std::numeric_limits<double>::infinity();
  std::ifstream figures("/proc/meminfo");
  for (std::string word; figures >> word;) {
    if (double kilobytes = 0; word == "MemAvailable:" && figures >> kilobytes) free_bytes = kilobytes * 1024;
  }
  double limit_bytes = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> limit_bytes ? std::min(free_bytes, limit_bytes)
                                                                   : free_bytes;
}

void require_room(std::span<const SimulatedCamera> cameras) {
  constexpr double kUsableShare = 0.8;
  double bytes = 0;
  for (const SimulatedCamera& camera : cameras)
    bytes += static_cast<double>(camera.format().bytes()) * camera.frame_count();
  const double room = kUsableShare * free_memory_bytes();
  if (bytes <= room) return;
  throw InputError(
      std::format("the frames need {:.1f} GB of memory, and there is room for {:.1f} GB; give a smaller "
                  "--width or --duration",
                  bytes / 1e9, room / 1e9));
}

}  // namespace

struct PreparedFootage::Reel {
  SourceInfo info;
  std::vector<Frame> frames;
};

class PreparedFootage::ReelSource final : public FrameSource {
 public:
  explicit ReelSource(std::shared_ptr<const Reel> reel) : reel_(std::move(reel)) {}

  const SourceInfo& info() const override { return reel_->info; }
  std::optional<Frame> next(PicturePool* /*pool*/) override {
    if (interrupted() || played_ == reel_->frames.size()) return std::nullopt;
    return reel_->frames[played_++];
  }

 private:
  std::shared_ptr<const Reel> reel_;
  std::size_t played_ = 0;
};

PreparedFootage::PreparedFootage(const Simulation& simulation, const HostAllocator& allocate,
                                 const ProgressReport& report) {
  std::vector<SimulatedCamera> cameras;
  cameras.reserve(simulation.cameras().size());
  for (int i = 0; i < std::ssize(simulation.cameras()); ++i) cameras.emplace_back(simulation, i);
  require_room(cameras);

  for (const SimulatedCamera& camera : cameras) {
    report(static_cast<double>(reels_.size()) / static_cast<double>(cameras.size()));
    const int count = camera.frame_count();
    const auto reel = std::make_shared<Reel>(SourceInfo{SourceKind::kSimulation, camera.format(),
                                                        camera.fps(), 0, camera.source_time_s(count - 1)},
                                             std::vector<Frame>(count));
    tbb::parallel_for(0, count, [&](int i) {
      reel->frames[i] = {camera.source_time_s(i), {camera.format(), allocate(camera.format().bytes())}};
      camera.render(i, reel->frames[i].picture);
    });
    reels_.push_back(reel);
  }
}

std::size_t PreparedFootage::set_bytes() const {
  std::size_t bytes = 0;
  for (const auto& reel : reels_) bytes += reel->info.format->bytes();
  return bytes;
}

std::size_t PreparedFootage::largest_frame_bytes() const {
  std::size_t bytes = 0;
  for (const auto& reel : reels_) bytes = std::max(bytes, reel->info.format->bytes());
  return bytes;
}

std::vector<std::unique_ptr<FrameSource>> PreparedFootage::sources() const {
  std::vector<std::unique_ptr<FrameSource>> sources;
  sources.reserve(reels_.size());
  for (const auto& reel : reels_) sources.push_back(std::make_unique<ReelSource>(reel));
  return sources;
}

}  // namespace voxwatch
