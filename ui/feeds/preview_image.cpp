#include "ui/feeds/preview_image.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

std::pair<int, int> range_without_outliers(const std::vector<std::uint16_t>& pixels) {
  constexpr std::size_t kSamples = 4000;
  std::vector<std::uint16_t> samples;
  // An odd stride does not keep to the same few columns.
  const std::size_t stride = (pixels.size() / kSamples) | 1;
  for (std::size_t i = 0; i < pixels.size(); i += stride) samples.push_back(pixels[i]);
  const auto ranked = [&](std::ptrdiff_t rank) -> int {
    std::ranges::nth_element(samples, samples.begin() + rank);
    return samples[rank];
  };
  const std::ptrdiff_t outliers = std::ssize(samples) / 200;
  return {ranked(outliers), ranked(std::ssize(samples) - 1 - outliers)};
}

std::pair<int, int> whole_range(const std::vector<std::uint16_t>& pixels) {
  const auto [low, high] = std::ranges::minmax(pixels);
  return {low, high};
}

std::array<QRgb, 256> ramp_through(std::initializer_list<QRgb> stops) {
  std::array<QRgb, 256> ramp{};
  const int spans = static_cast<int>(stops.size()) - 1;
  for (int level = 0; level < 256; ++level) {
    const double place = level * spans / 255.0;
    const int span = std::min(static_cast<int>(place), spans - 1);
    ramp[level] = mixed(stops.begin()[span], stops.begin()[span + 1], place - span).rgb();
  }
  return ramp;
}

}  // namespace

Shading shading_of(const Preview& preview, const ThermalLook& look) {
  constexpr int kLeastSpan = 32;  // an even scene is not stretched into its own noise
  if (preview.bits <= 8 || preview.pixels.empty()) return {};
  const auto [low, high] =
      look.whole_range ? whole_range(preview.pixels) : range_without_outliers(preview.pixels);
  const int padding = std::max(0, kLeastSpan - (high - low) + 1) / 2;
  return {low - padding, high + padding, look.colours};
}

// The usual thermal maps run through red and amber, which are kept for alerts.
const std::array<QRgb, 256>& colours_of(ColourMap map) {
  static const std::array ramps{ramp_through({0x000000, 0xffffff}), ramp_through({0xffffff, 0x000000}),
                                ramp_through({0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80,
                                              0x5ec962, 0xaddc30, 0xfde725})};
  return ramps[static_cast<std::size_t>(map)];
}

QImage preview_image(const Preview& preview, const Shading& shading) {
  if (preview.pixels.empty()) return {};
  // Qt scales this format without converting it first.
  QImage image(preview.size.width, preview.size.height, QImage::Format_RGB32);
  auto* out = reinterpret_cast<QRgb*>(image.bits());
  if (preview.bits <= 8) {
    std::ranges::transform(preview.pixels, out, [](QRgb grey) { return 0xff000000 | (grey * 0x010101); });
    return image;
  }
  const std::array<QRgb, 256>& ramp = colours_of(shading.colours);
  const float gain = 255.0F / static_cast<float>(shading.high - shading.low);
  std::ranges::transform(preview.pixels, out, [&ramp, gain, low = shading.low](int value) {
    return ramp[std::clamp(qRound(static_cast<float>(value - low) * gain), 0, 255)];
  });
  return image;
}

const QImage& PreviewImage::of(const std::shared_ptr<const Preview>& preview, const Shading& shading) {
  if (preview != preview_ || shading != shading_) {
    preview_ = preview;
    shading_ = shading;
    image_ = preview_image(*preview, shading);
  }
  return image_;
}

}  // namespace voxwatch::ui
