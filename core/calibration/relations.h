// The three ways in which two records of the same movement can be related. Each is fitted to, and judged on,
// sums of products of the points' features, so trying a pair of curves costs the same however long they are.
// Coordinates are centred and of about unit size. Pure functions, for any thread.
#pragma once

#include <array>

#include "kernels/common/vector.h"

namespace voxwatch::calibration {

// The first feature of either point is 1.
template <int ProbeFeatures, int TargetFeatures>
struct Bilinear {
  using Probe = std::array<double, ProbeFeatures>;
  using Target = std::array<double, TargetFeatures>;
  using Sums = std::array<Target, ProbeFeatures>;

  // A mean squared miss is the weighted sum `error`, over the smaller of the two weighted scales.
  struct Form {
    Sums error{};
    Probe probe_scale{};
    Target target_scale{};
  };
};

// Two pictures, by a fundamental matrix. The miss is the larger of those in the two.
struct Epipolar : Bilinear<6, 6> {
  static constexpr int kLeastPoints = 8;  // it fits any so many
  static Probe probe(Vec3 p) { return {1, p.x, p.y, p.x * p.x, p.x * p.y, p.y * p.y}; }
  static Target target(Vec3 p) { return probe(p); }
  static Form fit(const Sums& sums);
};

// A picture of paths in space, by a projection matrix.
struct Projective : Bilinear<4, 10> {
  static constexpr int kLeastPoints = 5;
  static Probe probe(Vec3 p) { return {1, p.x, p.y, p.x * p.x + p.y * p.y}; }
  static Target target(Vec3 p) {
    return {1, p.x, p.y, p.z, p.x * p.x, p.x * p.y, p.x * p.z, p.y * p.y, p.y * p.z, p.z * p.z};
  }
  static Form fit(const Sums& sums);
};

// Two sets of paths in space, by a scaled rotation and a shift.
struct Similar : Bilinear<5, 5> {
  static constexpr int kLeastPoints = 2;
  static Probe probe(Vec3 p) { return {1, p.x, p.y, p.z, dot(p, p)}; }
  static Target target(Vec3 p) { return probe(p); }
  static Form fit(const Sums& sums);
};

}  // namespace voxwatch::calibration
