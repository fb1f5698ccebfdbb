// The lens, for host and device. It maps a point of the plane z = 1 in the camera's frame (x right, y down,
// z ahead) to pixels, the first of which has its centre at (0, 0).
#pragma once

#include <cstdint>

#include "kernels/common/vector.h"

namespace voxwatch {

enum class LensModel : std::uint8_t { kRadialTangential };

template <class T>
struct Lens {
  LensModel model = LensModel::kRadialTangential;
  Vector2<T> focal_px;
  Vector2<T> centre_px;
  T k1{}, k2{}, p1{}, p2{}, k3{};
  // The camera sees nothing further from its axis: the picture ends there, or the polynomial folds back.
  T max_radius{};

  constexpr T radial_factor(T radius_squared) const {
    return 1 + radius_squared * (k1 + radius_squared * (k2 + radius_squared * k3));
  }
  // The derivative of radial_factor.
  constexpr T radial_slope(T radius_squared) const {
    return k1 + radius_squared * (2 * k2 + radius_squared * 3 * k3);
  }
  constexpr Vector2<T> tangential_shift(Vector2<T> p) const {
    const T s = dot(p, p);
    return {2 * p1 * p.x * p.y + p2 * (s + 2 * p.x * p.x), p1 * (s + 2 * p.y * p.y) + 2 * p2 * p.x * p.y};
  }
  constexpr Vector2<T> pixel(Vector2<T> p) const {
    const Vector2<T> distorted = p * radial_factor(dot(p, p)) + tangential_shift(p);
    return {distorted.x * focal_px.x + centre_px.x, distorted.y * focal_px.y + centre_px.y};
  }
};

}  // namespace voxwatch
