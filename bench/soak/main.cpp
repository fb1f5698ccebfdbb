// voxwatch-soak: tracks RTSP cameras on loopback for so many minutes, while their servers are killed and
// stalled and knobs are changed. Prints a row after each fault, and then the totals.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <format>
#include <fstream>
#include <iostream>
#include <random>

#include "core/engine/local_engine.h"
#include "core/files/scalars.h"
#include "tests/support/cameras/rtsp_rig.h"

namespace voxwatch::soak {
namespace {

using testing::RtspRig;
using Clock = std::chrono::steady_clock;

constexpr double kWarmUpS = 3;
constexpr double kCalmS = 8;  // after a camera is back, and before the next fault

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

// Of this process, the stand-in cameras' publishers included.
struct Holdings {
  double resident_mb = 0;
  std::ptrdiff_t threads = 0, descriptors = 0;
};

Holdings holdings() {
  const auto entries = [](const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  double pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  return {resident_pages * getpagesize() / 1e6, entries("/proc/self/task"), entries("/proc/self/fd")};
}

class Soak {
 public:
  explicit Soak(unsigned seed) : random_(seed) {
    EngineOptions options{.preview_side_px = 160, .voxels = true};
    options.on_step = [this](const Snapshot& snapshot) { count(snapshot.fusion); };
    engine_ = open_engine(std::make_shared<const Site>(rig_.site()), settings_, std::move(options));
    engine_->start();
  }

  void run(double minutes) {
    std::cout
        << "minute  fault  camera  away_s  back_s  resident_mb  threads  descriptors  steps_with_tracks\n";
    const Clock::time_point began = Clock::now();
    for (wait(kCalmS); seconds_since(began) < 60 * minutes;) {
      const std::string fault = inject_fault();
      change_knobs();
      wait(kCalmS);
      const Holdings held = holdings();
      std::cout << std::format("{:6.2f}  {}  {:11.1f}  {:7}  {:11}  {:16.3f}%", seconds_since(began) / 60,
                               fault, held.resident_mb, held.threads, held.descriptors, share_with_tracks())
                << std::endl;  // NOLINT(performance-avoid-endl): it is watched as it grows
    }
    report();
  }

 private:
  void count(const FusionResult& step) {
    if (step.time_s < kWarmUpS) return;
    steps_due_ =
        std::llround((step.time_s - kWarmUpS) * engine_->description().settings.system.target_fps) + 1;
    if (!step.tracks.empty()) ++steps_with_tracks_;
    flyers_found_ += rig_.flyers_found(step, engine_->description().site->epoch.value());
  }

  double share_with_tracks() const {
    return 100.0 * static_cast<double>(steps_with_tracks_) / static_cast<double>(steps_due_);
  }

  double between(double least, double most) {
    return std::uniform_real_distribution<double>(least, most)(random_);
  }

  void wait(double seconds) {
    if (engine_->wait(seconds)) throw std::runtime_error("the run ended");
    for (const Event& event : engine_->take_events()) {
      if (event.alert && event.alert->rule == AlertRule::kCameraLost)
        ++(event.alert->open ? raised_ : cleared_);
    }
  }

  // The time back counts from the order to restart the server, until a new frame has been through a step.
  std::string inject_fault() {
    const int camera = static_cast<int>(random_() % RtspRig::kCameras);
    const bool kills = random_() % 2 == 0;
    const double away_s = between(1, 12);
    testing::RtspServer& server = rig_.server(camera);
    kills ? server.kill() : server.stall();
    wait(away_s);
    const Clock::time_point repaired = Clock::now();
    const double repaired_s = engine_->newest()->fusion.time_s;
    kills ? server.start() : server.resume();
    while (engine_->newest()->cameras[camera].last_frame_time_s <= repaired_s) {
      if (seconds_since(repaired) > 60) throw std::runtime_error("a camera did not come back");
      wait(0.02);
    }
    back_s_.push_back(seconds_since(repaired));
    return std::format("{:5}  {:6}  {:6.1f}  {:6.2f}", kills ? "kill" : "stall", camera, away_s,
                       back_s_.back());
  }

  void change_knobs() {
    settings_.motion.threshold_sigma = between(2.8, 3.5);
    settings_.motion.learning_rate = between(0.01, 0.04);
    settings_.carving.tolerance_px = between(2.5, 4);
    settings_.tracking.gate_sigma = between(4, 6);
    engine_->retune(settings_);
  }

  void report() {
    Drops drops;
    for (const CameraStatus& camera : engine_->newest()->cameras) {
      for (const auto cause : {&Drops::source, &Drops::queue, &Drops::late, &Drops::shed})
        drops.*cause += camera.drops.*cause;
    }
    engine_->stop();
    engine_->wait(60);
    std::ranges::sort(back_s_);
    std::cout << std::format(
                     "\nTracks were published in {:.3f}% of {} steps, with recall {:.4f}.\n",
                     share_with_tracks(), steps_due_.load(),
                     static_cast<double>(flyers_found_) / RtspRig::kFlyers / static_cast<double>(steps_due_))
              << std::format("Frames dropped: {} at the source, {} from a queue, {} late, {} shed.\n",
                             drops.source, drops.queue, drops.late, drops.shed);
    if (back_s_.empty()) return;
    std::cout << std::format(
        "After {} faults a camera was back in {:.2f} s (median), {:.2f} s at worst. {} alerts rose, {} "
        "cleared.\n",
        back_s_.size(), back_s_[back_s_.size() / 2], back_s_.back(), raised_, cleared_);
  }

  std::mt19937 random_;
  RtspRig rig_;
  Settings settings_;
  std::atomic<std::int64_t> steps_due_ = 0, steps_with_tracks_ = 0, flyers_found_ = 0;
  std::vector<double> back_s_;
  int raised_ = 0, cleared_ = 0;
  std::unique_ptr<Engine> engine_;
};

}  // namespace
}  // namespace voxwatch::soak

int main(int argc, char** argv) {
  const double minutes = voxwatch::parse_real(argc > 1 ? argv[1] : "").value_or(0);
  const auto seed = voxwatch::parse_whole(argc > 2 ? argv[2] : "1");
  if (argc > 3 || minutes <= 0 || !seed) {
    std::cerr << "Usage: voxwatch-soak MINUTES [SEED]\n";
    return 2;
  }
  try {
    voxwatch::soak::Soak(static_cast<unsigned>(*seed)).run(minutes);
  } catch (const std::exception& error) {
    std::cerr << "voxwatch-soak: " << error.what() << '\n';
    return 1;
  }
  return 0;
}
