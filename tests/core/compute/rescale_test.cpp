#include <gtest/gtest.h>

#include "tests/core/compute/watched_sky.h"

namespace voxwatch::testing {
namespace {

// Far finer than a bin, and far stronger than the noise.
double gravel(double x, double y) {
  return 120 + 35 * std::sin(2.1 * x + 0.7 * y) * std::cos(1.7 * y);
}

TEST(Rescaling, AFlyerIsSeenInEveryFrameAndNothingElseIs) {
  WatchedSky sky({163, 101});
  sky.learn(gravel);
  int frame = 0;
  for (const int coarseness : {2, 1, 2, 4, 2, 1}) {
    sky.rescale(coarseness);
    for (int i = 0; i < 6; ++i, ++frame) {
      SCOPED_TRACE(::testing::Message() << "frame " << frame << " at 1/" << coarseness);
      const Vec2 place{8 + 4.1 * frame, 20 + 15.0 * (frame % 5)};
      const MotionPacket packet =
          sky.see([&](double x, double y) { return gravel(x, y) + speck(x, y, place, 90); });
      EXPECT_EQ(packet.binning, coarseness);
      ASSERT_EQ(packet.blobs.size(), 1U);
      EXPECT_LT(distance_px(packet.blobs[0], place), 0.5 + 0.4 * coarseness);
    }
  }
}

TEST(Rescaling, WhatHasStoodOutSinceBeforeTheChangeStillDoes) {
  WatchedSky sky({96, 64});
  const Scene plain = [](double, double) { return 100.0; };
  const Scene visited = [](double x, double y) { return 100 + speck(x, y, {40, 30}, 120); };
  sky.learn(plain);
  for (const int coarseness : {2, 1}) {
    sky.rescale(coarseness);
    const MotionPacket packet = sky.see(visited);
    ASSERT_EQ(packet.blobs.size(), 1U);
    EXPECT_LT(distance_px(packet.blobs[0], {40, 30}), 1);
  }
}

}  // namespace
}  // namespace voxwatch::testing
