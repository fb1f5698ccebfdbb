#include "core/simulation/flight.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace voxwatch {
namespace {

const FlightLimits kOpenSky{{{-200, -200, 210}, {200, 200, 390}}, 5, 25, 9.81};

struct Extremes {
  double slowest_mps = 1e9;
  double fastest_mps = 0;
  double hardest_turn_mps2 = 0;
  double hardest_push_mps2 = 0;
  int times_outside = 0;
};

// By differences, from before the flight's start to past its end.
Extremes extremes_of(const FlightLimits& limits) {
  constexpr double kStepS = 0.013;
  Extremes found;
  for (int flyer = 0; flyer < 60; ++flyer) {
    const Flight flight(limits, 60, 3, flyer);
    for (int step = -200; step < 5000; ++step) {
      const Vec3 before = flight.position((step - 1) * kStepS);
      const Vec3 now = flight.position(step * kStepS);
      const Vec3 after = flight.position((step + 1) * kStepS);
      const Vec3 velocity = (after - before) * (0.5 / kStepS);
      const Vec3 acceleration = (after + before - now * 2.0) * (1 / (kStepS * kStepS));
      found.slowest_mps = std::min(found.slowest_mps, norm(velocity));
      found.fastest_mps = std::max(found.fastest_mps, norm(velocity));
      found.hardest_turn_mps2 =
          std::max(found.hardest_turn_mps2, norm(cross(acceleration, normalised(velocity))));
      found.hardest_push_mps2 =
          std::max(found.hardest_push_mps2, std::abs(dot(acceleration, normalised(velocity))));
      if (!limits.region.grown(1e-6).contains(now)) ++found.times_outside;
    }
  }
  return found;
}

class FlightInARegion : public ::testing::TestWithParam<FlightLimits> {};

TEST_P(FlightInARegion, KeepsToItsLimitsAndUsesThem) {
  const FlightLimits& limits = GetParam();
  const Extremes found = extremes_of(limits);
  const double tenth_mps = (limits.max_speed_mps - limits.min_speed_mps) / 10;
  EXPECT_EQ(found.times_outside, 0);
  EXPECT_GE(found.slowest_mps, limits.min_speed_mps * 0.999);
  EXPECT_LE(found.slowest_mps, limits.min_speed_mps + tenth_mps);
  EXPECT_LE(found.fastest_mps, limits.max_speed_mps * 1.001);
  EXPECT_GE(found.fastest_mps, limits.max_speed_mps * 0.999 - tenth_mps);
  EXPECT_LE(found.hardest_turn_mps2, limits.max_turn_mps2 * 1.001);
  EXPECT_GE(found.hardest_turn_mps2, limits.max_turn_mps2 * 0.9);
  EXPECT_LE(found.hardest_push_mps2, limits.max_turn_mps2 * 0.21);
}

// The open sky; the narrowest region that is allowed; a floor; a room at one speed.
INSTANTIATE_TEST_SUITE_P(Regions, FlightInARegion,
                         ::testing::Values(kOpenSky, FlightLimits{{{0, 0, 0}, {25, 25, 3}}, 4, 10, 10},
                                           FlightLimits{{{-9, -9, 0}, {9, 9, 0}}, 1, 2, 2},
                                           FlightLimits{{{-2, -1, 0.5}, {2, 1, 2}}, 1, 1, 2}),
                         [](const auto& region) { return std::to_string(region.index); });

TEST(Flight, FlyersSpreadOverTheirRegionAndStaySpread) {
  // Evenly spread, they would have 115 m across and 52 m in height.
  for (const double time_s : {0.0, 60.0}) {
    Vec2 mean_square;
    for (int flyer = 0; flyer < 200; ++flyer) {
      const Vec3 offset = Flight(kOpenSky, 60, 1, flyer).position(time_s) - Vec3{0, 0, 300};
      mean_square = mean_square + Vec2{offset.x * offset.x, offset.z * offset.z} * (1.0 / 200);
    }
    EXPECT_NEAR(std::sqrt(mean_square.x), 110, 20) << time_s;
    EXPECT_NEAR(std::sqrt(mean_square.y), 50, 10) << time_s;
  }
}

TEST(Flight, ALongerFlightBeginsAsAShorterOneDoes) {
  EXPECT_EQ(Flight(kOpenSky, 5, 1, 7).position(4.99), Flight(kOpenSky, 60, 1, 7).position(4.99));
}

TEST(Flight, EachSeedAndEachFlyerHasItsOwnPath) {
  const Vec3 position = Flight(kOpenSky, 5, 1, 2).position(1);
  EXPECT_GT(norm(position - Flight(kOpenSky, 5, 2, 2).position(1)), 1);
  EXPECT_GT(norm(position - Flight(kOpenSky, 5, 1, 3).position(1)), 1);
  EXPECT_GT(norm(position - Flight(kOpenSky, 5, 2, 1).position(1)), 1);
}

}  // namespace
}  // namespace voxwatch
