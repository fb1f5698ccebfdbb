#include "core/calibration/relations.h"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/SVD>

namespace voxwatch::calibration {
namespace {

constexpr double kRidge = 1e-10;  // for each point, so that exact data can be factorised
constexpr double kUnused = 1e30;  // a scale that is never the smaller

// Which feature is the product of two homogeneous coordinates.
constexpr int kPlanar[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};
constexpr int kSpatial[4][4] = {{0, 1, 2, 3}, {1, 4, 5, 6}, {2, 5, 7, 8}, {3, 6, 8, 9}};

// The vector with the least `error` for its `scale`, by inverse iteration.
template <class Matrix, class Vector>
Vector least_direction(const Matrix& error, const Matrix& scale, Vector vector) {
  const Eigen::LLT<Matrix> factors(error);
  for (int i = 0; i < 3; ++i) vector = factors.solve(scale * vector).normalized();
  return vector;
}

}  // namespace

// Taubin's fit: the algebraic error over its mean gradient.
Epipolar::Form Epipolar::fit(const Sums& sums) {
  using Matrix9 = Eigen::Matrix<double, 9, 9>;
  using Vector9 = Eigen::Matrix<double, 9, 1>;
  Matrix9 error, gradient;
  for (int row = 0; row < 9; ++row) {
    for (int column = 0; column < 9; ++column) {
      const int i = row / 3, k = row % 3, j = column / 3, l = column % 3;
      error(row, column) = sums[kPlanar[i][j]][kPlanar[k][l]];
      gradient(row, column) =
          (k == l && k > 0 ? sums[kPlanar[i][j]][0] : 0) + (i == j && i > 0 ? sums[0][kPlanar[k][l]] : 0);
    }
  }
  error.diagonal().array() += kRidge * sums[0][0];
  const Vector9 f = least_direction(error, gradient, Vector9{0.1, 0.2, 0.9, 0.3, 0.1, 0.4, -0.7, 0.5, 0.1});
  Form form;
  for (int row = 0; row < 9; ++row) {
    for (int column = 0; column < 9; ++column) {
      const int i = row / 3, k = row % 3, j = column / 3, l = column % 3;
      const double product = f[row] * f[column];
      form.error[kPlanar[i][j]][kPlanar[k][l]] += product;
      if (k == l && k > 0) form.probe_scale[kPlanar[i][j]] += product;
      if (i == j && i > 0) form.target_scale[kPlanar[k][l]] += product;
    }
  }
  return form;
}

// The matrix's first two rows follow from its third, which gives the depth.
Projective::Form Projective::fit(const Sums& sums) {
  std::array<Eigen::Matrix4d, 4> blocks;
  for (int block = 0; block < 4; ++block) {
    for (int i = 0; i < 16; ++i) blocks[block](i / 4, i % 4) = sums[block][kSpatial[i / 4][i % 4]];
  }
  const Eigen::Matrix4d ridge = Eigen::Matrix4d::Identity() * (kRidge * sums[0][0]);
  const Eigen::Matrix4d inverse = (blocks[0] + ridge).inverse();
  const Eigen::Matrix4d to_x = inverse * blocks[1], to_y = inverse * blocks[2];
  const Eigen::Matrix4d error = blocks[3] - blocks[1] * to_x - blocks[2] * to_y + ridge;
  const Eigen::Vector4d depth = least_direction(error, blocks[0], Eigen::Vector4d{1, 0, 0, 0});
  const Eigen::Vector4d x = to_x * depth, y = to_y * depth;
  Form form{.probe_scale = {kUnused}};
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int feature = kSpatial[i][j];
      form.error[0][feature] += x[i] * x[j] + y[i] * y[j];
      form.error[1][feature] -= 2 * x[i] * depth[j];
      form.error[2][feature] -= 2 * y[i] * depth[j];
      form.error[3][feature] += depth[i] * depth[j];
    }
  }
  form.target_scale = form.error[3];
  return form;
}

// Umeyama's fit, from the target to the probe.
Similar::Form Similar::fit(const Sums& sums) {
  const double count = sums[0][0];
  const Eigen::Vector3d probe_mean = Eigen::Vector3d{sums[1][0], sums[2][0], sums[3][0]} / count;
  const Eigen::Vector3d target_mean = Eigen::Vector3d{sums[0][1], sums[0][2], sums[0][3]} / count;
  Eigen::Matrix3d covariance = -probe_mean * target_mean.transpose();
  for (int i = 0; i < 9; ++i) covariance(i / 3, i % 3) += sums[1 + i / 3][1 + i % 3] / count;
  const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::ComputeFullU | Eigen::ComputeFullV> svd(covariance);
  Eigen::Matrix3d left = svd.matrixU();
  if (left.determinant() * svd.matrixV().determinant() < 0) left.col(2) *= -1;
  const Eigen::Matrix3d rotation = left * svd.matrixV().transpose();
  const double scale =
      rotation.cwiseProduct(covariance).sum() / (sums[0][4] / count - target_mean.squaredNorm() + kRidge);
  const Eigen::Vector3d shift = probe_mean - scale * rotation * target_mean;
  Form form{.probe_scale = {1}, .target_scale = {kUnused}};
  form.error[0][0] = shift.squaredNorm();
  form.error[4][0] = 1;
  form.error[0][4] = scale * scale;
  for (int i = 0; i < 3; ++i) {
    form.error[1 + i][0] = -2 * shift[i];
    form.error[0][1 + i] = 2 * scale * shift.dot(rotation.col(i));
    for (int j = 0; j < 3; ++j) form.error[1 + i][1 + j] = -2 * scale * rotation(i, j);
  }
  return form;
}

}  // namespace voxwatch::calibration
