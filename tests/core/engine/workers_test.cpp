// Cameras that move between workers, by order or by failure. Each test runs with the CPU standing in for a
// GPU, and with a real one.
#include <gtest/gtest.h>

#include <atomic>
#include <map>

#include "core/compute/backend.h"
#include "core/control/regime.h"
#include "core/engine/local_engine.h"
#include "core/engine/tables.h"
#include "core/scoring/score.h"
#include "core/simulation/simulated_camera.h"
#include "kernels/cuda/device.h"
#include "tests/support/gpu.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

struct StandIn {
  BackendChoice backend;

  friend std::ostream& operator<<(std::ostream& out, StandIn gpu) {
    return out << (gpu.backend == BackendChoice::kCuda ? "cuda" : "cpu");
  }
};

struct Health {
  std::atomic<bool> dead = false;
  std::atomic<int> room = 1000;  // for kernels
  std::atomic<int> frames = 0;
  std::atomic<std::size_t> pinned_bytes = 0;

  void check() const {
    if (dead) throw std::runtime_error("the device fell off the bus");
  }
};

class MortalMotion final : public MotionKernel {
 public:
  MortalMotion(std::unique_ptr<MotionKernel> kernel, Health& health)
      : kernel_(std::move(kernel)), health_(health) {}

  void set_masked(std::span<const TileBits> tiles) override { alive().set_masked(tiles); }
  void set_precedence(Precedence precedence) override { kernel_->set_precedence(precedence); }
  MotionModel save_model() override { return alive().save_model(); }
  void load_model(const MotionModel& model) override { alive().load_model(model); }
  bool run(PictureView frame, const MotionRule& rule, const MotionOrders& orders, MotionFindings& found,
           std::uint16_t* preview) override {
    ++health_.frames;
    return alive().run(frame, rule, orders, found, preview);
  }

 private:
  MotionKernel& alive() {
    health_.check();
    return *kernel_;
  }

  std::unique_ptr<MotionKernel> kernel_;
  Health& health_;
};

class MortalCarving final : public CarveKernel {
 public:
  MortalCarving(std::unique_ptr<CarveKernel> kernel, Health& health)
      : kernel_(std::move(kernel)), health_(health) {}

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    health_.check();
    return kernel_->carve(job, leaves);
  }

 private:
  std::unique_ptr<CarveKernel> kernel_;
  Health& health_;
};

class MortalGpu final : public Backend {
 public:
  MortalGpu(std::unique_ptr<Backend> backend, Health& health)
      : backend_(std::move(backend)), health_(health) {}

  std::string name() const override { return backend_->name(); }
  std::string detail() const override { return backend_->detail(); }
  std::optional<int> gpu() const override { return 0; }
  HostAllocator picture_allocator() const override {
    return [this](std::size_t bytes) {
      health_.pinned_bytes += bytes;
      return backend_->picture_allocator()(bytes);
    };
  }
  std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> setups) const override {
    if (--health_.room < 0) throw std::runtime_error("out of memory");
    auto kernels = backend_->motion_kernels(setups);
    for (auto& kernel : kernels) kernel = std::make_unique<MortalMotion>(std::move(kernel), health_);
    return kernels;
  }
  std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const override {
    return std::make_unique<MortalCarving>(backend_->carve_kernel(capacity), health_);
  }
  void set_streams(int streams) const override { backend_->set_streams(streams); }

 private:
  std::unique_ptr<Backend> backend_;
  Health& health_;
};

class WorkersTest : public ::testing::TestWithParam<StandIn> {
 protected:
  void SetUp() override {
    if (const auto search = cuda::find_device(0); GetParam().backend == BackendChoice::kCuda && !search.found)
      skip_or_fail_without_gpu(search.text);
    // However busy the machine is, no frame is lost and only the test decides.
    settings_.ring_capacity = 100;
    settings_.live.deadline_ms = 60'000;
    settings_.adaptive.dropping.target_latency_ms = 100'000;
    settings_.adaptive.balancing.migration_enabled = false;
  }

  static std::unique_ptr<Backend> open(BackendChoice choice) {
    Settings settings;
    settings.system.backend = choice;
    return open_backend(settings);
  }

  // `act` comes after each step. Returns the table of tracks.
  std::string run(bool live, const std::function<void(Engine&, const Snapshot&)>& act = {}) {
    std::string table;
    std::unique_ptr<Engine> engine;
    paths_.clear();
    EngineOptions options{.live = live, .voxels = true};
    options.on_step = [&](const Snapshot& snapshot) {
      table += track_rows(snapshot.fusion);
      steps_.push_back(snapshot);
      for (const TrackPoint& track : snapshot.fusion.tracks)
        paths_[track.id].push_back({snapshot.fusion.time_s, track.position});
      if (act) act(*engine, snapshot);
    };
    const Site site = simulation_.site();
    for (int i = 0; i < std::ssize(site.cameras); ++i)
      options.sources.push_back(open_simulated_source(simulation_, i));
    options.backends = {std::make_shared<MortalGpu>(open(GetParam().backend), health_),
                        open(BackendChoice::kCpu)};
    engine = open_engine(std::make_shared<const Site>(site), settings_, std::move(options));
    engine->start();
    EXPECT_TRUE(engine->wait(120));
    EXPECT_EQ(engine->state(), EngineState::kFinished);
    for (const Event& event : engine->take_events()) events_ += event.text + '\n';
    return table;
  }

