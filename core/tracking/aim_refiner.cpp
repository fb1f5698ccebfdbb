#include "core/tracking/aim_refiner.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <utility>

#include "core/tracking/persistence.h"
#include "core/tracking/state_archive.h"

namespace voxwatch {
namespace {

using Eigen::Matrix3d;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Rows = Eigen::Matrix<double, 2, 3>;

constexpr double kSampleS = 0.5;  // of one track
constexpr double kSolveS = 0.25;
constexpr double kMemoryS = 60;
// An error that lasts, such as a lens's, comes back in about so many of a track's samples.
constexpr double kLastingSamples = 5;
// Of the tolerance, as a guide to the aims, beside what the tracks show of one.
constexpr double kFirstSpreadWeight = 0.03;
// An error that lasts only a few frames is partly averaged out, and the filter has allowed for some of it.
constexpr double kBriefShare = 0.2;

Rows rows_of(Vec3 x, Vec3 y) {
  return (Rows() << x.x, x.y, x.z, y.x, y.y, y.z).finished();
}

// One camera's part in a track's position. Aims are turns about the world's axes, times the focal length.
struct Sighting {
  int camera = 0;
  Rows by_position, by_aim;
  Eigen::Vector2d residual;
  double variance_px2 = 0;  // as the fit weighed it
  double noise_px2 = 0;     // the camera's
  std::optional<Vec2> last_residual;
  Vec2 lead_px;
};

// A slow object leaves a trace in the background, which dims its rear and so puts its centre ahead. All
// cameras err alike, so no residual shows it. The factor is that of a round spot.
Vec2 lead_px(const Track& track, const Bearing& bearing, const Witness& witness,
             const MotionSettings& motion) {
  constexpr double kShape = 0.4;
  constexpr double kHeldPx = 0.25;  // a frame; what is slower leaves no trace
  const SeenFrame& frame = witness.frames()[bearing.frame];
  const Vec3 step = track.filter.kinematics().velocity * witness.frame_interval_s();
  const Vec2 step_px{dot(bearing.projection.x_gradient, step), dot(bearing.projection.y_gradient, step)};
  const double side_px = longer_side_px(frame.blobs()[bearing.blob]);
  const double dimming = motion.learning_rate * motion.clip_sigma /
                         std::max<double>(frame.sigmas(bearing.blob), motion.clip_sigma);
  return step_px *
         (kShape * dimming * side_px * side_px / std::max(dot(step_px, step_px), kHeldPx * kHeldPx));
}

std::vector<Sighting> sightings_of(const Track& track, std::span<const Bearing> bearings,
                                   std::span<const Witness> witnesses, const MotionSettings& motion) {
  std::vector<Sighting> sightings;
  for (const Bearing& bearing : bearings) {
    if (bearing.shared || bearing.weak || (!sightings.empty() && sightings.back().camera == bearing.camera))
      continue;
    const Camera& camera = witnesses[bearing.camera].camera();
    const Projection& seen = bearing.projection;
    // A camera that moves has no aim to learn.
    const double scale = witnesses[bearing.camera].moves() ? 0 : 1 / camera.lens().focal_px.x;
    const Vec3 arm = (track.filter.kinematics().position - camera.pose().position) * scale;
    const Vec2 residual = bearing.pixel - seen.pixel;
    sightings.push_back({bearing.camera,
                         rows_of(seen.x_gradient, seen.y_gradient),
                         rows_of(cross(arm, seen.x_gradient), cross(arm, seen.y_gradient)),
                         {residual.x, residual.y},
                         1 / bearing.weight,
                         witnesses[bearing.camera].noise_variance_px2(),
                         bearing.last_residual_px,
                         lead_px(track, bearing, witnesses[bearing.camera], motion)});
  }
  return sightings;
}

}  // namespace

class AimRefiner::State {
 public:
  State(int cameras, const Settings& settings)
      : size_(cameras <= kMostRefinedCameras && settings.tracking.refine_aim ? 3 * cameras : 0),
        information_(MatrixXd::Zero(size_, size_)),
        pull_(VectorXd::Zero(size_)),
        aims_(VectorXd::Zero(size_)),
        spread_px2_(first_spread_px2(settings)),
        covariance_(MatrixXd::Identity(size_, size_) * spread_px2_) {}

