#include "core/calibration/offset_search.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <random>

#include "core/calibration/pieces.h"
#include "core/calibration/relations.h"

namespace voxwatch::calibration {
namespace {

// Lengths are in units of a record's spread.
constexpr double kChanceMiss = 0.07;  // a piece that misses by more is no evidence
constexpr double kLeastMiss = 0.003;  // nor is one that misses by less any better
constexpr double kCoarsestStep = 0.05;
constexpr double kFinestStep = 0.012;
constexpr double kCheapSteps = 800;
constexpr double kSweepFits = 6;
constexpr double kLaterSweepFits = 30;
constexpr double kPeakFits = 150;
constexpr std::size_t kMostPartners = 8;
constexpr int kPeaksRevisited = 16;
constexpr std::size_t kReturned = 3;

std::pair<double, double> span_of(std::span<const Curve> curves) {
  double first_s = curves.front().front().time_s, last_s = first_s;
  for (const Curve& curve : curves) {
    first_s = std::min(first_s, curve.front().time_s);
    last_s = std::max(last_s, curve.back().time_s);
  }
  return {first_s, last_s};
}

template <class Model>
class Search {
 public:
  Search(std::span<const Curve> probe, std::span<const Curve> target, int round)
      : target_(target), probe_range_(range_of(probe)), target_range_(range_of(target)), round_(round) {
    if (!(probe_range_.spread > 0 && target_range_.spread > 0)) return;
    pieces_ = choose_pieces(cut_into_pieces(probe, probe_range_), round);
    for (const Curve& curve : target) target_spans_.emplace_back(curve.front().time_s, curve.back().time_s);
    const auto [probe_first_s, probe_last_s] = span_of(probe);
    const auto [target_first_s, target_last_s] = span_of(target);
    first_offset_s_ = target_first_s - probe_last_s;
    const double span_s = target_last_s - probe_first_s - first_offset_s_;
    crossing_s_ =
        std::min(probe_range_.spread / probe_range_.speed, target_range_.spread / target_range_.speed);
    // Fine enough that half a step moves a point by far less than a chance miss; finer where that is cheap.
    step_s_ =
        std::max(std::clamp(span_s / kCheapSteps, kFinestStep * crossing_s_, kCoarsestStep * crossing_s_),
                 span_s / 200'000);
    steps_ = static_cast<int>(span_s / step_s_);
  }

  std::vector<Alignment> run() const {
    if (pieces_.empty()) return {};
    std::vector<double> evidence(steps_);
    const int fits = static_cast<int>(round_ == 0 ? kSweepFits : kLaterSweepFits);
    tbb::parallel_for(0, steps_, [&](int step) { evidence[step] = align_at(step, fits).evidence; });
    std::vector<Alignment> peaks;
    const int apart = static_cast<int>(0.5 * crossing_s_ / step_s_) + 2;
    while (std::ssize(peaks) < kPeaksRevisited) {
      const auto top = std::ranges::max_element(evidence);
      if (top == evidence.end() || *top <= 0) break;
      const int step = static_cast<int>(top - evidence.begin());
      Alignment& best = peaks.emplace_back();
      for (int near = step - 2; near <= step + 2; ++near) {
        if (Alignment again = align_at(near, kPeakFits); again.evidence > best.evidence)
          best = std::move(again);
      }
      // A peak takes its whole slope with it.
      for (const int way : {-1, 1}) {
        for (int i = step + way, gone = 0; i >= 0 && i < steps_ && gone < 4 * apart; i += way, ++gone) {
          if (gone > apart && evidence[i] < 0.6 * *top) break;
          evidence[i] = 0;
        }
      }
      *top = 0;
    }
    std::ranges::stable_sort(peaks, std::greater{}, &Alignment::evidence);
    const double chance = peaks.size() > kReturned ? peaks[kReturned].evidence : 0;
    peaks.resize(std::min(peaks.size(), kReturned));
    for (Alignment& peak : peaks) {
      peak.lead = peak.evidence / std::max(chance, 1.0);
      peak.exhaustive = round_ > 0 && pieces_.size() < kMostPieces;
    }
    return peaks;
  }

 private:
  using Sums = typename Model::Sums;
  using Form = typename Model::Form;

  struct Pair {
    Sums sums{};
    CurveMatch match;
    int samples = 0;
  };
  using Partners = std::vector<Pair>;  // of one piece

  struct Consensus {
    double evidence = 0;
    std::vector<const Pair*> pairs;
  };

  static void add(Sums& total, const Sums& more, double weight = 1) {
    for (std::size_t i = 0; i < total.size(); ++i) {
      for (std::size_t j = 0; j < total[i].size(); ++j) total[i][j] += weight * more[i][j];
    }
  }

  static double squared_miss(const Form& form, const Sums& sums) {
    typename Model::Target columns{};
    double probe_scale = 0, target_scale = 0, error = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      probe_scale += form.probe_scale[i] * sums[i][0];
      for (std::size_t j = 0; j < columns.size(); ++j) columns[j] += form.error[i][j] * sums[i][j];
    }
    for (std::size_t j = 0; j < columns.size(); ++j) {
      target_scale += form.target_scale[j] * sums[0][j];
      error += columns[j];
    }
    return std::abs(error / std::min(probe_scale, target_scale));
  }