  void expect_every_identity_kept() const {
    std::vector<Path> tracks;
    tracks.reserve(paths_.size());
    for (const auto& [id, path] : paths_) tracks.push_back(path);
    const Score score = score_tracks(tracks, simulation_.truth(), {.from_s = 0.7});
    EXPECT_GT(score.recall, 0.98);
    EXPECT_EQ(score.id_switches, 0);
    EXPECT_EQ(score.tracks, 5);
  }

  int blind_steps_from(int first) const {
    return static_cast<int>(std::count_if(steps_.begin() + first, steps_.end(), [](const Snapshot& step) {
      return std::ranges::count(step.cameras, CameraState::kLearning, &CameraStatus::state) > 0;
    }));
  }

  Simulation simulation_{Scenario{.duration_s = 2.5}};
  Settings settings_;
  Health health_;
  std::vector<Snapshot> steps_;
  std::map<std::uint32_t, Path> paths_;
  std::string events_;
};

TEST_P(WorkersTest, AFailedGpuLosesNoIdentityAndRaisesAnAlert) {
  run(true, [&](Engine&, const Snapshot& step) { health_.dead = step.step >= 35; });
  expect_every_identity_kept();
  EXPECT_TRUE(mentions(events_, {"gpu0 has failed, so its work moves to cpu: the device fell off the bus",
                                 "critical: gpu0 has failed"}));
  EXPECT_EQ(std::ranges::count(steps_.back().regime->cameras, 1, &CameraRegime::worker), 4);
  EXPECT_FALSE(steps_.back().fusion.voxels.empty());
}

TEST_P(WorkersTest, CamerasThatFindNoRoomGoToTheCpuAndGiveTheSameTracks) {
  const std::string with_room = run(false);
  const int all_frames = health_.frames.exchange(0);
  health_.room = 1;
  EXPECT_EQ(run(false), with_room);
  EXPECT_EQ(health_.frames, all_frames / 4);
  EXPECT_TRUE(mentions(events_, {"gpu0 takes no more cameras", "out of memory"}));
}

TEST_P(WorkersTest, APinnedCameraMovesWithItsBackground) {
  run(true, [&](Engine& engine, const Snapshot& step) {
    if (step.step != 10) return;
    settings_.adaptive.balancing.pinned = "{1: cpu, 2: cpu}";
    engine.retune(settings_);
  });
  expect_every_identity_kept();
  EXPECT_EQ(blind_steps_from(6), 0);
  EXPECT_LT(health_.frames, 4 * 75);
  EXPECT_TRUE(mentions(events_, {"moves to cpu: it is pinned there"}));
}

TEST_P(WorkersTest, TracksAndBackgroundsSurviveAChangeOfScaleAndVoxelsGrowWithIt) {
  run(true, [&](Engine& engine, const Snapshot& step) {
    if (step.step != 25) return;
    settings_.adaptive.quality.max_scale = 0.5;
    engine.retune(settings_);
  });
  expect_every_identity_kept();
  EXPECT_EQ(blind_steps_from(6), 0);
  EXPECT_EQ(steps_.back().cameras[0].motion->binning, 2);
  const auto finest_m = [](const Snapshot& step) {
    return std::ranges::min(step.fusion.voxels, {}, &Voxel::edge_m).edge_m;
  };
  ASSERT_FALSE(steps_[24].fusion.voxels.empty() || steps_.back().fusion.voxels.empty());
  EXPECT_GT(finest_m(steps_.back()), finest_m(steps_[24]));
}

TEST_P(WorkersTest, APinnedPoolSmallerThanASetPassesFramesThroughInTurn) {
  simulation_ = Simulation(Scenario{.duration_s = 0.7, .ring = {.size = {1024, 576}}});
  const std::string unbounded = run(false);
  health_.pinned_bytes = 0;
  settings_.pool = {.pinned_pool_mb = 2, .num_buffers = 1};
  EXPECT_EQ(run(false), unbounded);
  EXPECT_NE(unbounded, "");
  EXPECT_GT(health_.pinned_bytes, 0U);
  EXPECT_LE(health_.pinned_bytes, 2U << 20);
}

INSTANTIATE_TEST_SUITE_P(Cpu, WorkersTest, ::testing::Values(StandIn{BackendChoice::kCpu}));
INSTANTIATE_TEST_SUITE_P(Cuda, WorkersTest, ::testing::Values(StandIn{BackendChoice::kCuda}));

}  // namespace
}  // namespace voxwatch::testing
