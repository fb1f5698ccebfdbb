#include "core/coverage/coverage_map.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "core/geometry/camera_axes.h"
#include "core/geometry/quantile.h"

namespace voxwatch {
namespace {

constexpr int kGridSide = 24;
constexpr int kGridPoints = kGridSide * kGridSide * kGridSide;

Vec3 grid_point(const Box& box, int index) {
  const auto along = [&](int axis, int step) {
    return box.min[axis] + box.size()[axis] * (step % kGridSide + 0.5) / kGridSide;
  };
  return {along(0, index), along(1, index / kGridSide), along(2, index / (kGridSide * kGridSide))};
}

Mat3 outer(Vec3 v) {
  return {{v * v.x, v * v.y, v * v.z}};
}

double trace(const Mat3& matrix) {
  return matrix.rows[0].x + matrix.rows[1].y + matrix.rows[2].z;
}

}  // namespace

Coverage coverage_at(std::span<const Camera> cameras, Vec3 point, const Target& target) {
  constexpr double kCentreShare =
      1.0 / 16;  // of its width, by which the middle of a large object is in doubt
  constexpr double kSingular = 1e-12;
  Coverage coverage;
  Mat3 information;
  double widest_px = 0;
  for (const Camera& camera : cameras) {
    const auto seen = camera.project_with_gradients(point);
    if (!seen || !camera.in_picture(seen->pixel)) continue;
    const double width_px = target.size_m * std::sqrt(norm(cross(seen->x_gradient, seen->y_gradient)));
    coverage.pixels_on_target = std::max(coverage.pixels_on_target, std::min(width_px, widest_px));
    widest_px = std::max(widest_px, width_px);
    if (width_px < 1) continue;
    ++coverage.cameras;
    const double variance = std::pow(target.error_px, 2) + std::pow(kCentreShare * width_px, 2);
    information = information + (outer(seen->x_gradient) + outer(seen->y_gradient)) * (1 / variance);
  }
  // On the line through two cameras, their rays tell no depth.
  if (coverage.cameras >= 2 && determinant(information) > kSingular * std::pow(trace(information), 3))
    coverage.error_m = std::sqrt(trace(inverse(information)));
  return coverage;
}

CoverageSlice coverage_slice(std::span<const Camera> cameras, const Box& box, double height_m,
                             const Target& target, int side) {
  const Vec3 size = box.size();
  const auto cells_along = [&](double length) {
    return std::max(1, static_cast<int>(std::lround(side * length / std::max(size.x, size.y))));
  };
  CoverageSlice slice{box, cells_along(size.x), cells_along(size.y)};
  for (int row = 0; row < slice.rows; ++row) {
    for (int column = 0; column < slice.columns; ++column) {
      const Vec3 centre{box.min.x + size.x * (column + 0.5) / slice.columns,
                        box.min.y + size.y * (row + 0.5) / slice.rows, height_m};
      slice.cells.push_back(coverage_at(cameras, centre, target));
    }
  }
  return slice;
}

CoverageSummary coverage_summary(std::span<const Camera> cameras, const Box& box, const Target& target) {
  std::vector<double> pixels, errors_m;
  for (int index = 0; index < kGridPoints; ++index) {
    const Coverage coverage = coverage_at(cameras, grid_point(box, index), target);
    if (!coverage.error_m) continue;
    pixels.push_back(coverage.pixels_on_target);
    errors_m.push_back(*coverage.error_m);
  }
  if (pixels.empty()) return {};
  return {static_cast<double>(pixels.size()) / kGridPoints, quantile(pixels, 0.5), quantile(errors_m, 0.5),
          quantile(errors_m, 0.95)};
}

std::vector<std::vector<double>> shared_views(std::span<const Camera> cameras, const Box& box) {
  std::vector<std::bitset<kGridPoints>> views(cameras.size());
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    for (int index = 0; index < kGridPoints; ++index)
      views[i][index] = cameras[i].sees(grid_point(box, index));
  }
  std::vector<std::vector<double>> shares(cameras.size());
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    for (const auto& other : views)
      shares[i].push_back(static_cast<double>((views[i] & other).count()) / kGridPoints);
  }
  return shares;
}

}  // namespace voxwatch
