#include "bench/overload/stamped_source.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/simulation/simulated_camera.h"

namespace voxwatch::overload {
namespace {

constexpr int kSkies = 12;  // more than a camera's queue holds
constexpr int kReach = 4, kSide = 2 * kReach + 1;

class StampedSource final : public FrameSource {
 public:
  StampedSource(const Simulation& simulation, int camera, std::vector<Picture>& skies,
                std::function<bool(int, double)> plays)
      : flyers_(simulation.scenario().flyers),
        camera_(simulation, camera),
        info_{.kind = SourceKind::kSimulation,
              .format = camera_.format(),
              .fps = camera_.fps(),
              .last_time_s = camera_.source_time_s(camera_.frame_count() - 1),
              .brings_pictures = true},
        skies_(skies),
        covered_(skies.size()),
        plays_(std::move(plays)) {}
  ~StampedSource() override {
    for (std::size_t sky = 0; sky < skies_.size(); ++sky) wipe(sky);
  }

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* /*pool*/) override {
    while (frame_ < camera_.frame_count() && !plays_(frame_, camera_.source_time_s(frame_))) ++frame_;
    if (interrupted() || frame_ == camera_.frame_count()) return std::nullopt;
    do {
      sky_ = (sky_ + 1) % skies_.size();
    } while (skies_[sky_].pixels.use_count() > 1);
    wipe(sky_);
    for (const Vec2 centre : camera_.detections(frame_)) stamp(centre);
    return Frame{camera_.source_time_s(frame_++), skies_[sky_]};
  }

 private:
  struct Covered {
    std::uint8_t* first;
    std::array<std::uint8_t, kSide> levels;
  };

  void wipe(std::size_t sky) {
    for (const Covered& row : std::views::reverse(covered_[sky])) std::ranges::copy(row.levels, row.first);
    covered_[sky].clear();
  }

  void stamp(Vec2 centre) {
    const int left = static_cast<int>(std::lround(centre.x)) - kReach;
    const int top = static_cast<int>(std::lround(centre.y)) - kReach;
    const PictureSize size = info_.format->size;
    if (left < 0 || top < 0 || left + kSide > size.width || top + kSide > size.height) return;
    const auto bell = [&](double off) {
      return std::exp(-off * off / (2 * flyers_.sigma_px * flyers_.sigma_px));
    };
    std::array<double, kSide> across{};
    for (int x = 0; x < kSide; ++x) across[x] = flyers_.contrast * bell(left + x - centre.x);
    for (int y = top; y < top + kSide; ++y) {
      Covered& row = covered_[sky_].emplace_back(skies_[sky_].row<std::uint8_t>(y) + left);
      std::copy_n(row.first, kSide, row.levels.begin());
      const double down = bell(y - centre.y);
      for (int x = 0; x < kSide; ++x)
        row.first[x] = static_cast<std::uint8_t>(std::max(row.levels[x] + 0.5 - down * across[x], 0.0));
    }
  }

  Flyers flyers_;
  SimulatedCamera camera_;
  SourceInfo info_;
  std::vector<Picture>& skies_;
  std::vector<std::vector<Covered>> covered_;
  std::function<bool(int, double)> plays_;
  int frame_ = 0;
  std::size_t sky_ = 0;
};

}  // namespace

std::vector<Picture> draw_skies(Scenario scenario, int camera, const HostAllocator& allocate) {
  scenario.flyers.count = 0;
  scenario.clouds.speed_mps = 0;
  const SimulatedCamera empty(Simulation(scenario), camera);
  std::vector<Picture> skies;
  skies.reserve(kSkies);
  for (int i = 0; i < kSkies; ++i)
    empty.render(i, skies.emplace_back(empty.format(), allocate(empty.format().bytes())));
  return skies;
}

std::unique_ptr<FrameSource> open_stamped_source(const Simulation& simulation, int camera,
                                                 std::vector<Picture>& skies,
                                                 std::function<bool(int, double)> plays) {
  return std::make_unique<StampedSource>(simulation, camera, skies, std::move(plays));
}

}  // namespace voxwatch::overload
