#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "core/compute/motion_stage.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using Paint = std::function<double(int x, int y)>;  // grey levels over the background

constexpr PictureSize kSize{96, 64};
constexpr MotionSettings kSettings{.binning = 1,
                                   .noise_scope = NoiseScope::kTile,
                                   .threshold_sigma = 3,
                                   .peak_sigma = 7,
                                   .clip_sigma = 3,
                                   .min_noise = 1,
                                   .learning_rate = 0.02,
                                   .warm_up_frames = 5,
                                   .merge_px = 2,
                                   .min_area_px = 1,
                                   .max_lit_share = 0.05};

Settings on(BackendChoice backend, int device = 0) {
  Settings settings;
  settings.system.backend = backend;
  settings.gpu.device_id = device;
  return settings;
}

double nothing(int /*x*/, int /*y*/) {
  return 0;
}

Paint spot(Vec2 centre, double sigma_px, double contrast) {
  return [=](int x, int y) {
    const Vec2 off{x - centre.x, y - centre.y};
    return contrast * std::exp(-dot(off, off) / (2 * sigma_px * sigma_px));
  };
}

Paint block(int left, int top, int right, int bottom) {
  return [=](int x, int y) { return x >= left && x <= right && y >= top && y <= bottom ? 80 : 0; };
}

// A camera on a flat grey of 120.
class Watcher {
 public:
  explicit Watcher(const MotionSettings& settings = kSettings, std::vector<Polygon> masks = {},
                   int preview_side_px = 0) {
    const MotionCamera camera{"north", PictureFormat{kSize, 8}, std::move(masks)};
    stages_ =
        make_motion_stages(*open_backend(on(BackendChoice::kCpu)), settings, {&camera, 1}, preview_side_px);
  }

  MotionPacket see(const Paint& paint, Preview* preview = nullptr) {
    std::vector<std::byte> pixels(kSize.width * kSize.height);
    for (int i = 0; i < std::ssize(pixels); ++i) {
      pixels[i] = static_cast<std::byte>(std::lround(120 + paint(i % kSize.width, i / kSize.width)));
    }
    return stages_[0].process({{kSize, 8}, pixels.data(), kSize.width}, 1.5, preview);
  }

  Watcher& learn(const Paint& paint = nothing, int frames = 20) {
    for (int i = 0; i < frames; ++i) see(paint);
    return *this;
  }

 private:
  std::vector<MotionStage> stages_;
};

TEST(MotionStage, IsBlindUntilItHasLearntItsBackground) {
  Watcher watcher;
  watcher.learn(nothing, 4);
  const MotionPacket fifth = watcher.see(block(10, 10, 11, 11));
  EXPECT_EQ(fifth.sight, Sight::kLearning);
  EXPECT_TRUE(fifth.blobs.empty());
  const MotionPacket sixth = watcher.see(block(50, 40, 51, 41));
  EXPECT_EQ(sixth.sight, Sight::kWatching);
  EXPECT_EQ(sixth.source_time_s, 1.5);
  EXPECT_EQ(sixth.blobs.size(), 1U);
}

TEST(MotionStage, PlacesBrightAndDarkSpotsToAFewHundredthsOfAPixel) {
  for (int i = 0; i < 10; ++i) {
    const Vec2 centre{39.0 + 0.1 * i, 23.9 - 0.07 * i};
    const double contrast = i % 2 == 0 ? 90 : -90;
    const MotionPacket packet = Watcher().learn().see(spot(centre, 1.2, contrast));
    ASSERT_EQ(packet.blobs.size(), 1U);
    EXPECT_NEAR(packet.blobs[0].centre_px.x, centre.x, 0.02);
    EXPECT_NEAR(packet.blobs[0].centre_px.y, centre.y, 0.02);
    EXPECT_NEAR(packet.blobs[0].contrast, contrast, 15);
  }
}

