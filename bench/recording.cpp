// What recording costs a run, and how a long recording opens and seeks. An hour takes 5 GB in TMPDIR.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <format>
#include <random>

#include "bench/workload.h"
#include "core/benchmark/prepared_footage.h"
#include "core/engine/local_engine.h"
#include "core/engine/run_tap.h"
#include "core/files/scalars.h"
#include "core/monitoring/cpu_probe.h"
#include "core/recording/playback.h"
#include "core/recording/recorder.h"
#include "core/tracking/fusion.h"

namespace voxwatch::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kStepsPerS = 30;
constexpr int kSeeks = 100;
constexpr double kEarlierS = 1.5;

class TemporaryRecording {
 public:
  TemporaryRecording() = default;
  ~TemporaryRecording() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }
  TemporaryRecording(const TemporaryRecording&) = delete;
  TemporaryRecording& operator=(const TemporaryRecording&) = delete;

  const fs::path folder = fs::temp_directory_path() / std::format("voxwatch-benchmark-{}", getpid());
};

template <class Work>
double seconds_of(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

double resident_mb() {
  SystemLoad load;
  CpuProbe().read_into(load);
  return load.process_bytes.value_or(0) / 1e6;
}

void drop_from_page_cache(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  static_cast<void>(posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED));
  close(descriptor);
}

// The scene's last second, as fusion tracked it, over and over; its tracks get new ids each minute. Steps
// that are not `moving` have their tracks, but no frames.
void write_looped(benchmark::State& state, const Simulation& simulation, const fs::path& folder,
                  const std::vector<bool>& moving) {
  auto settings =
      std::make_shared<Settings>(load_settings({.backend = "cpu"}, simulation.scenario().settings));
  settings->recording.pictures = PictureLevel::kNone;
  const auto site = std::make_shared<const Site>(simulation.site());
  const std::vector<Step> steps = steps_of(simulation, *settings);
  const auto backend = open_backend(*settings);
  Fusion fusion(*site, watched_volume(*site), *settings, *backend);
  std::vector<FusionResult> results;
  results.reserve(steps.size());
  for (const Step& step : steps) results.push_back(fusion.advance(step));
  const auto checkpoint = std::make_shared<const Checkpoint>(fusion.checkpoint());

  Recorder recorder({site, *settings, watched_volume(*site)}, folder, settings->recording);
  const auto tap = recorder.tap();
  tap->begin(false);
  for (int number = 0; number < std::ssize(moving); ++number) {
    const std::size_t looped = steps.size() - kStepsPerS + number % kStepsPerS;
    Snapshot snapshot{number, results[looped]};
    snapshot.fusion.time_s = static_cast<double>(number) / kStepsPerS;
    for (TrackPoint& track : snapshot.fusion.tracks) track.id += number / (60 * kStepsPerS) * 1000;
    snapshot.cameras.assign(site->cameras.size(),
                            {.state = CameraState::kWatching, .last_frame_time_s = snapshot.fusion.time_s});
    Step step{number};
    for (const auto& packet : steps[looped].packets) {
      if (!moving[number]) break;
      auto moved = std::make_shared<MotionPacket>(*packet);
      moved->source_time_s += snapshot.fusion.time_s - results[looped].time_s;
      step.packets.push_back(std::move(moved));
    }
    tap->take_step({step,
                    snapshot,
                    settings,
                    site,
                    {},
                    tap->wants_checkpoint(number) && moving[number] ? checkpoint : nullptr});
    if (number == 30 * kStepsPerS) state.counters["writer_mb_at_30s"] = resident_mb();
  }
  state.counters["writer_mb_at_end"] = resident_mb();
  state.counters["tracks"] = static_cast<double>(results.back().tracks.size());
  recorder.stop();
  recorder.wait(kNoLimit);
  state.counters["gb"] = static_cast<double>(recorder.status().bytes) / 1e9;
  if (recorder.status().ending != Ending::kStopped) state.SkipWithError(recorder.status().cause);
}

struct SeekTimes {
  double snapshot_s = 0, past_s = 0, charts_s = 0;

  double total_s() const { return snapshot_s + past_s + charts_s; }
};

// All that the console reads for a new place of its cursor: the snapshot with its voxels; a minute of tracks,
// ten a second for the trails and two a second before that; and a minute of metrics.
SeekTimes seek(benchmark::State& state, Playback& playback, double time_s) {
  const Recording& recording = playback.recording();
  SeekTimes times;
  times.snapshot_s = seconds_of([&] {
    const auto snapshot = playback.snapshot(recording.step_at(time_s).value_or(StepRecord{}));
    if (snapshot->fusion.tracks.empty() || snapshot->fusion.voxels.empty())
      state.SkipWithError("a snapshot is empty");
  });
  times.past_s = seconds_of([&] {
    std::vector<TimeSpan> slots;
    const std::int64_t now = std::llround(time_s * 10);
    for (std::int64_t slot = now - 600; slot <= now; ++slot) {
      const double slot_s = static_cast<double>(slot) / 10;
      if (now - slot <= 60 || slot % 5 == 0) slots.push_back({slot_s, slot_s + 0.099});
    }
    benchmark::DoNotOptimize(playback.first_tracks_in(slots));
  });
  times.charts_s = seconds_of([&] {
    const TimeSpan minute{time_s - 60, time_s};
    const StepRecord earlier = recording.step_at(time_s - kEarlierS).value_or(StepRecord{});
    benchmark::DoNotOptimize(std::tuple(recording.steps_in(minute), recording.activity(minute),
                                        recording.motion_at(earlier.number)));
  });
  return times;
}

