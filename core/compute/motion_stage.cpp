#include "core/compute/motion_stage.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <tuple>
#include <utility>

#include "core/compute/grey_scale.h"
#include "core/compute/model_scaling.h"
#include "core/files/input_error.h"
#include "core/profiling/stage.h"

namespace voxwatch {
namespace {

constexpr int kFramesBetweenScales = 16;

std::vector<TileBits> masked_tiles(const std::vector<Polygon>& masks, const MotionSetup& setup) {
  if (masks.empty()) return {};
  std::vector<TileBits> tiles(setup.tile_count());
  const PictureSize size = setup.judged().size;
  const double inset = (setup.binning - 1) / 2.0;
  const auto column_at = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil((x - inset) / setup.binning), 0, size.width));
  };
  for (const Polygon& mask : masks) {
    for (int y = 0; y < size.height; ++y) {
      const std::vector<double> edges = crossings(mask, y * setup.binning + inset);
      TileBits* row = &tiles[y / kTileSide * setup.tiles().width];
      for (std::size_t i = 0; i + 1 < edges.size(); i += 2) {
        for (int x = column_at(edges[i]), end = column_at(edges[i + 1]); x < end; ++x) {
          row[x / kTileSide] |= tile_bit(x % kTileSide, y % kTileSide);
        }
      }
    }
  }
  return tiles;
}

int budget_of(const MotionSetup& setup, const MotionSettings& settings) {
  const PictureSize judged = setup.judged().size;
  return static_cast<int>(std::ceil(settings.max_lit_share * judged.width * judged.height));
}

// Specks and rain may take a few times the budget: in a small picture they are a large share.
bool is_past_budget(const MotionPacket& packet, int budget) {
  constexpr int kSpeckRoom = 4, kLargeParts = 16;
  const auto pixels_in_bin = static_cast<float>(packet.binning * packet.binning);
  std::int64_t all = 0, large = 0;
  for (const Blob& blob : packet.blobs) {
    const auto pixels = static_cast<std::int64_t>(blob.area_px / pixels_in_bin);
    all += pixels;
    if (pixels * kLargeParts > budget) large += pixels;
  }
  return large > budget || all > std::int64_t{kSpeckRoom} * budget;
}

int room_for_lit_pixels(const MotionSetup& setup, const MotionSettings& settings) {
  // In a small picture one gust lights more than the budget, in pixels of which no blob comes.
  constexpr int kLeastRoom = 1 << 15;
  return std::max(budget_of(setup, settings),
                  std::min(kLeastRoom, static_cast<int>(setup.tile_count()) * kTileSide * kTileSide));
}

