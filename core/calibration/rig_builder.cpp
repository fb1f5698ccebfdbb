#include "core/calibration/rig_builder.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "core/calibration/bundle.h"
#include "core/calibration/clock_check.h"
#include "core/calibration/held_out.h"
#include "core/calibration/sightings.h"
#include "core/files/words.h"

namespace voxwatch::calibration {
namespace {

constexpr double kLeastFinalAgreement = 0.3;

// Whether two cameras saw the same thing for most of the time in which both saw something. A match by chance
// holds for a short while only.
bool agree_mostly(const Solution& solution) {
  const double step_s = instant_step_s(solution.rig);
  std::map<std::int64_t, int> seers;
  for (const int index : solution.rig.placed()) {
    const RigCamera& camera = solution.rig.cameras[index];
    std::set<std::int64_t> ticks;
    for (const Curve& trail : camera.footage->trails) {
      for (const CurvePoint& point : trail)
        ticks.insert(std::llround(camera.clock.frame_time_s(point.time_s) / step_s));
    }
    for (const std::int64_t tick : ticks) ++seers[tick];
  }
  std::set<double> agreed;
  for (const Sighting& sighting : solution.sightings) agreed.insert(sighting.time_s);
  return 2 * std::ssize(agreed) >
         std::ranges::count_if(seers, [](const auto& tick) { return tick.second == 2; });
}

class Builder {
 public:
  Builder(const Rig& unplaced, std::span<const std::string> names, const Progress& progress)
      : unplaced_(unplaced), names_(names), progress_(progress) {
    for (const RigCamera& camera : unplaced.cameras) {
      double way = 0;
      for (const Curve& trail : camera.footage->trails) {
        way += static_cast<double>(strides_of(trail, 0.02 * camera.footage->size.width).size() - 1);
      }
      if (way > 0) usable_.push_back(static_cast<int>(ways_.size()));
      ways_.push_back(way);
      verdicts_.push_back(way > 0 ? Verdict::kNoSharedView : Verdict::kNoMotion);
    }
    std::ranges::stable_sort(usable_, std::greater{}, [&](int camera) { return ways_[camera]; });
  }

  // A camera that turns out bad has bent the rest, so they are solved again without it.
  BuiltRig run() {
    for (;;) {
      BuiltRig built = best_growth();
      if (!built.solution) return built;
      progress_(0.85, "Refining poses, clocks and lenses");
      for (int pass = 0; pass < 3; ++pass) {
        built.solution->sightings = gather_sightings(built.solution->rig);
        adjust(built.solution->rig, built.solution->sightings, Finish::kFine);
      }
      auto [worst, verdict] = worst_camera(*built.solution);
      if (verdict == Verdict::kGood) {
        progress_(0.95, "Checking the solve on held-out observations");
        for (const std::string& name : names_) built.judged.emplace_back(name);
        built.failure = judge(*built.solution, built.judged);
        const auto diverged = std::ranges::max_element(built.judged, {}, [](const CameraReport& camera) {
          return std::pair(camera.verdict == Verdict::kPoorFit, camera.aim_uncertainty_deg);
        });
        if (diverged->verdict != Verdict::kPoorFit || built.solution->rig.placed().size() == 2) {
          name_faults(built);
          return built;
        }
        worst = static_cast<int>(diverged - built.judged.begin());
        verdict = Verdict::kPoorFit;
      }
      for (const int camera : built.solution->rig.placed()) verdicts_[camera] = Verdict::kPoorFit;
      verdicts_[worst] = verdict;
      if (verdict == Verdict::kPoorFit) expelled_.push_back(worst);
      std::erase(usable_, worst);
    }
  }

 private:
  // A sound rig can tell better what is wrong with a camera than one that it has bent.
  void name_faults(BuiltRig& built) const {
    for (const int camera : expelled_) {
      Solution trial = *built.solution;
      if (const Verdict verdict = add_camera(trial, camera); verdict != Verdict::kGood)
        built.verdicts[camera] = verdict;
    }
  }

  static std::pair<int, Verdict> worst_camera(const Solution& solution) {
    std::pair<double, int> unsteadiest, loosest;
    for (const int camera : solution.rig.placed()) {
      unsteadiest = std::max(unsteadiest, {slipped_share(solution.rig, camera), camera});
      loosest = std::max(loosest, {misfit(solution, camera), camera});
      if (solution.rig.placed().size() > 2)
        loosest = std::max(loosest, {kLeastFinalAgreement / (agreement(solution, camera) + 1e-6), camera});
    }
    if (unsteadiest.first > kUnsteadyShare) return {unsteadiest.second, Verdict::kUnsteadyClock};
    return {loosest.second, loosest.first > 1 ? Verdict::kPoorFit : Verdict::kGood};
  }