// Opening includes a whole timeline and the first seek. Nothing of the file is in memory at first. Without
// `all_motion`, only the two seconds before each seek have their motion, which spares most of the writing.
void recording_seek(benchmark::State& state) {
  const auto minutes = static_cast<int>(state.range(0));
  std::mt19937 dice(1);  // NOLINT(bugprone-random-generator-seed): the same seeks in each run
  std::vector<int> sought{0};
  for (int i = 0; i < kSeeks; ++i)
    sought.push_back(static_cast<int>(dice() % (minutes * 600)) * kStepsPerS / 10);
  std::vector<bool> moving(minutes * 60 * kStepsPerS, state.range(1) != 0);
  for (const int step : sought)
    std::fill(moving.begin() + std::max(step - 2 * kStepsPerS, 0), moving.begin() + step + 1, true);
  const TemporaryRecording made;
  write_looped(state, Simulation(standard_scenario({.duration_s = 3})), made.folder, moving);
  drop_from_page_cache(made.folder / "recording.sqlite");

  const double before_mb = resident_mb();
  std::optional<Playback> playback;
  state.counters["open_ms"] =
      1000 * seconds_of([&] {
        const Recording& recording = playback.emplace(made.folder).recording();
        benchmark::DoNotOptimize(
            std::tuple(recording.activity(), recording.track_spans(), recording.alerts(), recording.gaps()));
        seek(state, *playback, 0);
      });
  std::vector<SeekTimes> seeks;
  for ([[maybe_unused]] auto iteration : state)
    seeks.push_back(seek(state, *playback, static_cast<double>(sought.at(seeks.size() + 1)) / kStepsPerS));
  if (seeks.empty()) return;
  for (const SeekTimes& one : seeks) {
    state.counters["snapshot_ms"] += 1000 * one.snapshot_s / kSeeks;
    state.counters["past_ms"] += 1000 * one.past_s / kSeeks;
    state.counters["charts_ms"] += 1000 * one.charts_s / kSeeks;
  }
  state.counters["worst_seek_ms"] = 1000 * std::ranges::max(seeks, {}, &SeekTimes::total_s).total_s();
  state.counters["reader_mb"] = resident_mb() - before_mb;
}

BENCHMARK(recording_seek)
    ->ArgNames({"minutes", "all_motion"})
    ->Args({1, 1})
    ->Args({60, 0})
    ->Iterations(kSeeks)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

// The engine on prepared frames, by turns with and without a recorder of no pictures. Making and closing the
// recording are left out of the rate, but not out of the processor time.
void recording_cost(benchmark::State& state, BackendChoice choice) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  const Simulation simulation(standard_scenario({.width = 1920, .duration_s = 2}));
  const PreparedFootage footage(simulation, backend->picture_allocator(), [](double) {});
  Settings settings = load_settings({.backend = backend->name()}, simulation.scenario().settings);
  settings.recording.pictures = PictureLevel::kNone;
  std::array<std::vector<double>, 2> wall_s;
  std::array<std::vector<double>, 2> cpu_s;
  for ([[maybe_unused]] auto iteration : state) {
    for (const int recorded : {0, 1}) {
      const TemporaryRecording made;
      EngineOptions options;
      options.sources = footage.sources();
      const auto engine =
          open_engine(std::make_shared<const Site>(simulation.site()), settings, std::move(options));
      const std::clock_t began = std::clock();
      std::optional<Recorder> recorder;
      if (recorded != 0)
        engine->attach(recorder.emplace(engine->description(), made.folder, settings.recording).tap());
      wall_s[recorded].push_back(seconds_of([&] {
        engine->start();
        engine->wait(kNoLimit);
      }));
      recorder.reset();
      cpu_s[recorded].push_back(static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
    }
  }
  const auto median = [](std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  state.counters["sets_per_s"] = simulation.step_count() / median(wall_s[0]);
  state.counters["rate_ratio"] = median(wall_s[0]) / median(wall_s[1]);
  state.counters["processor_time_ratio"] = median(cpu_s[1]) / median(cpu_s[0]);
}

BENCHMARK_CAPTURE(recording_cost, cpu, BackendChoice::kCpu)
    ->Iterations(7)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(recording_cost, cuda, BackendChoice::kCuda)
    ->Iterations(7)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace voxwatch::bench
