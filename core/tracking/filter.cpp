#include "core/tracking/filter.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>

namespace voxwatch {
namespace {

using Vector9 = Eigen::Matrix<double, 9, 1>;
using Matrix9 = Eigen::Matrix<double, 9, 9>;
using Gaussian = Filter::Gaussian;

constexpr double kMeanCruiseS = 2;
constexpr double kMeanTurnS = 1;
constexpr double kLeastProbability = 1e-3;

auto mean(Gaussian& g) {
  return Eigen::Map<Vector9>(g.mean.data());
}
auto mean(const Gaussian& g) {
  return Eigen::Map<const Vector9>(g.mean.data());
}
auto covariance(Gaussian& g) {
  return Eigen::Map<Matrix9>(g.covariance.data());
}
auto covariance(const Gaussian& g) {
  return Eigen::Map<const Matrix9>(g.covariance.data());
}

Vector9 stacked(Vec3 a, Vec3 b, Vec3 c) {
  return (Vector9() << a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z).finished();
}

Kinematics unstacked(const Vector9& v) {
  return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}};
}

Gaussian mixed(const std::array<Gaussian, 2>& models, double share) {
  Gaussian mixture;
  const Vector9 apart = mean(models[1]) - mean(models[0]);
  mean(mixture) = mean(models[0]) + share * apart;
  covariance(mixture) = (1 - share) * covariance(models[0]) + share * covariance(models[1]) +
                        (share * (1 - share) * apart).lazyProduct(apart.transpose());
  return mixture;
}

// The transition is triangular in blocks of three, so it is applied in place.
void advance(Gaussian& g, double dt, double jerk) {
  auto x = mean(g);
  auto p = covariance(g);
  const double half = dt * dt / 2;
  x.head<3>() += dt * x.segment<3>(3) + half * x.tail<3>();
  x.segment<3>(3) += dt * x.tail<3>();
  p.topRows<3>() += dt * p.middleRows<3>(3) + half * p.bottomRows<3>();
  p.middleRows<3>(3) += dt * p.bottomRows<3>();
  p.leftCols<3>() += dt * p.middleCols<3>(3) + half * p.rightCols<3>();
  p.middleCols<3>(3) += dt * p.rightCols<3>();

  const std::array<double, 3> reach{half, dt, 1};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double noise = jerk * jerk * reach[i] * reach[j] * dt / (5 - i - j);
      for (int axis = 0; axis < 3; ++axis) p(3 * i + axis, 3 * j + axis) += noise;
    }
  }
}

// The evidence over the whole state.
struct Normal {
  Matrix9 information;
  Vector9 pull;
  Vector9 guess;

  explicit Normal(const Evidence& e)
      : pull(stacked(e.pull[0], e.pull[1] * -1.0, e.pull[2] * 0.5)),
        guess(stacked(e.guess.position, e.guess.velocity, e.guess.acceleration)) {
    constexpr std::array<double, 3> kFactor{1, -1, 0.5};
    for (int i = 0; i < 9; ++i) {
      for (int j = 0; j < 9; ++j) {
        information(i, j) = kFactor[i / 3] * kFactor[j / 3] * e.information[i / 3 + j / 3].rows[i % 3][j % 3];
      }
    }
  }
};

// With the prior's covariance as L L', the posterior's is L (I + L' information L)^-1 L'. That form stays
// positive however vague the prior and however sharp the evidence.
class Posterior {
 public:
  Posterior(const Gaussian& prior, const Normal& normal)
      : root_(Eigen::LLT<Matrix9>(covariance(prior)).matrixL()) {
    const Matrix9 weighted = normal.information.lazyProduct(root_);
    inner_.compute(Matrix9::Identity() + root_.transpose().lazyProduct(weighted));
    const Vector9 offset = mean(prior) - normal.guess;
    const Vector9 pull = normal.pull - normal.information.lazyProduct(offset);
    const Vector9 whitened = root_.transpose().lazyProduct(pull);
    const Vector9 step = inner_.solve(whitened);
    mean_ = mean(prior) + root_.lazyProduct(step);
    misfit_ = -offset.dot(normal.pull + pull) - whitened.dot(step);
  }

