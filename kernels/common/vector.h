// Small vectors and matrices for host and device. Heavier algebra stays inside source files, with Eigen.
#pragma once

#include <array>
#include <cmath>

namespace voxwatch {

template <class T>
struct Vector2 {
  T x{}, y{};

  friend constexpr Vector2 operator+(Vector2 a, Vector2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vector2 operator-(Vector2 a, Vector2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vector2 operator*(Vector2 a, T s) { return {a.x * s, a.y * s}; }
  friend constexpr T dot(Vector2 a, Vector2 b) { return a.x * b.x + a.y * b.y; }
  friend constexpr bool operator==(const Vector2&, const Vector2&) = default;
};

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  template <class U>
  constexpr Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
  constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
};

template <class T>
struct Matrix3 {
  std::array<Vector3<T>, 3> rows{};

  static constexpr Matrix3 identity() { return {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}; }

  template <class U>
  constexpr Matrix3<U> as() const {
    return {{rows[0].template as<U>(), rows[1].template as<U>(), rows[2].template as<U>()}};
  }
  constexpr Matrix3 transposed() const {
    return {{{{rows[0].x, rows[1].x, rows[2].x},
              {rows[0].y, rows[1].y, rows[2].y},
              {rows[0].z, rows[1].z, rows[2].z}}}};
  }

  friend constexpr Vector3<T> operator*(const Matrix3& m, Vector3<T> v) {
    return {dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v)};
  }
  friend constexpr Matrix3 operator*(const Matrix3& m, T s) {
    return {{m.rows[0] * s, m.rows[1] * s, m.rows[2] * s}};
  }
  friend constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
    return {{a.rows[0] + b.rows[0], a.rows[1] + b.rows[1], a.rows[2] + b.rows[2]}};
  }
  friend constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    const Matrix3 columns = b.transposed();
    return {{columns * a.rows[0], columns * a.rows[1], columns * a.rows[2]}};
  }
  friend constexpr bool operator==(const Matrix3&, const Matrix3&) = default;
};

using Vec2 = Vector2<double>;
using Vec3 = Vector3<double>;
using Mat3 = Matrix3<double>;
using Vec2f = Vector2<float>;
using Vec3f = Vector3<float>;
using Mat3f = Matrix3<float>;

template <class Vector>
auto norm(Vector v) -> decltype(dot(v, v)) {
  return std::sqrt(dot(v, v));
}

template <class T>
Vector3<T> normalised(Vector3<T> v) {
  return v * (1 / norm(v));
}

}  // namespace voxwatch
