#include "core/control/governor.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "core/control/shares.h"
#include "core/files/words.h"
#include "core/settings/flow_text.h"

namespace voxwatch {
namespace {

constexpr std::size_t kDecisionsKept = 64;
constexpr double kHair = 1e-6;
// The smoothed loads need this long to show a move.
constexpr double kSettlingS = 0.98;
constexpr double kLongestKeyFrameWaitS = 10;
// Past this demand, a lull is more likely the machine's than the end of the load.
constexpr double kFarDemand = 1.5;
constexpr double kPeakFade = 0.005;  // at each reading
constexpr double kTightMargin = 0.1;

// Nearly all of the machine is worth risking for full quality. Where that is far out of reach, a little more
// is not worth a late spell.
double most_load_for(double demand) {
  return std::lerp(0.95, 0.75, std::clamp(demand - 1, 0.0, 1.0));
}

// Kernels that wait for a full bus count as running, so the driver's figure holds only with no uploads.
Reading without_waits(Reading reading, std::span<const CameraFacts> cameras,
                      std::span<const WorkerFacts> workers) {
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (cameras[i].pixels > 0 && !cameras[i].on_device && workers[reading.cameras[i].worker].is_gpu)
      reading.gpu_percent = 0;
  }
  return reading;
}

}  // namespace

Governor::Governor(std::vector<CameraFacts> cameras, std::vector<WorkerFacts> workers,
                   const Settings& settings)
    : cameras_(std::move(cameras)),
      workers_(std::move(workers)),
      streams_(workers_.size(), StreamController(settings.gpu.num_streams)),
      balancer_(cameras_, workers_) {
  regime_.cameras.resize(cameras_.size());
  for (const WorkerFacts& worker : workers_)
    regime_.workers.push_back({worker.name, worker.detail, worker.standby});
  Reading at_rest;
  at_rest.cameras.resize(cameras_.size());
  at_rest.workers.resize(workers_.size());
  update(at_rest, settings);
  regime_.decisions.clear();
  decisions_ = 0;
}

const Regime& Governor::update(const Reading& reading, const Settings& settings) {
  const Regime before{regime_.cameras, regime_.workers, regime_.scale, regime_.drop_rate};
  const Pressure pressure =
      gauge_.judge(without_waits(reading, cameras_, workers_), workers_, settings.adaptive);
  for (std::size_t i = 0; i < cameras_.size(); ++i) regime_.cameras[i].load = reading.cameras[i].load;
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    WorkerRegime& worker = regime_.workers[i];
    worker.load = reading.workers[i].load;
    worker.failed = reading.workers[i].failed;
    if (workers_[i].is_gpu && !worker.failed)
      worker.streams =
          streams_[i].update(pressure, reading.workers[i], settings.adaptive.streams, reading.wall_s);
  }
  for (Move& move : balancer_.update(reading, pressure, settings.adaptive.balancing, regime_)) {
    decide(reading, Lever::kBalance,
           std::format("{} moves to {}", in_quotes(cameras_[move.camera].name),
                       workers_[regime_.cameras[move.camera].worker].name),
           std::move(move.why));
    moved_s_ = reading.wall_s;
    if (pressure.calm) gauge_.expect_stall(reading.wall_s);
  }
  give_up_work(reading, pressure, Forecast(cameras_, workers_, reading, before.cameras), settings);
  if (pressure.calm && regime_.scale > before.scale) gauge_.expect_stall(reading.wall_s);
  note_changes(before, reading, pressure);
  return regime_;
}