TEST(MotionStage, ReportsBinnedBlobsInThePixelsOfTheFullPicture) {
  MotionSettings settings = kSettings;
  settings.binning = 4;
  const MotionPacket packet = Watcher(settings).learn().see(block(20, 8, 27, 11));
  ASSERT_EQ(packet.blobs.size(), 1U);
  EXPECT_NEAR(packet.blobs[0].centre_px.x, 23.5, 0.05);
  EXPECT_FLOAT_EQ(packet.blobs[0].centre_px.y, 9.5);
  EXPECT_EQ(packet.blobs[0].min_px, (Vec2f{20, 8}));
  EXPECT_EQ(packet.blobs[0].max_px, (Vec2f{27, 11}));
  EXPECT_EQ(packet.blobs[0].area_px, 32);
  EXPECT_EQ(packet.binning, 4);
  EXPECT_EQ(packet.runs, (std::vector<voxwatch::Run>{{2, 5, 6, 0}}));
}

TEST(MotionStage, LearnsHowNoisyEachPartOfThePictureIs) {
  std::mt19937 random(1);
  const Paint leaves = [&](int x, int) { return x < 24 ? static_cast<int>(random() % 41) - 20 : 0; };
  const MotionPacket packet = Watcher().learn(leaves, 60).see([&](int x, int y) {
    return leaves(x, y) + (x == 70 && y == 30 ? 15 : 0);
  });
  ASSERT_EQ(packet.blobs.size(), 1U);
  EXPECT_EQ(packet.blobs[0].centre_px, (Vec2f{70, 30}));
}

TEST(MotionStage, WhatStaysBecomesBackground) {
  EXPECT_TRUE(Watcher().learn().learn(block(8, 8, 15, 15), 400).see(block(8, 8, 15, 15)).blobs.empty());
}

TEST(MotionStage, IgnoresPixelsWhoseCentresAreMasked) {
  const Polygon mask{{0, 0}, {13.5, 0}, {13.5, 50}, {0, 50}};
  MotionSettings settings = kSettings;
  for (settings.binning = 1; settings.binning <= 2; ++settings.binning) {
    const MotionPacket packet = Watcher(settings, {mask}).learn().see(block(10, 20, 17, 21));
    ASSERT_EQ(packet.blobs.size(), 1U);
    EXPECT_EQ(packet.blobs[0].min_px, (Vec2f{14, 20}));
  }
}

TEST(MotionStage, IsBlindForTheOneFrameInWhichTooMuchMoves) {
  Watcher watcher;
  const MotionPacket shaken = watcher.learn().see(block(0, 0, 19, 19));  // 6.5% of the picture
  EXPECT_EQ(shaken.sight, Sight::kOverflowed);
  EXPECT_TRUE(shaken.blobs.empty());
  EXPECT_EQ(watcher.see(nothing).sight, Sight::kWatching);
}

TEST(MotionStage, PreviewsFitTheirLongestSide) {
  Preview preview;
  Watcher(kSettings, {}, 30).see(block(4, 0, 5, 3), &preview);
  EXPECT_EQ(preview.size, (PictureSize{24, 16}));
  EXPECT_EQ(preview.pixels.at(0), 120);
  EXPECT_EQ(preview.pixels.at(1), 160);
}

TEST(MotionStage, SortsATablesPointsAndDropsRepeatedAndMaskedOnes) {
  const std::vector<MotionCamera> cameras{{"video", PictureFormat{kSize, 16}},
                                          {"table", {}, {{{0, 0}, {5, 0}, {0, 5}}}}};
  const auto stages = make_motion_stages(*open_backend(on(BackendChoice::kCpu)), kSettings, cameras);
  const MotionPacket packet = stages[1].process(std::vector<Vec2>{{7, 9}, {1, 1}, {30, 2.5}, {7, 9}}, 0);
  EXPECT_EQ(packet.camera, 1);
  EXPECT_EQ(packet.sight, Sight::kPointsOnly);
  ASSERT_EQ(packet.blobs.size(), 2U);
  EXPECT_EQ(packet.blobs[0].centre_px, (Vec2f{30, 2.5}));
  EXPECT_EQ(packet.blobs[1].centre_px, (Vec2f{7, 9}));
}

