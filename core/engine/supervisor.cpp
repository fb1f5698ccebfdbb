#include "core/engine/supervisor.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <utility>

namespace voxwatch {
namespace {

constexpr double kReadingS = 0.09;  // three steps at 30 a second
constexpr double kSmoothingS = 0.4;
constexpr double kLongestDecodingS = 0.5;
constexpr double kBusyDecoder = 0.5;
constexpr int kLeastJudgedSide = 64;

void smooth(double& load, double busy_s, double span_s) {
  load += (1 - std::exp(-span_s / kSmoothingS)) * (std::min(busy_s / span_s, 1.0) - load);
}

bool gives_frames(CameraState state) {
  return state != CameraState::kEnded && state != CameraState::kFaulted && state != CameraState::kLost &&
         state != CameraState::kWaiting;
}

CameraFacts facts_of(const SiteCamera& camera, const SourceInfo& source, int binning) {
  if (!source.format) return {camera.name, camera.role};
  const auto [width, height] = source.format->size;
  const auto room = static_cast<unsigned>(std::max(std::min(width, height) / binning / kLeastJudgedSide, 1));
  return {camera.name, camera.role, 1.0 * width * height, static_cast<int>(std::bit_floor(room)),
          source.gpu.has_value()};
}

}  // namespace

Supervisor::Supervisor(std::span<const std::unique_ptr<FrameSource>> sources, bool live, Workers& workers,
                       const Controls& controls, EventLog& events)
    : workers_(workers),
      controls_(controls),
      events_(events),
      tally_{std::vector<double>(sources.size())},
      worker_of_(sources.size()),
      decoding_s_(sources.size()),
      decoding_loads_(sources.size()) {
  if (!live) return;
  const auto state = controls.state();
  std::vector<CameraFacts> cameras;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources_.push_back(dynamic_cast<LiveSource*>(sources[i].get()));
    cameras.push_back(facts_of(state->site->cameras[i], sources[i]->info(), state->settings->motion.binning));
  }
  std::vector<WorkerFacts> facts(workers.count());
  for (int i = 0; i < workers.count(); ++i) facts[i] = workers.facts(i);
  reading_.cameras.resize(cameras.size());
  reading_.workers.resize(facts.size());
  governor_.emplace(std::move(cameras), std::move(facts), *state->settings);
  tell_of_unknown_names(*state->settings);
  carry_out(governor_->regime());
}

std::shared_ptr<const Regime> Supervisor::regime() const {
  if (!governor_) return nullptr;
  const std::scoped_lock lock(mutex_);
  return regime_;
}

void Supervisor::note_frame(int camera, const FrameCost& cost) {
  if (!governor_) return;
  const std::scoped_lock lock(mutex_);
  worker_of_[camera] = cost.worker;
  tally_.busy_ms[camera] += cost.busy_ms;
  tally_.delay_ms = std::max(tally_.delay_ms, cost.delay_ms);
}

// The latency is put together from its parts: the snapshot's own includes any wait for a camera that is late,
// which giving up work would not shorten.
void Supervisor::add_step(Snapshot& snapshot, std::optional<double> gpu_percent) {
  if (!governor_) return;
  {
    const std::scoped_lock lock(mutex_);
    worst_ms_ = std::max(worst_ms_, std::exchange(tally_.delay_ms, 0) + snapshot.timing.fusion_ms);
  }
  fusion_ms_ += snapshot.timing.fusion_ms;
  if (const double span_s = snapshot.timing.wall_s - reading_.wall_s; span_s >= kReadingS) {
    reading_.wall_s = snapshot.timing.wall_s;
    reading_.site_time_s = snapshot.fusion.time_s;
    reading_.latency_ms = std::exchange(worst_ms_, 0);
    reading_.gpu_percent = gpu_percent;
    read_loads(span_s);
    read_cameras(snapshot);
    const auto settings = controls_.state()->settings;
    tell_of_unknown_names(*settings);
    carry_out(governor_->update(reading_, *settings));
  }
  snapshot.regime = regime();
  for (std::size_t i = 0; i < snapshot.cameras.size(); ++i) {
    if (snapshot.regime->cameras[i].shed) snapshot.cameras[i].state = CameraState::kShed;
  }
}