std::optional<MotionModel> salvage_model(MotionKernel& kernel) {
  try {
    return kernel.save_model();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

MotionSetup setup_for(const MotionCamera& camera, const MotionSettings& settings, int preview_side_px) {
  MotionSetup setup{.format = *camera.format, .binning = settings.binning};
  const auto [shorter, longer] = std::minmax(setup.format.size.width, setup.format.size.height);
  if (shorter < settings.binning) {
    throw InputError(std::format("camera '{}': its {} x {} pictures are smaller than motion.binning, {}",
                                 camera.name, setup.format.size.width, setup.format.size.height,
                                 settings.binning));
  }
  if (preview_side_px > 0) {
    setup.preview_binning =
        std::min({(longer + preview_side_px - 1) / preview_side_px, shorter, kMaxBinning});
  }
  setup.max_lit_pixels = room_for_lit_pixels(setup, settings);
  setup.masked = masked_tiles(camera.masks, setup);
  return setup;
}

}  // namespace

MotionStage::MotionStage(int camera, const MotionSettings& settings, std::vector<Polygon> masks,
                         MotionSetup setup, std::unique_ptr<MotionKernel> kernel)
    : camera_(camera),
      settings_(settings),
      finest_binning_(settings.binning),
      masks_(std::move(masks)),
      setup_(std::move(setup)),
      kernel_(std::move(kernel)),
      steadiness_(setup_.format.size),
      orders_(setup_.judged().size, setup_.binning) {}

void MotionStage::retune(const MotionSettings& settings, const std::vector<Polygon>& masks) {
  settings_ = settings;
  settings_.binning = setup_.binning;
  if (masks == masks_) return;
  masks_ = masks;
  if (kernel_) kernel_->set_masked(masked_tiles(masks_, setup_));
}

void MotionStage::move_to(const Backend& backend, int coarseness, PictureView frame) {
  MotionSetup setup{setup_.format, finest_binning_ * coarseness, setup_.preview_binning};
  setup.max_lit_pixels = room_for_lit_pixels(setup, settings_);
  setup.masked = masked_tiles(masks_, setup);
  std::unique_ptr<MotionKernel> kernel = std::move(backend.motion_kernels({&setup, 1}).front());
  const bool rescales = setup.binning != setup_.binning;
  const std::optional<MotionModel> model = schedule_.age() > 0 ? salvage_model(*kernel_) : std::nullopt;
  if (!model) {
    schedule_.restart();
  } else if (rescales) {
    kernel->load_model(rescaled(*model, setup_, setup, frame));
    schedule_.rescale(setup.binning < setup_.binning);
  } else {
    kernel->load_model(*model);
  }
  if (rescales) orders_.rescale(setup.judged().size, setup.binning);
  settings_.binning = setup.binning;
  setup_ = std::move(setup);
  kernel_ = std::move(kernel);
}

void MotionStage::set_precedence(Precedence precedence) {
  if (kernel_) kernel_->set_precedence(precedence);
}

void MotionStage::guide(Guidance guidance) {
  guidance_ = std::move(guidance);
}

MotionRule MotionStage::next_rule(const Guidance& guidance) {
  const auto peak_sigma = static_cast<float>(settings_.peak_sigma);
  MotionRule rule{.max_value = (1 << setup_.format.bits) - 1,
                  .threshold_sigma = static_cast<float>(settings_.threshold_sigma),
                  .peak_sigma = std::min(guidance.peak_sigma.value_or(peak_sigma), peak_sigma),
                  .min_noise_q4 = static_cast<float>(settings_.min_noise * counts_in_level_ * 16),
                  .peak_margin_q4 = BlobFinder::kSpreadQ4,
                  .tile_noise = settings_.noise_scope == NoiseScope::kTile,
                  .report = schedule_.age() >= settings_.warm_up_frames};
  schedule_.advance(settings_, steadiness_.lesson(), rule);
  return rule;
}

MotionPacket MotionStage::process(PictureView frame, double source_time_s, Preview* preview) {
  if (frame.format != setup_.format) throw std::logic_error("a frame is not of its source's format");
  if (preview != nullptr) {
    *preview = {binned(frame.format, setup_.preview_binning).size, setup_.preview_binning, frame.format.bits,
                std::vector<std::uint16_t>(setup_.preview_pixels())};
  }
  const Guidance guidance = std::exchange(guidance_, {});
  const MotionRule rule = next_rule(guidance);
  const bool fitted = [&] {
    const StageSpan span(Stage::kPixels);
    return kernel_->run(frame, rule, orders_.write(guidance.hints, rule.peak_sigma), *found_,
                        preview != nullptr ? preview->pixels.data() : nullptr);
  }();
  if (!rule.report || frames_ % kFramesBetweenScales == 0) {
    counts_in_level_ = counts_in_grey_level(frame.format.bits, found_->probes);
  }
  ++frames_;

  MotionPacket packet{.camera = camera_, .source_time_s = source_time_s, .binning = settings_.binning};
  blobs_.find(found_->lit, settings_, packet, guidance, rule.frame);
  if (!fitted || is_past_budget(packet, budget_of(setup_, settings_))) packet.sight = Sight::kOverflowed;
  if (!rule.report) packet.sight = Sight::kLearning;
  if (steadiness_.judge(found_->probes, packet, settings_, counts_in_level_)) schedule_.restart();
  packet.sight = steadiness_.trouble().value_or(packet.sight);
  if (packet.blind()) {
    packet.blobs.clear();
    packet.runs.clear();
  }
  orders_.remember(packet.blobs, packet.blind() ? std::span<const Patch>() : blobs_.phantoms());
  return packet;
}

MotionPacket MotionStage::process(std::span<const Vec2> points, double source_time_s) const {
  MotionPacket packet{.camera = camera_, .source_time_s = source_time_s, .sight = Sight::kPointsOnly};
  for (const Vec2 point : points) {
    if (std::ranges::any_of(masks_, [&](const Polygon& mask) { return contains(mask, point); })) continue;
    const Vec2f centre{static_cast<float>(point.x), static_cast<float>(point.y)};
    packet.blobs.push_back({.centre_px = centre, .min_px = centre, .max_px = centre, .area_px = 1});
  }
  std::ranges::sort(packet.blobs, {},
                    [](const Blob& blob) { return std::tuple(blob.centre_px.y, blob.centre_px.x); });
  const auto repeats = std::ranges::unique(packet.blobs);
  packet.blobs.erase(repeats.begin(), repeats.end());
  return packet;
}

MotionStage make_motion_stage(const Backend& backend, const MotionSettings& settings, int index,
                              const MotionCamera& camera, int preview_side_px) {
  if (!camera.format) return {index, settings, camera.masks, MotionSetup{}, nullptr};
  const MotionSetup setup = setup_for(camera, settings, preview_side_px);
  return {index, settings, camera.masks, setup, std::move(backend.motion_kernels({&setup, 1}).front())};
}

std::vector<MotionStage> make_motion_stages(const Backend& backend, const MotionSettings& settings,
                                            std::span<const MotionCamera> cameras, int preview_side_px) {
  std::vector<MotionStage> stages;
  stages.reserve(cameras.size());
  for (int i = 0; i < std::ssize(cameras); ++i)
    stages.push_back(make_motion_stage(backend, settings, i, cameras[i], preview_side_px));
  return stages;
}

}  // namespace voxwatch