  static double evidence_of(const Form& form, const Pair& pair, double least_miss = kLeastMiss) {
    const double squared = squared_miss(form, pair.sums) + least_miss * least_miss;
    if (!(squared < kChanceMiss * kChanceMiss)) return 0;
    return 0.5 * pair.sums[0][0] * std::log(kChanceMiss * kChanceMiss / squared);
  }

  static Consensus consensus_on(const Form& form, const std::vector<Partners>& pieces) {
    Consensus consensus;
    for (const Partners& partners : pieces) {
      double most = 0;
      const Pair* best = nullptr;
      for (const Pair& pair : partners) {
        if (const double evidence = evidence_of(form, pair); evidence > most) {
          most = evidence;
          best = &pair;
        }
      }
      consensus.evidence += most;
      if (best != nullptr) consensus.pairs.push_back(best);
    }
    return consensus;
  }

  static Consensus improved(Consensus best, Form form, const std::vector<Partners>& pieces) {
    for (int pass = 0; pass < 6 && !best.pairs.empty(); ++pass) {
      Sums sums{};
      for (const Pair* pair : best.pairs) {
        constexpr double kSoftMiss = 0.02;
        add(sums, pair->sums, 1 / (1 + squared_miss(form, pair->sums) / (kSoftMiss * kSoftMiss)));
      }
      form = Model::fit(sums);
      Consensus next = consensus_on(form, pieces);
      const bool settled = !(next.evidence > 1.03 * best.evidence);
      if (next.evidence > best.evidence) best = std::move(next);
      if (settled) break;
    }
    return best;
  }

  Partners partners_of(const Piece& piece, double offset_s) const {
    Partners partners;
    const double from_s = piece.samples.front().time_s + offset_s,
                 until_s = piece.samples.back().time_s + offset_s;
    for (int index = 0; index < std::ssize(target_); ++index) {
      if (target_spans_[index].first > until_s || target_spans_[index].second < from_s) continue;
      const Curve& curve = target_[index];
      const auto first =
          std::ranges::lower_bound(piece.samples, curve.front().time_s - offset_s, {}, &CurvePoint::time_s);
      if (piece.samples.end() - first < kLeastSamples) continue;
      if (first[kLeastSamples - 1].time_s + offset_s > curve.back().time_s) continue;
      Pair& pair = partners.emplace_back();
      pair.match = {piece.curve, index, first->time_s};
      for (auto sample = first; sample != piece.samples.end(); ++sample) {
        const std::optional<Vec3> point = point_on(curve, sample->time_s + offset_s);
        if (!point) break;
        pair.match.until_s = sample->time_s;
        ++pair.samples;
        const auto a = Model::probe((sample->at - probe_range_.centre) * (1 / probe_range_.spread));
        const auto b = Model::target((*point - target_range_.centre) * (1 / target_range_.spread));
        for (std::size_t i = 0; i < a.size(); ++i) {
          for (std::size_t j = 0; j < b.size(); ++j) pair.sums[i][j] += piece.weight * a[i] * b[j];
        }
      }
    }
    return partners.size() > kMostPartners ? likeliest(partners) : partners;
  }

