// voxwatch-overload WIDTH SECONDS [KEY=VALUE...]: finds how many sets a second of the standard scene this
// machine can carry, offers it twice as many for so many seconds, between spells of half as many, and reports
// what adaptive control makes of that. The first two cameras are priority cameras.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <iostream>
#include <map>

#include "bench/overload/stamped_source.h"
#include "core/compute/backend.h"
#include "core/control/regime.h"
#include "core/engine/local_engine.h"
#include "core/files/scalars.h"
#include "core/scoring/score.h"
#include "core/simulation/scenario_file.h"

namespace voxwatch::overload {
namespace {

constexpr double kCalmBeforeS = 4, kCalmAfterS = 25, kReactionS = 3;
constexpr int kCalmThinning = 4;
constexpr int kPriorityCameras = 2;

using Skies = std::vector<std::vector<Picture>>;

struct StepNote {
  double time_s = 0;
  StepTiming timing;
  std::shared_ptr<const Regime> regime;
  std::int64_t frames = 0, priority_drops = 0;  // since the start
  Drops drops;
};

struct Log {
  std::vector<StepNote> steps;
  std::map<std::uint32_t, Path> paths;

  void add(const Snapshot& snapshot) {
    StepNote& step = steps.emplace_back(snapshot.fusion.time_s, snapshot.timing, snapshot.regime);
    for (int i = 0; i < std::ssize(snapshot.cameras); ++i) {
      const CameraStatus& camera = snapshot.cameras[i];
      step.frames += camera.frames;
      step.priority_drops += i < kPriorityCameras ? camera.dropped : 0;
      for (const auto cause : {&Drops::queue, &Drops::late, &Drops::shed})
        step.drops.*cause += camera.drops.*cause;
    }
    for (const TrackPoint& track : snapshot.fusion.tracks)
      paths[track.id].push_back({step.time_s, track.position});
  }