  void sample(Track& track, std::span<const Sighting> sightings) {
    Matrix3d normal = Matrix3d::Zero();
    for (const Sighting& s : sightings) normal += s.by_position.transpose() * s.by_position / s.variance_px2;
    const Eigen::LLT<Matrix3d> factor(normal);
    if (factor.info() != Eigen::Success) return;
    const Matrix3d spread = factor.solve(Matrix3d::Identity());
    describe(track, sightings, spread);
    if (!track.confirmed()) return;
    note_lasting(track, sightings);
    if (size_ > 0) add(sightings);
  }

  void forget(double time_s) {
    const double elapsed_s = time_s - std::exchange(now_s_, time_s);
    lasting_.forget(elapsed_s);
    brief_.forget(elapsed_s);
  }

  void solve(double time_s, std::span<Witness> witnesses, const Settings& settings) {
    if (size_ == 0 || !has_news_ || time_s < solved_s_ + kSolveS) return;
    const double kept = solved_s_ == kNeverS ? 1 : std::exp(-std::min(time_s - solved_s_, 1.0) / kMemoryS);
    information_ *= kept;
    pull_ *= kept;
    solved_s_ = time_s;
    has_news_ = false;
    const MatrixXd identity = MatrixXd::Identity(size_, size_);
    covariance_ = Eigen::LLT<MatrixXd>(information_ + identity / spread_px2_).solve(identity);
    aims_ = covariance_ * pull_;
    // What the tracks cannot show is taken to be about as large as what they have shown.
    const double shown = size_ - covariance_.trace() / spread_px2_;
    spread_px2_ = (aims_.squaredNorm() + kFirstSpreadWeight * first_spread_px2(settings)) /
                  (shown + kFirstSpreadWeight);
    for (int i = 0; i < std::ssize(witnesses); ++i) {
      auto aim = aims_.segment<3>(3 * i);
      aim *= std::min(1.0, settings.carving.tolerance_px / (aim.norm() + 1e-12));
      witnesses[i].turn(Vec3{aim.x(), aim.y(), aim.z()} * (1 / witnesses[i].camera().lens().focal_px.x));
    }
  }

  void carry(StateArchive& archive) {
    auto& [size, information, pull, aims, spread_px2, covariance, lasting, brief, now_s, solved_s, has_news] =
        *this;
    const auto numbers_of = [](auto& matrix) { return std::span<double>(matrix.data(), matrix.size()); };
    for (std::span<double> numbers :
         {numbers_of(information), numbers_of(pull), numbers_of(aims), numbers_of(covariance)}) {
      archive(numbers);
    }
    archive.agree_on(sizeof(Persistence));
    archive(spread_px2, lasting, brief, now_s, solved_s, has_news);
  }

 private:
  static double first_spread_px2(const Settings& settings) {
    return settings.carving.tolerance_px * settings.carving.tolerance_px / 9;
  }

  void describe(Track& track, std::span<const Sighting> sightings, const Matrix3d& spread) const {
    Matrix3d inner = Matrix3d::Zero();
    const double lasting_px2 = lasting_.px2() + kBriefShare * std::max(brief_.px2() - lasting_.px2(), 0.0);
    std::vector<Matrix3d> by_aims;
    Eigen::Vector3d lead = Eigen::Vector3d::Zero();
    for (const Sighting& s : sightings) {
      lead += s.by_position.transpose() * Eigen::Vector2d(s.lead_px.x, s.lead_px.y) / s.variance_px2;
      inner += s.by_position.transpose() * s.by_position * (lasting_px2 / (s.variance_px2 * s.variance_px2));
      by_aims.emplace_back(s.by_position.transpose() * s.by_aim / s.variance_px2);
    }
    for (std::size_t i = 0; size_ > 0 && i < sightings.size(); ++i) {
      Matrix3d row = Matrix3d::Zero();
      for (std::size_t j = 0; j < sightings.size(); ++j)
        row += covariance_.block<3, 3>(3 * sightings[i].camera, 3 * sightings[j].camera) *
               by_aims[j].transpose();
      inner += by_aims[i] * row;
    }
    const Matrix3d added = spread * (inner + lead * lead.transpose()) * spread;
    for (int i = 0; i < 3; ++i) track.rig_covariance.rows[i] = {added(i, 0), added(i, 1), added(i, 2)};
  }

