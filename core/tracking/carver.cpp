#include "core/tracking/carver.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/profiling/stage.h"

namespace voxwatch {
namespace {

void set_geometry(const Camera& camera, const Box& volume, CarveView& view) {
  view.lens = camera.lens().as<float>();
  view.camera_from_world = camera.pose().camera_from_world.as<float>();
  view.position_m = (camera.pose().position - volume.min).as<float>();
}

// Each mask's bounding box: too much blindness only costs some evidence of absence.
std::array<MaskWord, kBlindGridSide> blind_grid(const Witness& witness) {
  std::array<MaskWord, kBlindGridSide> grid{};
  const PictureSize size = witness.camera().size();
  const auto cell = [](double pixel, int side) {
    return static_cast<int>(std::clamp<double>(pixel * kBlindGridSide / side, 0, kBlindGridSide - 1));
  };
  for (const Polygon& mask : witness.masks()) {
    const auto [left, right] = std::ranges::minmax(mask, {}, &Vec2::x);
    const auto [top, bottom] = std::ranges::minmax(mask, {}, &Vec2::y);
    for (int y = cell(top.y, size.height); y <= cell(bottom.y, size.height); ++y) {
      grid[y] |= span_in_word(0, cell(left.x, size.width), cell(right.x, size.width));
    }
  }
  return grid;
}

// A body needs nearly every camera, so one that is dark, frozen or blocked would veto it. Where most cameras
// have motion, one with none at all is taken to be such.
bool few_are_still(std::span<const Witness> witnesses) {
  int lead = 0;
  for (const Witness& witness : witnesses) {
    if (witness.current()) lead += witness.frames().back().blobs().empty() ? -1 : 1;
  }
  return lead > 0;
}

// For a frame judged at less than its camera's full scale.
void coarsen(CarveView& view, int binning, std::uint32_t first_word) {
  const int factor = binning / view.binning;
  if (factor <= 1) return;
  const PictureSize size = view.mask.size();
  view.mask = MaskPyramid({std::max(size.width / factor, 1), std::max(size.height / factor, 1)}, first_word);
  view.binning = binning;
  view.coarseness = static_cast<float>(factor);
}

}  // namespace

double slack_m(const Witness& witness, double time_s, const TrackingSettings& tracking) {
  return tracking.max_speed_mps *
         (std::abs(witness.frames().back().time_s() - time_s) + std::abs(witness.readout_s()) / 2);
}

double usual_distance_m(const Witness& witness, const Box& volume) {
  return std::max(norm(volume.centre() - witness.camera().pose().position), volume.longest_side() / 4);
}

double carving_time_s(std::span<const Witness> witnesses) {
  double first_s = std::numeric_limits<double>::max();
  double last_s = -first_s;
  for (const Witness& witness : witnesses) {
    if (!witness.current()) continue;
    first_s = std::min(first_s, witness.frames().back().time_s());
    last_s = std::max(last_s, witness.frames().back().time_s());
  }
  return (first_s + last_s) / 2;
}

Carver::Carver(const Backend& backend, std::span<const Witness> witnesses, const Box& volume,
               const Settings& settings)
    : volume_(volume), settings_(settings) {
  const int binning = settings.motion.binning;
  std::uint32_t words = 0;
  for (const Witness& witness : witnesses) {
    const Camera& camera = witness.camera();
    const PictureSize size{std::max(camera.size().width / binning, 1),
                           std::max(camera.size().height / binning, 1)};
    cameras_.push_back({.binning = binning, .mask = MaskPyramid(size, words)});
    words = cameras_.back().mask.end_word();
  }
  retune(witnesses, settings);
  const auto cells = static_cast<std::uint32_t>(settings.carving.max_cells);
  // A leaf costs far more on its way to an object than a cell does on its way to a leaf.
  kernel_ = backend.carve_kernel({static_cast<int>(cameras_.size()), words, cells, cells / 8});
}

void Carver::retune(std::span<const Witness> witnesses, const Settings& settings) {
  settings_ = settings;
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    cameras_[i].tolerance_px = static_cast<float>(settings.carving.tolerance_px);
    cameras_[i].blind = blind_grid(witnesses[i]);
  }
}

Carving Carver::carve(std::span<const Witness> witnesses, Blobs blobs, Quorum quorum) {
  Carving carving{carving_time_s(witnesses)};
  const int views_with_motion = load(witnesses, blobs, carving.time_s);
  const Cell root{};
  descend({&root, 1}, quorum, views_with_motion, carving);
  return carving;
}

Carving Carver::carve_around(std::span<const Witness> witnesses, std::span<const Vec3> places,
                             Quorum quorum) {
  Carving carving{carving_time_s(witnesses)};
  if (places.empty()) return carving;
  const int views_with_motion = load(witnesses, Blobs::kAll, carving.time_s);
  if (views_with_motion > 0) descend(cells_around(places), quorum, views_with_motion, carving);
  return carving;
}

