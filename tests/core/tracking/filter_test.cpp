#include "core/tracking/filter.h"

#include <gtest/gtest.h>

#include <random>

namespace voxwatch {
namespace {

void observe(Filter& filter, Vec3 position, double sigma_m, double age_s = 0) {
  Evidence evidence{filter.kinematics()};
  const Vec3 miss = position - evidence.guess.position_before(age_s);
  for (const Vec3 axis : Mat3::identity().rows)
    evidence.add(axis, dot(axis, miss), age_s, 1 / (sigma_m * sigma_m));
  filter.update(evidence);
}

TEST(Filter, WeighsPriorAndObservationByTheirVariances) {
  Filter filter(0, {1, 2, 3}, 2, {});
  observe(filter, {6, 2, 3}, 1);
  EXPECT_NEAR(filter.kinematics().position.x, (1 / 4.0 + 6) / (1 / 4.0 + 1), 1e-9);
  EXPECT_NEAR(filter.position_covariance().rows[0].x, 1 / (1 / 4.0 + 1), 1e-9);
  EXPECT_NEAR(filter.position_covariance().rows[0].y, 0, 1e-9);
}

TEST(Filter, LearnsAParabolaFromObservationsOfAnyAge) {
  const auto thrown = [](double t) { return Vec3{3 * t, 0, 20 * t - 4.9 * t * t}; };
  Filter filter(0, thrown(0), 1, {});
  for (int step = 1; step <= 60; ++step) {
    filter.predict(step / 30.0, {});
    const double age_s = (step % 3) * 0.015;
    observe(filter, thrown(filter.time_s() - age_s), 0.001, age_s);
  }
  EXPECT_LT(norm(filter.kinematics().position - thrown(2)), 1e-3);
  EXPECT_LT(norm(filter.kinematics().velocity - Vec3{3, 0, 20 - 19.6}), 0.01);
  EXPECT_NEAR(filter.kinematics().acceleration.z, -9.8, 0.05);
}

double error_with_jerks(double cruise, double turn, Vec3 (*path)(double)) {
  const TrackingSettings settings{.cruise_jerk = cruise, .turn_jerk = turn};
  std::mt19937 random(1);
  std::normal_distribution<double> noise(0, 0.02);
  Filter filter(0, path(0), 1, settings);
  double sum_m = 0;
  for (int step = 1; step <= 600; ++step) {
    filter.predict(step / 30.0, settings);
    observe(filter, path(filter.time_s()) + Vec3{noise(random), noise(random), noise(random)}, 0.02);
    sum_m += norm(filter.kinematics().position - path(filter.time_s()));
  }
  return sum_m / 600;
}

TEST(Filter, IsSmootherThanItsTurningModelAndQuickerThanItsCruisingOne) {
  const auto straight = [](double t) { return Vec3{10 * t, 0, 0}; };
  const auto weaving = [](double t) { return Vec3{10 * t, std::sin(4 * t), 0}; };
  EXPECT_LT(error_with_jerks(1, 30, straight), 0.9 * error_with_jerks(30, 30, straight));
  EXPECT_LT(error_with_jerks(1, 30, weaving), 0.5 * error_with_jerks(1, 1, weaving));
}

TEST(Filter, MeasuresDistanceInStandardDeviations) {
  EXPECT_NEAR(squared_sigmas({2, 3, 0}, {{{{4, 0, 0}, {0, 9, 0}, {0, 0, 1}}}}), 2, 1e-12);
  EXPECT_NEAR(squared_sigmas({1, 1, 0}, {{{{2, 1, 0}, {1, 2, 0}, {0, 0, 1}}}}), 2 / 3.0, 1e-12);
}

}  // namespace
}  // namespace voxwatch