  void note_lasting(Track& track, std::span<const Sighting> sightings) {
    const double free_share = 1 - 1.5 / static_cast<double>(sightings.size());
    std::vector<std::optional<Vec2>> residuals(track.seen.size());
    for (const Sighting& s : sightings) {
      const Vec2 residual = residuals[s.camera].emplace(s.residual.x(), s.residual.y());
      if (s.last_residual) brief_.add(residual, *s.last_residual, s.noise_px2, 2);
      if (track.sampled_residuals.empty()) continue;
      if (const auto& earlier = track.sampled_residuals[s.camera])
        lasting_.add(residual, *earlier, s.noise_px2, 2 * free_share);
    }
    track.sampled_residuals = std::move(residuals);
  }

  // The object's position is unknown, and is eliminated.
  void add(std::span<const Sighting> sightings) {
    Matrix3d normal = Matrix3d::Zero();
    Eigen::Vector3d position_pull = Eigen::Vector3d::Zero();
    std::vector<Matrix3d> joint;
    for (const Sighting& s : sightings) {
      const double weight = 1 / (s.variance_px2 + kLastingSamples * lasting_.px2());
      const Eigen::Vector2d from_site = s.residual + s.by_aim * aims_.segment<3>(3 * s.camera);
      normal += weight * s.by_position.transpose() * s.by_position;
      position_pull += weight * s.by_position.transpose() * from_site;
      joint.emplace_back(weight * s.by_aim.transpose() * s.by_position);
      information_.block<3, 3>(3 * s.camera, 3 * s.camera) += weight * s.by_aim.transpose() * s.by_aim;
      pull_.segment<3>(3 * s.camera) += weight * s.by_aim.transpose() * from_site;
    }
    const Matrix3d spread = normal.llt().solve(Matrix3d::Identity());
    for (std::size_t i = 0; i < sightings.size(); ++i) {
      const Matrix3d through = joint[i] * spread;
      pull_.segment<3>(3 * sightings[i].camera) -= through * position_pull;
      for (std::size_t j = 0; j < sightings.size(); ++j)
        information_.block<3, 3>(3 * sightings[i].camera, 3 * sightings[j].camera) -=
            through * joint[j].transpose();
    }
    has_news_ = true;
  }

  int size_;
  MatrixXd information_;
  VectorXd pull_, aims_;
  double spread_px2_;  // of the aims about the site's
  MatrixXd covariance_;
  Persistence lasting_;  // from sample to sample
  Persistence brief_;    // from frame to frame
  double now_s_ = kNeverS;
  double solved_s_ = kNeverS;
  bool has_news_ = false;
};

AimRefiner::AimRefiner(int cameras, const Settings& settings)
    : state_(std::make_unique<State>(cameras, settings)) {}
AimRefiner::~AimRefiner() = default;
AimRefiner::AimRefiner(AimRefiner&&) noexcept = default;
AimRefiner& AimRefiner::operator=(AimRefiner&&) noexcept = default;

void AimRefiner::carry(StateArchive& archive) {
  state_->carry(archive);
}

void AimRefiner::learn(std::span<Track> tracks, std::span<const std::vector<Bearing>> bearings,
                       std::span<Witness> witnesses, const Settings& settings) {
  if (tracks.empty()) return;
  const double time_s = tracks.front().filter.time_s();
  state_->forget(time_s);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    Track& track = tracks[i];
    if (!track.just_measured() || time_s < track.next_sample_s) continue;
    const std::vector<Sighting> sightings = sightings_of(track, bearings[i], witnesses, settings.motion);
    if (sightings.size() < 2) continue;
    // The first wait differs from track to track, which spreads the work over the steps.
    const double share = track.confirmed() ? 1 : static_cast<double>(track.serial % 16 + 1) / 16;
    track.next_sample_s = time_s + share * kSampleS;
    state_->sample(track, sightings);
  }
  state_->solve(time_s, witnesses, settings);
}

}  // namespace voxwatch