  const Vector9& best() const { return mean_; }
  // Up to a constant that is the same for every prior.
  double log_likelihood() const { return -misfit_ / 2 - std::log(inner_.matrixLLT().diagonal().prod()); }

  Gaussian gaussian() const {
    const Matrix9& lower = inner_.matrixLLT();
    Matrix9 half = root_;
    for (int i = 0; i < 9; ++i) {
      for (int j = 0; j < i; ++j) half.col(i) -= lower(i, j) * half.col(j);
      half.col(i) /= lower(i, i);
    }
    Gaussian g;
    mean(g) = mean_;
    covariance(g) = half.lazyProduct(half.transpose());
    return g;
  }

 private:
  Matrix9 root_;
  Eigen::LLT<Matrix9> inner_;
  Vector9 mean_;
  double misfit_ = 0;
};

}  // namespace

void Evidence::add(Vec3 gradient, double residual, double age_s, double weight) {
  for (std::size_t power = 0; power < information.size(); ++power, weight *= age_s) {
    const Vec3 weighted = gradient * weight;
    auto& rows = information[power].rows;
    rows = {rows[0] + weighted * gradient.x, rows[1] + weighted * gradient.y,
            rows[2] + weighted * gradient.z};
    if (power < pull.size()) pull[power] = pull[power] + weighted * residual;
  }
}

Filter::Filter(double time_s, Vec3 position, double position_sigma_m, const TrackingSettings& settings)
    : time_s_(time_s) {
  const auto variances = [](double sigma) { return Vec3{1, 1, 1} * (sigma * sigma); };
  // What a quarter of a second of turning builds up.
  const double acceleration_sigma = settings.turn_jerk / 2;
  for (Gaussian& model : models_) {
    mean(model) = stacked(position, {}, {});
    covariance(model).diagonal() = stacked(variances(position_sigma_m), variances(settings.max_speed_mps / 2),
                                           variances(acceleration_sigma));
  }
  merge_models();
}

Mat3 Filter::position_covariance(double age_s) const {
  const auto p = covariance(merged_);
  const auto row = [&](int i) {
    const auto at = [&](int j) {
      return p(i, j) - age_s * (p(i + 3, j) + p(i, j + 3) - age_s * p(i + 3, j + 3));
    };
    return Vec3{at(0), at(1), at(2)};
  };
  return {{row(0), row(1), row(2)}};
}

void Filter::predict(double time_s, const TrackingSettings& settings) {
  const double dt = time_s - time_s_;
  if (dt <= 0) return;
  time_s_ = time_s;
  constexpr double kTurningShare = kMeanTurnS / (kMeanTurnS + kMeanCruiseS);
  const double forgotten = -std::expm1(-dt * (1 / kMeanCruiseS + 1 / kMeanTurnS));
  const double stopping = turning_ * forgotten * (1 - kTurningShare);
  const double starting = (1 - turning_) * forgotten * kTurningShare;
  const double staying = turning_ - stopping;
  turning_ = staying + starting;
  models_ = {mixed(models_, stopping / (1 - turning_)), mixed(models_, staying / turning_)};
  advance(models_[0], dt, settings.cruise_jerk);
  advance(models_[1], dt, settings.turn_jerk);
  merge_models();
}

Kinematics Filter::trial(const Evidence& evidence) const {
  return unstacked(Posterior(merged_, Normal(evidence)).best());
}

void Filter::update(const Evidence& evidence) {
  const Normal normal(evidence);
  const Posterior cruise(models_[0], normal);
  const Posterior turn(models_[1], normal);
  const double odds_against =
      (1 - turning_) / turning_ * std::exp(cruise.log_likelihood() - turn.log_likelihood());
  turning_ = std::clamp(1 / (1 + odds_against), kLeastProbability, 1 - kLeastProbability);
  models_ = {cruise.gaussian(), turn.gaussian()};
  merge_models();
}

void Filter::merge_models() {
  merged_ = mixed(models_, turning_);
  kinematics_ = unstacked(mean(merged_));
}

double squared_sigmas(Vec3 offset, const Mat3& covariance) {
  const auto& [a, b, c] = covariance.rows;
  const Mat3 adjugate{{cross(b, c), cross(c, a), cross(a, b)}};
  return dot(offset, adjugate * offset) / dot(a, adjugate.rows[0]);
}

}  // namespace voxwatch
