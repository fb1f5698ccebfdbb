#include "core/calibration/minimal_solvers.h"

#include <opencv2/calib3d.hpp>

namespace voxwatch::calibration {
namespace {

std::vector<cv::Point2d> points_of(std::span<const Vec2> points) {
  std::vector<cv::Point2d> converted;
  for (const Vec2 point : points) converted.emplace_back(point.x, point.y);
  return converted;
}

std::optional<Pose> pose_of(const cv::Matx33d& r, const cv::Vec3d& t) {
  const Mat3 rotation{
      {{{r(0, 0), r(0, 1), r(0, 2)}, {r(1, 0), r(1, 1), r(1, 2)}, {r(2, 0), r(2, 1), r(2, 2)}}}};
  const Vec3 position = rotation.transposed() * Vec3{-t[0], -t[1], -t[2]};
  if (!std::isfinite(norm(position))) return std::nullopt;
  return Pose{position, rotation};
}

}  // namespace

std::optional<Pose> relative_pose(std::span<const Vec2> first, std::span<const Vec2> second) {
  if (first.size() < 8) return std::nullopt;
  const std::vector<cv::Point2d> a = points_of(first), b = points_of(second);
  const cv::Matx33d unit = cv::Matx33d::eye();
  cv::Mat inliers;
  const cv::Mat essential = cv::findEssentialMat(a, b, unit, cv::LMEDS, 0.999999, 0, 1000, inliers);
  if (essential.rows != 3) return std::nullopt;
  constexpr double kFarthestBaselines = 1000;
  cv::Matx33d rotation;
  cv::Vec3d shift;
  if (cv::recoverPose(essential, a, b, unit, rotation, shift, kFarthestBaselines, inliers) < 8)
    return std::nullopt;
  return pose_of(rotation, shift);
}

std::optional<Pose> absolute_pose(std::span<const Vec2> image, std::span<const Vec3> world,
                                  double tolerance) {
  if (image.size() < 4) return std::nullopt;
  // RANSAC works in floats, which could not hold map coordinates.
  const Vec3 origin = world.front();
  std::vector<cv::Point3d> points;
  for (const Vec3 point : world)
    points.emplace_back(point.x - origin.x, point.y - origin.y, point.z - origin.z);
  cv::Vec3d turn, shift;
  try {
    if (!cv::solvePnPRansac(points, points_of(image), cv::Matx33d::eye(), cv::noArray(), turn, shift, false,
                            100, static_cast<float>(tolerance), 0.999, cv::noArray(), cv::SOLVEPNP_SQPNP)) {
      return std::nullopt;
    }
  } catch (const cv::Exception&) {
    return std::nullopt;  // SQPnP asserts that the points are spread out
  }
  cv::Matx33d rotation;
  cv::Rodrigues(turn, rotation);
  std::optional<Pose> pose = pose_of(rotation, shift);
  if (pose) pose->position = pose->position + origin;
  return pose;
}

}  // namespace voxwatch::calibration
