#include "ui/feeds/preview_image.h"

#include <algorithm>

namespace voxwatch::ui {
namespace {

struct GreyWindow {
  int black = 0, white = 255;
};

GreyWindow window_of(const Preview& preview) {
  constexpr std::size_t kSamples = 4000;
  constexpr int kLeastSpan = 32;  // an even scene is not stretched into its own noise
  if (preview.bits <= 8) return {};
  std::vector<std::uint16_t> samples;
  // An odd stride does not keep to the same few columns.
  const std::size_t stride = (preview.pixels.size() / kSamples) | 1;
  for (std::size_t i = 0; i < preview.pixels.size(); i += stride) samples.push_back(preview.pixels[i]);
  std::ranges::sort(samples);
  const std::size_t outliers = samples.size() / 200;
  const int black = samples[outliers];
  const int white = samples[samples.size() - 1 - outliers];
  const int padding = std::max(0, kLeastSpan - (white - black) + 1) / 2;
  return {black - padding, white + padding};
}

}  // namespace

QImage preview_image(const Preview& preview) {
  if (preview.pixels.empty()) return {};
  const GreyWindow window = window_of(preview);
  const float gain = 255.0F / static_cast<float>(window.white - window.black);
  // Qt scales this format without converting it first.
  QImage image(preview.size.width, preview.size.height, QImage::Format_RGB32);
  std::ranges::transform(preview.pixels, reinterpret_cast<QRgb*>(image.bits()), [=](int value) {
    const auto grey =
        static_cast<QRgb>(std::clamp(qRound(static_cast<float>(value - window.black) * gain), 0, 255));
    return 0xff000000 | (grey * 0x010101);
  });
  return image;
}

}  // namespace voxwatch::ui
