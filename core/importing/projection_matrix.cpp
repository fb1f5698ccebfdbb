#include "core/importing/projection_matrix.h"

#include <cmath>

#include "core/geometry/camera_axes.h"
#include "core/importing/camera_values.h"
#include "core/site/coverage.h"
#include "core/site/site_values.h"

namespace voxwatch::importing {
namespace {

ProjectionMatrix facing(const ProjectionMatrix& matrix, bool mirrored) {
  const double sign = (determinant(matrix.left) < 0) == mirrored ? 1 : -1;
  return {matrix.left * sign, matrix.last * sign};
}

bool views_meet(std::span<const ProjectionMatrix> matrices, std::span<const PictureSize> sizes,
                bool mirrored) {
  std::vector<Camera> cameras;
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    SiteCamera camera{.size = sizes[i]};
    set_projection(camera, facing(matrices[i], mirrored), 1);
    cameras.push_back(camera.calibrated());
  }
  return shared_view(cameras).has_value();
}

}  // namespace

ProjectionMatrix projection_matrix_of(const std::vector<double>& numbers, const Place& place) {
  const ProjectionMatrix matrix{matrix_of(numbers, 4), {numbers[3], numbers[7], numbers[11]}};
  const Mat3 lens = split_axes(matrix.left).affine;
  const bool bounded = norm(lens.rows[0]) <= 2 * kFarthestPx && norm(lens.rows[1]) <= 2 * kFarthestPx;
  if (!(bounded && std::isnormal(determinant(matrix.left)) && lens.rows[0].x >= 1 && lens.rows[1].y >= 1))
    throw InputError(place, "these numbers are no perspective camera with a focal length in pixels");
  return matrix;
}

bool face_forward(std::span<ProjectionMatrix> matrices, std::span<const PictureSize> sizes) {
  // Tools mostly write a matrix that faces forward; DLT's does where the origin is ahead.
  int lead = 0;
  for (const ProjectionMatrix& matrix : matrices) lead += determinant(matrix.left) < 0 ? 1 : -1;
  bool mirrored = lead > 0;
  if (!views_meet(matrices, sizes, mirrored) && views_meet(matrices, sizes, !mirrored)) mirrored = !mirrored;
  for (ProjectionMatrix& matrix : matrices) matrix = facing(matrix, mirrored);
  return mirrored;
}

void set_projection(SiteCamera& camera, const ProjectionMatrix& matrix, double unit_m) {
  const CameraAxes axes = split_axes(matrix.left);
  const auto& [across, down, ahead] = axes.affine.rows;
  camera.focal_px = Vec2{across.x, down.y};
  camera.centre_px = Vec2{across.z, down.z};
  camera.lens_extras.skew_px = across.y;
  set_pose(camera, {inverse(matrix.left) * matrix.last * -unit_m, joined({axes.rotation, axes.mirrored})});
}

ProjectionMatrix flipped(ProjectionMatrix matrix, int height) {
  const Mat3 flip{{{{1, 0, 0}, {0, -1, height - 1.0}, {0, 0, 1}}}};
  return {flip * matrix.left, flip * matrix.last};
}

}  // namespace voxwatch::importing