int Carver::load(std::span<const Witness> witnesses, Blobs blobs, double time_s) {
  views_.clear();
  runs_.clear();
  int views_with_motion = 0;
  const bool bodies = settings_.objects.model == ObjectModel::kBody;
  const bool excuse_the_still = bodies && few_are_still(witnesses);
  // A body's own width covers most of its way, and the full slack would join it to its neighbours.
  const double slack_share = bodies ? 1.0 / 3 : 1;
  for (std::size_t i = 0; i < witnesses.size(); ++i) {
    if (!witnesses[i].current()) continue;
    const SeenFrame& frame = witnesses[i].frames().back();
    views_.push_back(cameras_[i]);
    set_geometry(witnesses[i].camera(), volume_, views_.back());
    coarsen(views_.back(), frame.packet().binning, i == 0 ? 0 : cameras_[i - 1].mask.end_word());
    views_.back().slack_m =
        static_cast<float>(slack_share * slack_m(witnesses[i], time_s, settings_.tracking));
    views_.back().silence_counts =
        frame.packet().sight == Sight::kWatching && !(excuse_the_still && frame.blobs().empty());
    if ((blobs == Blobs::kAll ? frame.blobs().size() : frame.unexplained()) == 0) continue;
    load_runs(frame, blobs);
    ++views_with_motion;
  }
  return views_with_motion;
}

void Carver::load_runs(const SeenFrame& frame, Blobs blobs) {
  const auto view = static_cast<std::uint16_t>(views_.size() - 1);
  const auto wanted = [&](int blob) { return blobs == Blobs::kAll || !frame.explained(blob); };
  const PictureSize size = views_.back().mask.size();
  for (const Run& run : frame.packet().runs) {
    // A stored or received packet may claim a finer scale than the mask has.
    if (run.y >= size.height || run.last_x >= size.width) continue;
    if (wanted(static_cast<int>(run.blob))) runs_.push_back({view, run.y, run.first_x, run.last_x});
  }
  if (frame.packet().sight != Sight::kPointsOnly) return;
  const auto in_mask = [&](float pixel, int side) {
    return static_cast<std::uint16_t>(std::clamp<double>((pixel + 0.5) / views_.back().binning, 0, side - 1));
  };
  for (int i = 0; i < std::ssize(frame.blobs()); ++i) {
    const Vec2f centre = frame.blobs()[i].centre_px;
    const std::uint16_t x = in_mask(centre.x, size.width);
    if (wanted(i)) runs_.push_back({view, in_mask(centre.y, size.height), x, x});
  }
}

// Cells of one level, so that none holds another, and wide enough to be split before they are fine enough.
std::vector<Cell> Carver::cells_around(std::span<const Vec3> places) const {
  double reach_m = 0;
  for (const CarveView& view : views_) {
    const double distance_m = norm(volume_.size() * 0.5 - view.position_m.as<double>());
    reach_m +=
        2 * (view.slack_m + view.tolerance_px * distance_m / view.lens.focal_px.x) / std::ssize(views_);
  }
  const int level = static_cast<int>(
      std::clamp<double>(std::log2(volume_.longest_side() / (2 * reach_m)), 0, kMaxCellLevel - 1));
  const auto index = [&](double along_m) {
    return static_cast<std::uint32_t>(
        std::clamp<double>(std::ldexp(along_m / volume_.longest_side(), level), 0, (1 << level) - 1));
  };
  std::vector<Cell> cells;
  for (const Vec3 place : places) {
    if (!std::isfinite(norm(place))) continue;
    for (int corner = 0; corner < 8; ++corner) {
      const auto side = [&](int bit) { return (corner & bit) != 0 ? reach_m : -reach_m; };
      const Vec3 p = place - volume_.min + Vec3{side(1), side(2), side(4)};
      cells.push_back({index(p.x), index(p.y), index(p.z), static_cast<std::uint16_t>(level)});
    }
  }
  const auto key = [](const Cell& cell) { return std::tuple(cell.x, cell.y, cell.z); };
  std::ranges::sort(cells, {}, key);
  cells.erase(std::ranges::unique(cells, {}, key).begin(), cells.end());
  cells.resize(std::min<std::size_t>(cells.size(), settings_.carving.max_cells));
  return cells;
}

void Carver::descend(std::span<const Cell> seeds, Quorum quorum, int views_with_motion, Carving& carving) {
  const StageSpan span(Stage::kCarve);
  CarveJob job{
      {static_cast<float>(volume_.longest_side()), volume_.size().as<float>(), quorum}, views_, runs_, seeds};
  job.keep_on_device = keep_on_device_;
  leaves_.clear();
  for (int& least = job.rule.quorum.least; least <= views_with_motion && !kernel_->carve(job, leaves_);) {
    carving.overflowed = true;
    least = std::max(least + 1, (least + views_with_motion) / 2);
  }
  if (!leaves_.empty()) carving.on_device = kernel_->device_leaves();
  std::ranges::sort(leaves_);
  carving.voxels.reserve(leaves_.size());
  for (const Leaf& leaf : leaves_) {
    const float edge_m = job.rule.edge_m(leaf.level);
    const Vec3 centre = Vec3{leaf.x + 0.5, leaf.y + 0.5, leaf.z + 0.5} * static_cast<double>(edge_m);
    carving.voxels.push_back({volume_.min + centre, edge_m, leaf.cameras});
  }
}

}  // namespace voxwatch