  std::span<const StepNote> between(double from_s, double until_s) const {
    return {std::ranges::lower_bound(steps, from_s, {}, &StepNote::time_s),
            std::ranges::lower_bound(steps, until_s, {}, &StepNote::time_s)};
  }
};

// With no `overload_s` it runs flat out, and plays every frame.
Log run(const Simulation& simulation, Settings settings, Skies& skies, std::optional<double> overload_s) {
  Log log;
  settings.system.target_fps = simulation.scenario().ring.fps;
  EngineOptions options{.live = overload_s.has_value(),
                        .on_step = [&](const Snapshot& step) { log.add(step); }};
  for (int i = 0; i < std::ssize(skies); ++i) {
    options.sources.push_back(open_stamped_source(simulation, i, skies[i], [=](int frame, double time_s) {
      return !overload_s || (time_s >= kCalmBeforeS && time_s < kCalmBeforeS + *overload_s) ||
             (frame + i) % kCalmThinning == 0;
    }));
  }
  const auto engine =
      open_engine(std::make_shared<const Site>(simulation.site()), settings, std::move(options));
  engine->start();
  engine->wait(std::numeric_limits<double>::infinity());
  for (const Event& event : engine->take_events()) {
    if (event.kind == EventKind::kFault) throw std::runtime_error(event.text);
    if (overload_s) std::cerr << event.text << '\n';
  }
  return log;
}

double p99_ms(std::span<const StepNote> steps) {
  std::vector<double> latencies(steps.size());
  std::ranges::transform(steps, latencies.begin(),
                         [](const StepNote& step) { return step.timing.latency_ms; });
  std::ranges::sort(latencies);
  return latencies.empty() ? 0 : latencies[latencies.size() * 99 / 100];
}

int most_reversals_in_a_minute(std::span<const StepNote> steps) {
  std::vector<double> reversals_s;
  double direction = 0;
  int most = 0;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    const double change = steps[i].regime->scale - steps[i - 1].regime->scale;
    if (change * direction < 0) reversals_s.push_back(steps[i].time_s);
    if (change != 0) direction = change;
    std::erase_if(reversals_s, [&](double time_s) { return time_s < steps[i].time_s - 60; });
    most = std::max(most, static_cast<int>(reversals_s.size()));
  }
  return most;
}

// The first seconds, every fifth, and each in which something changed or was late.
void print_course(const Log& log, double target_ms) {
  std::cout << "Second  p99 ms  Scale  Dropping  Shed  Workers (cameras, load)\n";
  for (int second = 0; second < log.steps.back().time_s; ++second) {
    const auto steps = log.between(second, second + 1);
    if (steps.empty()) continue;
    const Regime& regime = *steps.back().regime;
    const bool eventful = regime.given_up != steps.front().regime->given_up || p99_ms(steps) > target_ms;
    if (second >= kCalmBeforeS + kReactionS + 1 && second % 5 != 0 && !eventful) continue;
    std::cout << std::format("{:6}  {:6.1f}  {:5.2f}  {:7.0f}%  {:4} ", second, p99_ms(steps), regime.scale,
                             100 * regime.drop_rate,
                             std::ranges::count(regime.cameras, true, &CameraRegime::shed));
    for (int i = 0; i < std::ssize(regime.workers); ++i) {
      std::cout << std::format(" {} ({}, {:.0f}%)", regime.workers[i].name,
                               std::ranges::count(regime.cameras, i, &CameraRegime::worker),
                               100 * regime.workers[i].load);
    }
    std::cout << '\n';
  }
}

void print_verdict(const Log& log, const Simulation& simulation, const Settings& settings,
                   double overload_s) {
  const double end_s = kCalmBeforeS + overload_s;
  std::vector<Path> tracks;
  tracks.reserve(log.paths.size());
  for (const auto& [id, path] : log.paths) tracks.push_back(path);
  const Score score = score_tracks(tracks, simulation.truth(), {.from_s = kCalmBeforeS, .until_s = end_s});
  const auto loaded = log.between(kCalmBeforeS, end_s);
  const StepNote& last = log.steps.back();
  const auto impaired = std::ranges::find_if(log.steps.rbegin(), log.steps.rend(), [](const StepNote& step) {
    return !step.regime->given_up.empty();
  });
  std::cout << std::format(
      "p99 latency from {} s after the load came: {:.1f} ms, against a target of {}\n"
      "Under the load: recall {:.4f}, false share {:.4f}, {} switches, at {:.3f} of the cameras' pace\n"
      "Frames: {} judged, {} given up, {} pushed out of a queue, {} late; {} of priority cameras dropped\n"
      "Most reversals of scale in a minute: {}\nFull quality: {}\n",
      kReactionS, p99_ms(log.between(kCalmBeforeS + kReactionS, end_s)),
      settings.adaptive.dropping.target_latency_ms, score.recall, score.false_share, score.id_switches,
      (loaded.back().time_s - loaded.front().time_s) /
          (loaded.back().timing.wall_s - loaded.front().timing.wall_s),
      last.frames, last.drops.shed, last.drops.queue, last.drops.late, last.priority_drops,
      most_reversals_in_a_minute(log.steps),
      impaired == log.steps.rend() ? "never left"
      : !last.regime->given_up.empty()
          ? "not yet"
          : std::format("{:.1f} s after the load went", impaired->time_s - end_s));
}

void measure(int width, double overload_s, std::vector<std::string> sets) {
  sets.insert(sets.begin(), "pipeline.frame_dropping.priority_cameras=[0, 1]");
  const Settings settings = load_settings({.sets = std::move(sets)});
  Scenario scenario = overridden(read_scenario("scenario:standard"), {.width = width, .duration_s = 6});
  scenario.errors.detection_px = 0;
  const auto backend = open_backend(settings);
  Skies skies(Simulation(scenario).cameras().size());
  tbb::parallel_for(0, static_cast<int>(skies.size()),
                    [&](int i) { skies[i] = draw_skies(scenario, i, backend->picture_allocator()); });

  const Log trial = run(Simulation(scenario), settings, skies, std::nullopt);
  const auto timed = trial.between(1, scenario.duration_s - 0.5);
  const double carried =
      static_cast<double>(timed.size() - 1) / (timed.back().timing.wall_s - timed.front().timing.wall_s);
  scenario.ring.fps = std::round(2 * carried);
  scenario.duration_s = kCalmBeforeS + overload_s + kCalmAfterS;
  std::cout << std::format("{} ({}) carries {:.1f} sets/s; it is offered {}\n", backend->name(),
                           backend->detail(), carried, scenario.ring.fps);
  const Simulation simulation(scenario);
  const Log log = run(simulation, settings, skies, overload_s);
  print_course(log, settings.adaptive.dropping.target_latency_ms);
  print_verdict(log, simulation, settings, overload_s);
}

}  // namespace
}  // namespace voxwatch::overload

int main(int count, char** words) try {
  const auto width = count >= 3 ? voxwatch::parse_whole(words[1]) : std::nullopt;
  const auto seconds = count >= 3 ? voxwatch::parse_real(words[2]) : std::nullopt;
  if (!width || !seconds || *width < 320 || *width > 7680 || *seconds < 4 || *seconds > 600) {
    std::cerr
        << "Usage: voxwatch-overload WIDTH SECONDS [KEY=VALUE...], with a width from 320 to 7680, and 4 to "
           "600 seconds\n";
    return 2;
  }
  voxwatch::overload::measure(static_cast<int>(*width), *seconds, {words + 3, words + count});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "voxwatch-overload: " << error.what() << '\n';
  return 1;
}
