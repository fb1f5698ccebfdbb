#include "core/control/shares.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/settings/flow_text.h"

namespace voxwatch {
namespace {

// Two rays always nearly meet somewhere; it takes a third to check them.
constexpr int kLeastInStep = 3;
constexpr double kHair = 1e-9;

int priority_of(CameraRole role, const PrioritySettings& settings) {
  if (!settings.enabled) return 0;
  if (role == CameraRole::kVerification) return settings.verification;
  return role == CameraRole::kMonitoring ? settings.monitoring : settings.tracking;
}

}  // namespace

std::optional<int> camera_called(const std::string& word, std::span<const CameraFacts> cameras) {
  const auto named = std::ranges::find(cameras, word, &CameraFacts::name);
  if (named != cameras.end()) return static_cast<int>(named - cameras.begin());
  // The keys of a map are read in lower case.
  const auto alike =
      std::ranges::find(cameras, lower_case(word), [](auto& one) { return lower_case(one.name); });
  if (alike != cameras.end()) return static_cast<int>(alike - cameras.begin());
  const auto number = parse_whole(word);
  if (!number || *number < 0 || *number >= std::ssize(cameras)) return std::nullopt;
  return static_cast<int>(*number);
}

Shares::Shares(std::span<const CameraFacts> cameras, const Reading& reading, const Settings& settings,
               Regime& regime)
    : cameras_(cameras),
      reading_(reading),
      settings_(settings),
      regime_(regime),
      least_in_step_(std::max(settings.carving.min_cameras, kLeastInStep)) {
  for (CameraRegime& camera : regime.cameras) camera.is_priority = false;
  for (const std::string& word : list_in(settings.adaptive.dropping.priority_cameras)) {
    if (const auto camera = camera_called(word, cameras)) regime.cameras[*camera].is_priority = true;
  }
  const auto worth = [&](int i) {
    return regime.cameras[i].is_priority ? std::numeric_limits<int>::max()
                                         : priority_of(cameras[i].role, settings.adaptive.priorities);
  };
  std::set<int> worths;
  for (int i = static_cast<int>(cameras.size()) - 1; i >= 0; --i) {
    worths.insert(worth(i));
    if (cameras[i].pixels > 0) order_.push_back(i);
    if (reading.cameras[i].working) ++working_;
  }
  for (int i = 0; i < std::ssize(cameras); ++i) {
    regime.cameras[i].rank = static_cast<int>(std::distance(worths.begin(), worths.find(worth(i))));
    regime.cameras[i].shed = false;
  }
  // Sites list neighbours together, and it is better to lose one of each pair than both of one.
  std::ranges::stable_sort(order_, {}, [&](int i) { return std::pair(regime.cameras[i].rank, i % 2 == 0); });
}

std::vector<int> Shares::sheddable() const {
  std::vector<int> found = order_;
  std::erase_if(found, [&](int i) { return !reading_.cameras[i].working || regime_.cameras[i].is_priority; });
  return found;
}

std::vector<int> Shares::droppable() const {
  std::vector<int> found = sheddable();
  found.erase(found.begin(), found.begin() + shed_);
  return found;
}

int Shares::most_shed() const {
  if (!settings_.adaptive.priorities.enabled) return 0;
  return std::clamp(working_ - least_in_step_, 0, static_cast<int>(sheddable().size()));
}

void Shares::shed(int count) {
  shed_ = std::min(count, most_shed());
  const std::vector<int> cameras = sheddable();
  for (int i = 0; i < std::ssize(cameras); ++i) regime_.cameras[cameras[i]].shed = i < shed_;
}

double Shares::most_drop_rate() const {
  const DroppingSettings& dropping = settings_.adaptive.dropping;
  const int kept = working_ - shed_;
  if (!dropping.enabled || kept <= least_in_step_) return 0;
  const double spare = dropping.max_drop_rate * static_cast<double>(droppable().size());
  return std::min<double>(spare, kept - least_in_step_) / kept;
}

void Shares::drop(double mean_rate) {
  for (CameraRegime& camera : regime_.cameras) camera.drop_rate = 0;
  mean_rate = std::min(mean_rate, most_drop_rate());
  regime_.drop_rate = mean_rate;
  const std::vector<int> cameras = droppable();
  // A hair less, lest rounding make the sum pass a whole number of cameras.
  double left = mean_rate * (working_ - shed_) * (1 - kHair);
  for (auto first = cameras.begin(); first != cameras.end() && left > kHair;) {
    const int rank = regime_.cameras[*first].rank;
    const auto last =
        std::find_if(first, cameras.end(), [&](int i) { return regime_.cameras[i].rank != rank; });
    const auto peers = static_cast<double>(last - first);
    const double rate = std::min(left / peers, settings_.adaptive.dropping.max_drop_rate);
    for (; first != last; ++first) regime_.cameras[*first].drop_rate = rate;
    left -= rate * peers;
  }
}

void Shares::scale(double mean_scale) {
  const QualitySettings& quality = settings_.adaptive.quality;
  const double least = std::min(quality.min_scale, quality.max_scale);
  std::vector<std::tuple<int, int, int>> halvings;  // the rank, the coarseness before, the place in order_
  for (int place = 0; place < std::ssize(order_); ++place) {
    CameraRegime& camera = regime_.cameras[order_[place]];
    camera.coarseness = 1;
    for (int from = 1; from < cameras_[order_[place]].most_coarseness && 1.0 / from > least + kHair;
         from *= 2)
      halvings.emplace_back(camera.rank, from, place);
  }
  std::ranges::sort(halvings);
  regime_.scale = 1;
  for (const auto& [rank, from, place] : halvings) {
    const double next = regime_.scale - 0.5 / from / static_cast<double>(order_.size());
    if (regime_.scale < mean_scale + kHair || next < least - kHair) break;
    // A change of scale takes a few frames' time, which would cost a priority camera frames.
    if (regime_.cameras[order_[place]].is_priority && regime_.scale < quality.max_scale + kHair) break;
    regime_.cameras[order_[place]].coarseness = 2 * from;
    regime_.scale = next;
  }
}

}  // namespace voxwatch