  // In a crowd, those that fit best on their own.
  static Partners likeliest(const Partners& partners) {
    std::vector<std::pair<double, std::size_t>> ranks;
    ranks.reserve(partners.size());
    for (std::size_t i = 0; i < partners.size(); ++i) {
      const Pair& pair = partners[i];
      const double spare = 1 - Model::kLeastPoints / static_cast<double>(pair.samples);
      ranks.emplace_back(
          spare > 0 ? -spare * evidence_of(Model::fit(pair.sums), pair, kLeastMiss / 10) : -spare, i);
    }
    std::ranges::sort(ranks);
    Partners kept;
    for (std::size_t i = 0; i < kMostPartners; ++i) kept.push_back(partners[ranks[i].second]);
    return kept;
  }

  Alignment align_at(int step, int fits) const {
    Alignment alignment{first_offset_s_ + step * step_s_};
    std::vector<Partners> pieces;
    for (const Piece& piece : pieces_) {
      if (Partners partners = partners_of(piece, alignment.offset_s); !partners.empty()) {
        pieces.push_back(std::move(partners));
      }
    }
    if (pieces.size() < 2) return alignment;
    std::minstd_rand random(static_cast<unsigned>(step + 3) * 2654435761U + round_);
    // The longest pieces come first, and are drawn more often.
    const auto draw = [&] { return std::min(random() % pieces.size(), random() % pieces.size()); };
    Consensus best;
    for (int left = fits; left > 0;) {
      const std::size_t one = draw();
      std::size_t other = draw();
      if (other == one) other = (one + 1) % pieces.size();
      Consensus start;
      Form start_form;
      for (const Pair& a : pieces[one]) {
        for (const Pair& b : pieces[other]) {
          Sums sums = a.sums;
          add(sums, b.sums);
          const Form form = Model::fit(sums);
          --left;
          if (evidence_of(form, a) == 0 || evidence_of(form, b) == 0) continue;
          if (Consensus found = consensus_on(form, pieces); found.evidence > start.evidence) {
            start = std::move(found);
            start_form = form;
          }
        }
      }
      if (start.evidence < 0.4 * best.evidence) continue;
      if (Consensus found = improved(start, start_form, pieces); found.evidence > best.evidence) best = found;
    }
    alignment.evidence = best.evidence;
    for (const Pair* pair : best.pairs) alignment.matches.push_back(pair->match);
    return alignment;
  }

  std::span<const Curve> target_;
  std::vector<std::pair<double, double>> target_spans_;
  Range probe_range_, target_range_;
  int round_;
  std::vector<Piece> pieces_;
  double first_offset_s_ = 0, step_s_ = 0;
  double crossing_s_ = 0;  // the time that it takes to go one spread
  int steps_ = 0;
};

}  // namespace

std::vector<Alignment> search_offsets(std::span<const Curve> probe, std::span<const Curve> target,
                                      Relation relation, int round) {
  if (relation == Relation::kPictureAndPicture && crowd_of(target) > kLargestCrowd) return {};
  if (relation == Relation::kPictureAndPicture) return Search<Epipolar>(probe, target, round).run();
  if (relation == Relation::kPictureAndSpace) return Search<Projective>(probe, target, round).run();
  return Search<Similar>(probe, target, round).run();
}

}  // namespace voxwatch::calibration
