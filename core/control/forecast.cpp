#include "core/control/forecast.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace voxwatch {
namespace {

// Twice the scale is four times the pixels to judge, but no more to read.
constexpr double kCostOfTwiceTheScale = 2.5;

}  // namespace

Forecast::Forecast(std::span<const CameraFacts> cameras, std::span<const WorkerFacts> workers,
                   const Reading& reading, Orders measured)
    : cameras_(cameras), workers_(workers), reading_(reading), load_per_pixel_(workers.size()) {
  std::map<std::pair<int, int>, double> pixels;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const CameraReading& camera = reading.cameras[i];
    const double judged = cameras[i].pixels * (1 - measured[i].drop_rate);
    if (!camera.working || measured[i].shed || judged <= 0) continue;
    load_per_pixel_[camera.worker][measured[i].coarseness] += camera.load;
    pixels[{camera.worker, measured[i].coarseness}] += judged;
  }
  for (const auto& [kind, judged] : pixels) load_per_pixel_[kind.first][kind.second] /= judged;
  measured_ = work_under(measured);
}

// As its peers at that scale cost, or else those at the nearest.
double Forecast::cost(int camera, int coarseness) const {
  const int worker = reading_.cameras[camera].worker;
  const std::map<int, double>& known = load_per_pixel_[worker];
  if (known.empty()) return 0;
  const auto coarser = known.lower_bound(coarseness);
  const auto [its_coarseness, load] = coarser != known.end() ? *coarser : *std::prev(coarser);
  const bool uploaded = workers_[worker].is_gpu && !cameras_[camera].on_device;
  const double doublings = uploaded ? 0 : std::log2(1.0 * its_coarseness / coarseness);
  return load * cameras_[camera].pixels * std::pow(kCostOfTwiceTheScale, doublings);
}

Forecast::Work Forecast::work_under(Orders orders) const {
  Work work{std::vector<double>(workers_.size())};
  for (int i = 0; i < std::ssize(cameras_); ++i) {
    if (!reading_.cameras[i].working || orders[i].shed) continue;
    const double kept = 1 - orders[i].drop_rate;
    work.of_workers[reading_.cameras[i].worker] += kept * cost(i, orders[i].coarseness);
    work.frames += kept;
    work.decoded_pixels += cameras_[i].pixels;
  }
  return work;
}

double Forecast::load_under(Orders orders) const {
  const auto grown = [](double load, double from, double to) {
    constexpr double kHair = 1e-6;
    return from > 0 && to > from * (1 + kHair) ? load * to / from : 0;
  };
  const Work work = work_under(orders);
  double most = std::max(grown(reading_.fusion_load, measured_.frames, work.frames),
                         grown(reading_.decoding_load, measured_.decoded_pixels, work.decoded_pixels));
  for (std::size_t i = 0; i < workers_.size(); ++i)
    most = std::max(most, grown(reading_.workers[i].load, measured_.of_workers[i], work.of_workers[i]));
  return most;
}

}  // namespace voxwatch
