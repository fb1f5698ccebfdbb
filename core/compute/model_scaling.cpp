#include "core/compute/model_scaling.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "kernels/cpu/kernels.h"
#include "kernels/cuda/pictures.h"

namespace voxwatch {
namespace {

std::size_t stride_bytes(const MotionSetup& setup) {
  return setup.background_bytes() / setup.tiles().height / kTileSide;
}

template <class Sample>
Sample* row_of(MotionModel& model, const MotionSetup& setup, int y) {
  return reinterpret_cast<Sample*>(model.background.data() + y * stride_bytes(setup));
}

std::vector<std::uint16_t> shrunk(PictureView picture, int factor) {
  const PictureSize size = binned(picture.format, factor).size;
  std::vector<std::uint16_t> pixels(static_cast<std::size_t>(size.width) * size.height);
  (picture.on_device ? cuda::shrink : cpu::shrink)(picture, factor, pixels.data());
  return pixels;
}

template <class Sample>
void coarsen_background(PictureView old, int factor, const MotionSetup& to, MotionModel& model) {
  const std::vector<std::uint16_t> means = shrunk(old, factor);
  const PictureSize size = to.judged().size;
  for (int y = 0; y < size.height; ++y)
    std::copy_n(&means[static_cast<std::size_t>(y) * size.width], size.width, row_of<Sample>(model, to, y));
}

// `detail` is the frame at the new binning. What lies past the last whole square is left as the frame has it.
template <class Sample, class Detail>
void refine_background(PictureView old, int factor, PictureView detail, const MotionSetup& to,
                       MotionModel& model) {
  const PictureSize size = to.judged().size;
  const int most = (1 << to.format.bits) - 1;
  const int area = factor * factor;
  tbb::parallel_for(0, (size.height + factor - 1) / factor, [&](int old_y) {
    const int top = old_y * factor;
    const int bottom = std::min(top + factor, size.height);
    std::vector<int> shifts(size.width);
    if (old_y < old.format.size.height) {
      for (int y = top; y < bottom; ++y) {
        const auto* values = detail.row<Detail>(y);
        for (int x = 0; x < old.format.size.width * factor; ++x) shifts[x] += values[x];
      }
      for (int old_x = 0; old_x < old.format.size.width; ++old_x) {
        int* square = &shifts[old_x * factor];
        const int mean = (std::reduce(square, square + factor) + area / 2) / area;
        std::fill_n(square, factor, old.row<Sample>(old_y)[old_x] - mean);
      }
    }
    for (int y = top; y < bottom; ++y) {
      const auto* values = detail.row<Detail>(y);
      auto* learnt = row_of<Sample>(model, to, y);
      for (int x = 0; x < size.width; ++x)
        learnt[x] = static_cast<Sample>(std::clamp(values[x] + shifts[x], 0, most));
    }
  });
}

template <class Sample>
void rescale_background(PictureView old, const MotionSetup& from, const MotionSetup& to, PictureView frame,
                        MotionModel& model) {
  const int finer = from.binning / to.binning;
  if (finer == 0) {
    coarsen_background<Sample>(old, to.binning / from.binning, to, model);
  } else if (to.binning == 1 && !frame.on_device) {
    refine_background<Sample, Sample>(old, finer, frame, to, model);
  } else {
    const std::vector<std::uint16_t> pixels = shrunk(frame, to.binning);
    const PictureFormat format{to.judged().size, 16};
    const PictureView detail{format, reinterpret_cast<const std::byte*>(pixels.data()), format.row_bytes()};
    refine_background<Sample, std::uint16_t>(old, finer, detail, to, model);
  }
}

// White noise falls with the area of a bin, and a codec's hardly at all. Both guesses err on the high side,
// which lights nothing false while the noise is learnt anew.
std::vector<float> rescaled_variance(const MotionModel& model, const MotionSetup& from,
                                     const MotionSetup& to) {
  const float ratio = static_cast<float>(from.binning) / static_cast<float>(to.binning);
  const float gain = ratio > 1 ? ratio * ratio : ratio;
  const auto under = [&](int tile, int tiles) {
    return std::pair(std::min(tile * to.binning / from.binning, tiles - 1),
                     std::min(((tile + 1) * to.binning - 1) / from.binning, tiles - 1));
  };
  std::vector<float> variance_q8;
  variance_q8.reserve(to.tile_count());
  const PictureSize old_tiles = from.tiles();
  const PictureSize tiles = to.tiles();
  for (int y = 0; y < tiles.height; ++y) {
    const auto [top, bottom] = under(y, old_tiles.height);
    for (int x = 0; x < tiles.width; ++x) {
      const auto [left, right] = under(x, old_tiles.width);
      float sum = 0;
      for (int row = top; row <= bottom; ++row) {
        const float* first = &model.variance_q8[row * old_tiles.width];
        sum = std::accumulate(first + left, first + right + 1, sum);
      }
      variance_q8.push_back(gain * sum / static_cast<float>((bottom - top + 1) * (right - left + 1)));
    }
  }
  return variance_q8;
}

}  // namespace

MotionModel rescaled(const MotionModel& model, const MotionSetup& from, const MotionSetup& to,
                     PictureView frame) {
  MotionModel result;
  result.background.resize(to.background_bytes());
  result.variance_q8 = rescaled_variance(model, from, to);
  const PictureView old{from.judged(), model.background.data(), stride_bytes(from)};
  (to.format.bits > 8 ? rescale_background<std::uint16_t> : rescale_background<std::uint8_t>)(old, from, to,
                                                                                              frame, result);
  return result;
}

}  // namespace voxwatch