TEST(MotionStage, RefusesAPictureSmallerThanItsBinning) {
  MotionSettings settings = kSettings;
  settings.binning = 8;
  const MotionCamera camera{"strip", PictureFormat{{100, 4}, 8}};
  EXPECT_TRUE(mentions(
      refusal_of([&] { make_motion_stages(*open_backend(on(BackendChoice::kCpu)), settings, {&camera, 1}); }),
      {"'strip'", "100 x 4", "motion.binning"}));
}

MotionPacket grouped(std::vector<LitPixel> lit, const MotionSettings& settings = kSettings) {
  MotionPacket packet;
  BlobFinder().find(lit, settings, packet);
  return packet;
}

TEST(BlobFinder, LeavesOutGroupsWithNoPeakOrTooFewPixels) {
  MotionSettings settings = kSettings;
  settings.min_area_px = 2;
  const MotionPacket packet = grouped(
      {{1, 1, true, 200}, {10, 1, false, 60}, {11, 1, false, 60}, {20, 2, true, -160}, {20, 1, false, 60}},
      settings);
  ASSERT_EQ(packet.blobs.size(), 1U);
  EXPECT_EQ(packet.blobs[0].contrast, -10);
  EXPECT_EQ(packet.runs, (std::vector<voxwatch::Run>{{1, 20, 20, 0}, {2, 20, 20, 0}}));
}

// For each pixel, the first one that it reaches in hops of at most `reach`.
std::vector<int> flood(const std::vector<LitPixel>& lit, int reach) {
  std::vector<int> first(lit.size(), -1);
  const std::function<void(int, int)> spread = [&](int pixel, int origin) {
    if (first[pixel] >= 0) return;
    first[pixel] = origin;
    for (int other = 0; other < std::ssize(lit); ++other) {
      if (std::max(std::abs(lit[other].x - lit[pixel].x), std::abs(lit[other].y - lit[pixel].y)) <= reach)
        spread(other, origin);
    }
  };
  for (int pixel = 0; pixel < std::ssize(lit); ++pixel) spread(pixel, pixel);
  return first;
}

TEST(BlobFinder, JoinsWhatAFloodAcrossTheAllowedGapJoinsInAnyOrderOfPixels) {
  std::mt19937 random(2);
  MotionSettings settings = kSettings;
  for (int trial = 0; trial < 60; ++trial) {
    settings.merge_px = trial % 4;
    std::vector<LitPixel> lit;
    for (std::uint16_t y = 0; y < 40; ++y) {
      for (std::uint16_t x = 0; x < 40; ++x) {
        if (random() % (4 + 12 * settings.merge_px) == 0) lit.push_back({x, y, true, 160});
      }
    }
    const std::vector<int> first = flood(lit, settings.merge_px + 1);
    std::vector<std::uint32_t> expected(lit.size());
    std::uint32_t groups = 0;
    for (int i = 0; i < std::ssize(lit); ++i) expected[i] = first[i] == i ? groups++ : expected[first[i]];

    std::ranges::shuffle(lit, random);
    const MotionPacket packet = grouped(lit, settings);
    std::vector<std::uint32_t> found;
    for (const voxwatch::Run& run : packet.runs)
      found.insert(found.end(), run.last_x - run.first_x + 1, run.blob);
    ASSERT_EQ(found, expected) << "trial " << trial;
    ASSERT_EQ(packet.blobs.size(), groups);
  }
}

constexpr int kAbsentDevice = 63;

TEST(Backend, DemandingAGpuThatIsNotThereIsRefusedWithAWayOut) {
  EXPECT_TRUE(mentions(refusal_of([] { open_backend(on(BackendChoice::kCuda, kAbsentDevice)); }),
                       {"no CUDA device", "--backend cpu"}));
}

TEST(Backend, AutoFallsBackToTheCpuAndSaysWhy) {
  Settings settings = on(BackendChoice::kAuto, kAbsentDevice);
  settings.cpu_threads = 1;
  const auto backend = open_backend(settings);
  EXPECT_EQ(backend->name(), "cpu");
  EXPECT_TRUE(mentions(backend->detail(), {"1 thread; no CUDA: "}));
  EXPECT_FALSE(backend->used_device_bytes());
}

}  // namespace
}  // namespace voxwatch::testing
