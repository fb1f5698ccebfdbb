// What may be changed while the engine runs.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/engine/local_engine.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch {
namespace {

constexpr int kCommandStep = 20;
// By then the frames that were already under way have passed.
constexpr int kObeyedStep = 32;

class Commands : public ::testing::Test {
 protected:
  void run(const std::function<void(Engine&, const Snapshot&)>& command) {
    std::unique_ptr<Engine> engine;
    EngineOptions options{.voxels = true};
    options.on_step = [&](const Snapshot& snapshot) {
      steps_.push_back(snapshot);
      if (snapshot.step == kCommandStep) command(*engine, snapshot);
    };
    for (int i = 0; i < std::ssize(site_.cameras); ++i)
      options.sources.push_back(open_simulated_source(simulation_, i));
    engine = open_engine(std::make_shared<const Site>(site_), settings_, std::move(options));
    engine->start();
    ASSERT_TRUE(engine->wait(200));
    ASSERT_EQ(engine->state(), EngineState::kFinished);
    ASSERT_EQ(steps_.at(kCommandStep).fusion.tracks.size(), 1);
  }

  static Scenario one_flyer() {
    Scenario scenario{.duration_s = 2};
    scenario.flyers.count = 1;
    scenario.flyers.shade = Shade::kBrighter;
    return scenario;
  }

  Simulation simulation_{one_flyer()};
  Site site_ = simulation_.site();
  Settings settings_{.tracking = {.coast_s = 0.3}};
  std::vector<Snapshot> steps_;
};

TEST_F(Commands, AThresholdTakesEffectAndAKnobThatNeedsARestartDoesNot) {
  run([&](Engine& engine, const Snapshot&) {
    settings_.motion.peak_sigma = 100;
    settings_.motion.binning = 2;
    engine.retune(settings_);
  });
  EXPECT_EQ(steps_.at(kCommandStep).cameras[0].motion->blobs.size(), 1);
  EXPECT_TRUE(steps_.at(kObeyedStep).cameras[0].motion->blobs.empty());
  EXPECT_EQ(steps_.back().cameras[0].motion->binning, 1);
  EXPECT_TRUE(steps_.back().fusion.tracks.empty());
}

TEST_F(Commands, FusionTakesItsKnobsWithTheNextStep) {
  run([&](Engine& engine, const Snapshot&) {
    settings_.carving.min_cameras = 5;  // of four
    engine.retune(settings_);
  });
  EXPECT_FALSE(steps_.at(kCommandStep + 1).fusion.tracks.at(0).measured);
  EXPECT_TRUE(steps_.back().fusion.tracks.empty());
}

TEST_F(Commands, MasksCanBeAddedAndTakenAway) {
  const Polygon everything{{-1, -1}, {640, -1}, {640, 360}, {-1, 360}};
  site_.cameras[0].masks = {everything};
  run([&](Engine& engine, const Snapshot&) {
    std::swap(site_.cameras[0].masks, site_.cameras[1].masks);
    engine.revise(std::make_shared<const Site>(site_));
    EXPECT_THROW(engine.revise(std::make_shared<const Site>()), std::invalid_argument);
  });
  for (int camera = 0; camera < 2; ++camera) {
    EXPECT_EQ(steps_.at(kCommandStep).cameras[camera].motion->blobs.size(), camera);
    EXPECT_EQ(steps_.at(kObeyedStep).cameras[camera].motion->blobs.size(), 1 - camera);
  }
}

TEST_F(Commands, ACropHasTheFramesOwnPixelsAndEndsAtItsEdge) {
  run([](Engine& engine, const Snapshot&) {
    engine.inspect({.crop = CropRequest{2, {600, -5, 699, 19}, 100}});
  });
  const SimulatedCamera camera(simulation_, 2);
  const Picture frame{camera.format(), allocate_pageable(camera.format().bytes())};
  camera.render(camera.frame_count() - 1, frame);
  const auto& crop = steps_.back().cameras[2].close_ups.region;
  ASSERT_TRUE(crop);
  ASSERT_EQ(crop->size, (PictureSize{40, 20}));
  EXPECT_EQ(crop->left, 600);
  for (int y = 0; y < 20; ++y) {
    EXPECT_TRUE(
        std::equal(&crop->pixels[y * 40], &crop->pixels[y * 40] + 40, frame.row<std::uint8_t>(y) + 600));
  }
  EXPECT_FALSE(steps_.back().cameras[1].close_ups.region);
}

TEST_F(Commands, AnInspectedTrackIsInTheMiddleOfEachCamerasCrop) {
  run([](Engine& engine, const Snapshot& now) { engine.inspect({.track = now.fusion.tracks.at(0).id}); });
  for (const CameraStatus& camera : steps_.back().cameras) {
    const auto& crop = camera.close_ups.track;
    ASSERT_TRUE(crop);
    const auto brightest = std::ranges::max_element(crop->pixels) - crop->pixels.begin();
    EXPECT_NEAR(brightest % crop->size.width, crop->size.width / 2.0, 4);
    EXPECT_NEAR(std::floor(static_cast<double>(brightest) / crop->size.width), crop->size.height / 2.0, 4);
  }
  const std::vector<TrackBlob>& blobs = steps_.back().fusion.tracks.at(0).blobs;
  ASSERT_EQ(blobs.size(), 4);
  for (const TrackBlob& blob : blobs) {
    EXPECT_EQ(blob.pixel.x, steps_.back().cameras[blob.camera].motion->blobs.at(0).centre_px.x);
    EXPECT_LT(blob.residual_px, 1);
  }
}

}  // namespace
}  // namespace voxwatch