  // Those that saw most go first, but no camera is in a second pair before the rest have been in one.
  std::vector<std::pair<int, int>> starting_pairs() const {
    std::vector<std::pair<int, int>> left, chosen;
    for (std::size_t i = 0; i < usable_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) left.emplace_back(usable_[i], usable_[j]);
    }
    std::vector<int> uses(ways_.size());
    while (!left.empty() && chosen.size() < std::max<std::size_t>(15, 2 * usable_.size())) {
      const auto next =
          std::ranges::min_element(left, {}, [&](auto pair) { return uses[pair.first] + uses[pair.second]; });
      ++uses[next->first];
      ++uses[next->second];
      chosen.push_back(*next);
      left.erase(next);
    }
    return chosen;
  }

  const std::vector<Alignment>& alignments(int first, int second, int round) {
    const auto [entry, is_new] = searches_.try_emplace({first, second, round});
    if (is_new) {
      progress_(0, std::format("Looking for what {} and {} both saw", in_quotes(names_[first]),
                               in_quotes(names_[second])));
      entry->second =
          search_offsets(unplaced_.cameras[first].footage->trails, unplaced_.cameras[second].footage->trails,
                         Relation::kPictureAndPicture, round);
    }
    return entry->second;
  }

  BuiltRig grow(Solution solution) const {
    std::vector<Verdict> verdicts = verdicts_;
    std::vector<std::size_t> tried_with(verdicts.size());  // so many cameras
    for (const int camera : solution.rig.placed()) verdicts[camera] = Verdict::kGood;
    for (bool grew = true; grew;) {
      grew = false;
      for (const int camera : usable_) {
        const std::size_t placed = solution.rig.placed().size();
        if (verdicts[camera] == Verdict::kGood || tried_with[camera] == placed) continue;
        progress_(0.85 * static_cast<double>(placed) / static_cast<double>(usable_.size()),
                  "Placing " + in_quotes(names_[camera]));
        tried_with[camera] = placed;
        verdicts[camera] = add_camera(solution, camera);
        grew = grew || verdicts[camera] == Verdict::kGood;
      }
    }
    return {std::move(solution), std::move(verdicts)};
  }

  // A camera whose fault can be named bears the rig out nearly as well as one that is in it.
  static double worth(const BuiltRig& built) {
    const auto count = [&](Verdict verdict) {
      return static_cast<double>(std::ranges::count(built.verdicts, verdict));
    };
    return count(Verdict::kGood) + 0.7 * (count(Verdict::kMirrored) + count(Verdict::kUnsteadyClock));
  }

  bool is_enough(const BuiltRig& built) const {
    if (!built.solution) return false;
    const std::size_t placed = built.solution->rig.placed().size();
    return placed == usable_.size() || (placed >= 3 && 2 * placed > usable_.size());
  }

  void try_start(int first, int second, const Alignment& alignment, BuiltRig& best) const {
    for (const double zoom : {1.0, 2.5, 0.5}) {
      Rig rig = unplaced_;
      bool guessed = false;
      for (RigCamera& camera : rig.cameras) {
        if (camera.trust != LensTrust::kGuessed) continue;
        camera.expected_lens.focal_px = camera.lens.focal_px = camera.lens.focal_px * zoom;
        guessed = true;
      }
      if (std::optional<Solution> start = start_rig(std::move(rig), first, second, alignment)) {
        BuiltRig built = grow(std::move(*start));
        const bool confirmed =
            worth(built) > 2 || (alignment.lead > kClearLead && agree_mostly(*built.solution));
        if (confirmed && worth(built) > worth(best)) best = std::move(built);
      }
      if (!guessed || is_enough(best) || alignment.lead < kClearLead) return;
    }
  }

  BuiltRig best_growth() {
    BuiltRig best{.verdicts = verdicts_};
    Rig known = unplaced_;
    for (int camera = 0; camera < std::ssize(known.cameras); ++camera) {
      if (std::ranges::count(usable_, camera) == 0) known.cameras[camera].expected_pose.reset();
    }
    if (std::optional<Solution> resumed = resume_rig(std::move(known))) best = grow(std::move(*resumed));
    if (is_enough(best)) return best;
    // A clear match in any pair is tried before a doubtful one.
    for (const int round : {0, 1, 2}) {
      for (const bool clear : {true, false}) {
        for (const auto& [first, second] : starting_pairs()) {
          if (round > 1 && std::ranges::any_of(alignments(first, second, 1), &Alignment::exhaustive))
            continue;
          const std::vector<Alignment>& found = alignments(first, second, round);
          for (const Alignment& alignment : found) {
            if ((alignment.lead > kClearLead) != clear || alignment.evidence < 0.7 * found.front().evidence)
              continue;
            try_start(first, second, alignment, best);
            if (is_enough(best)) return best;
          }
        }
        if (best.solution && (clear || round > 0)) return best;
      }
    }
    return best;
  }

  const Rig& unplaced_;
  std::span<const std::string> names_;
  const Progress& progress_;
  std::vector<double> ways_;  // how far things went in each picture
  std::vector<int> usable_, expelled_;
  std::vector<Verdict> verdicts_;
  std::map<std::tuple<int, int, int>, std::vector<Alignment>> searches_;
};

}  // namespace

BuiltRig build_rig(const Rig& unplaced, std::span<const std::string> names, const Progress& progress) {
  return Builder(unplaced, names, progress).run();
}

}  // namespace voxwatch::calibration