void Governor::give_up_work(const Reading& reading, const Pressure& pressure, const Forecast& forecast,
                            const Settings& settings) {
  const QualitySettings& quality = settings.adaptive.quality;
  const double now_s = reading.wall_s;
  const double full_scale = quality.enabled ? quality.max_scale : 1;
  Shares shares(cameras_, reading, settings, regime_);
  const auto share_out = [&](const Levers& levers) -> Forecast::Orders {
    shares.shed(levers.shed);
    shares.drop(levers.drop_rate);
    shares.scale(levers.scale);
    return regime_.cameras;
  };
  const double demand = forecast.load_under(share_out({.scale = full_scale}));
  peak_load_ = std::max(pressure.load, peak_load_ - kPeakFade);
  const double most_load = most_load_for(demand) * (demand > kFarDemand ? pressure.load / peak_load_ : 1);
  const auto load_at = [&](const Levers& levers) { return forecast.load_under(share_out(levers)); };
  const auto fits = [&](const Levers& levers) { return load_at(levers) < most_load; };
  if (shares.working() < working_again_ && now_s - taken_back_s_ < kLongestKeyFrameWaitS) moved_s_ = now_s;
  bool may_recover = pressure.calm && now_s - moved_s_ >= kSettlingS;
  const Levers before = levers_;
  auto& [shed, rate, scale] = levers_;

  const Room for_cameras{
      demand, [&](double fewer) { return may_recover && fits({static_cast<int>(fewer), rate, scale}); },
      pressure.load > most_load_for(demand) + kTightMargin};
  shed = shedding_.update(pressure, for_cameras, spent_, shares.most_shed(), shares.working(), now_s);
  if (shed > before.shed) may_recover = false;  // that room is for hiccups
  if (shed < before.shed) {
    taken_back_s_ = now_s;
    working_again_ = shares.working();
  }

  shares.shed(shed);
  const double most_rate = shares.most_drop_rate();
  const Room for_frames{demand, [&](double lower) { return may_recover && fits({shed, lower, scale}); }};
  rate = dropping_.update(pressure, for_frames, most_rate, now_s);

  const bool dropping_spent = rate >= most_rate;
  const double rate_allowed =
      quality.target_fps > 0 ? 1 - std::min(quality.target_fps / settings.system.target_fps, 1.0) : 0;
  const bool drops_too_many = rate > rate_allowed + kHair;
  // The CPU may be the busiest for a moment, while it is the bus that has no room for more frames.
  const auto scale_would_help = [&] {
    const double load = load_at({shed, rate_allowed, scale});
    return load >= most_load_for(demand) && load_at({shed, rate_allowed, quality.min_scale}) < load - kHair;
  };
  const bool short_of_rate =
      (pressure.over && dropping_spent) || (drops_too_many && (!pressure.calm || scale_would_help()));
  const Room for_scale{demand, [&](double higher) {
                         return may_recover && shed == 0 && !drops_too_many && fits({shed, rate, higher});
                       }};
  scale = quality_.update(pressure, for_scale, short_of_rate, quality, now_s);
  share_out(levers_);
  if (levers_ != before) moved_s_ = now_s;

  const bool scale_spent = !quality.enabled || scale <= quality.min_scale || pressure.limit == Limit::kBus;
  spent_ = pressure.limit == Limit::kDecoding || (dropping_spent && scale_spent);
  regime_.given_up = scale >= quality.max_scale && rate == 0 && shed == 0 ? "" : given_up(full_scale);
}

std::string Governor::given_up(double full_scale) const {
  std::vector<std::string> parts, shed;
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    if (regime_.cameras[i].shed) shed.push_back(in_quotes(cameras_[i].name));
  }
  if (regime_.scale < full_scale - kHair) parts.push_back(std::format("the scale is {:.2f}", regime_.scale));
  if (regime_.drop_rate > 0)
    parts.push_back(std::format("{:.0f}% of frames are dropped", 100 * regime_.drop_rate));
  if (!shed.empty())
    parts.push_back(std::format("{} {} left out", listed(shed, "and"), shed.size() == 1 ? "is" : "are"));
  return parts.empty() ? "" : listed(parts, "and");
}

void Governor::note_changes(const Regime& before, const Reading& reading, const Pressure& pressure) {
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const bool shed = regime_.cameras[i].shed;
    if (shed == before.cameras[i].shed) continue;
    if (shed) ++regime_.cameras[i].times_shed;
    const char* futile =
        shed && pressure.limit != Limit::kProcessing ? ", which a lower scale cannot help" : "";
    decide(reading, Lever::kShedding,
           in_quotes(cameras_[i].name) + (shed ? " is left out" : " is taken back"),
           pressure.reason + futile);
  }
  if (std::abs(regime_.drop_rate - before.drop_rate) > kHair) {
    decide(reading, Lever::kDropping, std::format("Dropping {:.0f}% of frames", 100 * regime_.drop_rate),
           pressure.reason);
  }
  if (std::abs(regime_.scale - before.scale) > kHair)
    decide(reading, Lever::kScale, std::format("Scale {:.2f}", regime_.scale), pressure.reason);
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    const int streams = regime_.workers[i].streams.value_or(0);
    if (streams == before.workers[i].streams.value_or(0)) continue;
    decide(reading, Lever::kStreams, std::format("{} streams on {}", streams, workers_[i].name),
           std::format("{} were busy at once, and {:.0f}% of frames waited for one",
                       reading.workers[i].most_streams_busy, 100 * reading.workers[i].waited_share));
  }
}

void Governor::decide(const Reading& reading, Lever lever, std::string what, std::string why) {
  if (regime_.decisions.size() == kDecisionsKept) regime_.decisions.erase(regime_.decisions.begin());
  regime_.decisions.push_back({++decisions_, reading.site_time_s, lever, std::move(what), std::move(why)});
}

std::vector<std::string> Governor::unknown_names(const Settings& settings) const {
  std::vector<std::string> found, workers;
  workers.reserve(workers_.size());
  for (const WorkerFacts& worker : workers_) workers.push_back(worker.name);
  const auto check_camera = [&](const char* key, const std::string& word) {
    if (!camera_called(word, cameras_))
      found.push_back(std::format("{} names {}, but the site has no such camera", key, in_quotes(word)));
  };
  for (const std::string& word : list_in(settings.adaptive.dropping.priority_cameras))
    check_camera("pipeline.frame_dropping.priority_cameras", word);
  for (const auto& [word, worker] : pairs_in(settings.adaptive.balancing.pinned)) {
    check_camera("pipeline.load_balancing.pinned", word);
    if (std::ranges::count(workers, worker) > 0) continue;
    found.push_back(
        std::format("pipeline.load_balancing.pinned names the worker {}, but this run has only {}",
                    in_quotes(worker), listed(workers, "and")));
  }
  return found;
}

}  // namespace voxwatch