void Supervisor::read_loads(double span_s) {
  std::unique_lock lock(mutex_);
  const std::vector<double> busy_ms = std::exchange(tally_.busy_ms, std::vector<double>(sources_.size()));
  for (std::size_t i = 0; i < sources_.size(); ++i) reading_.cameras[i].worker = worker_of_[i];
  lock.unlock();

  smooth(reading_.fusion_load, std::exchange(fusion_ms_, 0) / 1000, span_s);
  for (int index = 0; index < workers_.count(); ++index) {
    WorkerReading& worker = reading_.workers[index];
    const double busy_s = workers_.gate(index).take_busy_s();
    const StreamUse use = workers_.backend(index).take_stream_use().value_or(StreamUse{});
    smooth(worker.load, busy_s, span_s);
    worker = {worker.load, workers_.failed(index), workers_.full(index), use.waited_share, use.most_busy};
    double all_ms = 0;
    for (std::size_t i = 0; i < sources_.size(); ++i)
      all_ms += reading_.cameras[i].worker == index ? busy_ms[i] : 0;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      if (reading_.cameras[i].worker == index)
        smooth(reading_.cameras[i].load, all_ms > 0 ? busy_s * busy_ms[i] / all_ms : 0, span_s);
    }
  }
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const double decoding_s = sources_[i] != nullptr ? sources_[i]->decoding_s() : 0;
    // A frame's time is told when it is done, so what is more than the span belongs to another reading.
    const double busy_s = std::min(decoding_s - decoding_s_[i], span_s);
    decoding_s_[i] = std::max(decoding_s_[i] + busy_s, decoding_s - kLongestDecodingS);
    smooth(decoding_loads_[i], busy_s, span_s);
  }
  reading_.decoding_load = std::ranges::max(decoding_loads_);
}

void Supervisor::read_cameras(const Snapshot& snapshot) {
  std::int64_t frames = 0, lost = 0;
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const CameraStatus& camera = snapshot.cameras[i];
    frames += camera.frames + camera.drops.queue + camera.drops.late;
    lost += camera.drops.queue + camera.drops.late;
    // A camera that is shed is silent on purpose, and one whose decoder is behind, for want of time.
    const bool hindered = governor_->regime().cameras[i].shed || decoding_loads_[i] >= kBusyDecoder;
    reading_.cameras[i].working = gives_frames(camera.state) ||
                                  (hindered && sources_[i] != nullptr && sources_[i]->link().trouble.empty());
  }
  const std::int64_t offered = std::max<std::int64_t>(frames - std::exchange(frames_, frames), 1);
  reading_.lost_share = static_cast<double>(lost - std::exchange(lost_, lost)) / static_cast<double>(offered);
}

void Supervisor::carry_out(const Regime& regime) {
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    if (sources_[i] == nullptr) continue;
    sources_[i]->set_idle(regime.cameras[i].shed);
    if (workers_.failed(0)) sources_[i]->leave_gpu();
  }
  for (int i = 0; i < workers_.count(); ++i) {
    if (!regime.workers[i].streams || workers_.full(i)) continue;
    try {
      workers_.backend(i).set_streams(*regime.workers[i].streams);
    } catch (const std::runtime_error& error) {
      workers_.fill(i, error.what());
    }
  }
  for (const Decision& decision : regime.decisions) {
    if (decision.number <= decisions_told_) continue;
    decisions_told_ = decision.number;
    // The others are too frequent, or too slight, for a log.
    if (decision.lever != Lever::kShedding && decision.lever != Lever::kBalance) continue;
    events_.add(EventKind::kNotice,
                std::format("at {:.2f} s camera {}: {}", decision.time_s, decision.what, decision.why));
  }
  auto published = std::make_shared<const Regime>(regime);
  const std::scoped_lock lock(mutex_);
  regime_.swap(published);
}

void Supervisor::tell_of_unknown_names(const Settings& settings) {
  std::vector<std::string> unknown = governor_->unknown_names(settings);
  for (const std::string& text : unknown) {
    if (std::ranges::count(unknown_names_, text) == 0) events_.add(EventKind::kNotice, text);
  }
  unknown_names_ = std::move(unknown);
}

}  // namespace voxwatch
