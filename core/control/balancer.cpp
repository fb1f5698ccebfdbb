#include "core/control/balancer.h"

#include <algorithm>
#include <format>
#include <functional>

#include "core/control/shares.h"
#include "core/settings/flow_text.h"

namespace voxwatch {
namespace {

// A worker with time to spare gains nothing by handing work to a slower one.
constexpr double kWorthRelieving = 0.6;
// Under pressure the interval is cut to what the smoothed loads need to show the last move.
constexpr double kUrgentIntervalS = 1;

double pixels_judged(const CameraFacts& camera, const CameraRegime& regime) {
  return regime.shed ? 0 : camera.pixels * (1 - regime.drop_rate);
}

}  // namespace

Balancer::Balancer(std::span<const CameraFacts> cameras, std::span<const WorkerFacts> workers)
    : cameras_(cameras), workers_(workers), load_per_pixel_(workers.size()) {}

// Standbys serve only where no other does.
std::vector<int> Balancer::open_workers(const Reading& reading, bool gpus_first) const {
  std::vector<int> open;
  for (int i = 0; i < std::ssize(workers_); ++i) {
    if (!reading.workers[i].failed && !reading.workers[i].full) open.push_back(i);
  }
  const auto prefer = [&](auto is_better) {
    if (std::ranges::any_of(open, is_better)) std::erase_if(open, std::not_fn(is_better));
  };
  prefer([&](int i) { return !workers_[i].standby; });
  if (gpus_first) prefer([&](int i) { return workers_[i].is_gpu; });
  return open;
}

void Balancer::pin(const Reading& reading, const BalancingSettings& settings, Regime& regime) const {
  for (CameraRegime& camera : regime.cameras) camera.pinned = false;
  for (const auto& [word, worker_name] : pairs_in(settings.pinned)) {
    const auto index = camera_called(word, cameras_);
    const auto worker = std::ranges::find(workers_, worker_name, &WorkerFacts::name) - workers_.begin();
    if (!index || worker == std::ssize(workers_) || !regime.cameras[*index].movable) continue;
    const WorkerReading& state = reading.workers[worker];
    if (state.failed || (state.full && reading.cameras[*index].worker != worker)) continue;
    regime.cameras[*index].pinned = true;
    regime.cameras[*index].worker = static_cast<int>(worker);
  }
}

void Balancer::deal(const Reading& reading, Balancing strategy, Regime& regime) const {
  const bool in_turn = strategy == Balancing::kRoundRobin;
  const std::vector<int> open = open_workers(reading, !in_turn);
  const auto count = std::ranges::count(regime.cameras, true, &CameraRegime::movable);
  if (open.empty()) return;
  std::size_t dealt = 0;
  for (CameraRegime& camera : regime.cameras) {
    if (!camera.movable) continue;
    camera.worker = open[in_turn ? dealt % open.size() : dealt * open.size() / count];
    ++dealt;
  }
}

void Balancer::learn_costs(const Reading& reading, const Regime& regime) {
  for (int worker = 0; worker < std::ssize(workers_); ++worker) {
    double load = 0, pixels = 0;
    for (std::size_t i = 0; i < cameras_.size(); ++i) {
      if (reading.cameras[i].worker != worker || !reading.cameras[i].working) continue;
      load += reading.cameras[i].load;
      pixels += pixels_judged(cameras_[i], regime.cameras[i]);
    }
    if (pixels > 0 && load > 0) load_per_pixel_[worker] = load / pixels;
  }
}

// The one move that lowers the greater of two loads the most. An untried worker is taken to be as fast.
std::optional<Move> Balancer::even_out(const Reading& reading, double threshold, Regime& regime) const {
  const auto from =
      std::ranges::max_element(reading.workers, {}, &WorkerReading::load) - reading.workers.begin();
  const double from_load = reading.workers[from].load;
  if (from_load < kWorthRelieving) return std::nullopt;
  double best = from_load;
  std::optional<std::pair<int, int>> choice;
  for (const int to : open_workers(reading, false)) {
    if (from_load - reading.workers[to].load <= threshold) continue;
    for (int i = 0; i < std::ssize(cameras_); ++i) {
      const CameraRegime& camera = regime.cameras[i];
      if (camera.worker != from || camera.pinned || !camera.movable || camera.shed || camera.is_priority)
        continue;
      const double load = reading.cameras[i].load;
      const double there =
          load_per_pixel_[to] ? *load_per_pixel_[to] * pixels_judged(cameras_[i], camera) : load;
      const double greater = std::max(from_load - load, reading.workers[to].load + there);
      if (greater >= best) continue;
      best = greater;
      choice = {i, to};
    }
  }
  if (!choice) return std::nullopt;
  const auto [camera, to] = *choice;
  regime.cameras[camera].worker = to;
  return Move{camera, std::format("{} is {:.0f}% busy, and {} {:.0f}%", workers_[from].name, 100 * from_load,
                                  workers_[to].name, 100 * reading.workers[to].load)};
}

std::vector<Move> Balancer::update(const Reading& reading, const Pressure& pressure,
                                   const BalancingSettings& settings, Regime& regime) {
  const std::vector<CameraRegime> before = regime.cameras;
  std::vector<std::string> reasons(cameras_.size(), "the strategy deals it so");
  for (std::size_t i = 0; i < cameras_.size(); ++i)
    regime.cameras[i].movable = cameras_[i].pixels > 0 && !cameras_[i].on_device;
  if (settings.strategy != Balancing::kDynamic || dealt_by_ != settings.strategy) {
    if (!dealt_by_ || settings.migration_enabled) deal(reading, settings.strategy, regime);
    dealt_by_ = settings.strategy;
  }
  // A camera finds a refuge by itself, without waiting for this.
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const WorkerReading& ordered = reading.workers[before[i].worker];
    if (!ordered.failed && !ordered.full) continue;
    regime.cameras[i].worker = reading.cameras[i].worker;
    reasons[i] = workers_[before[i].worker].name + (ordered.failed ? " has failed" : " has no room for it");
  }
  pin(reading, settings, regime);

  const double interval_s = pressure.over ? std::min(settings.rebalance_interval_s, kUrgentIntervalS)
                                          : settings.rebalance_interval_s;
  if (settings.strategy == Balancing::kDynamic && settings.migration_enabled &&
      reading.wall_s - moved_s_ >= interval_s) {
    learn_costs(reading, regime);
    if (auto move = even_out(reading, settings.rebalance_threshold, regime))
      reasons[move->camera] = std::move(move->why);
  }

  std::vector<Move> moves;
  for (int i = 0; i < std::ssize(cameras_); ++i) {
    if (regime.cameras[i].worker == before[i].worker) continue;
    moves.push_back({i, regime.cameras[i].pinned ? "it is pinned there" : reasons[i]});
    moved_s_ = reading.wall_s;
  }
  return moves;
}

}  // namespace voxwatch
