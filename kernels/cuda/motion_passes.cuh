// The device code of the motion stage. A frame's rows must start on 16-byte boundaries.
#pragma once

#include "kernels/common/exposure.h"
#include "kernels/cuda/kernels.h"

namespace voxwatch::cuda {

// What one frame's passes hand to one another.
struct FrameState {
  ExposureShift exposure;
  unsigned lit_count = 0;
};

// A thread for each binned pixel; blockIdx.y is its row.
template <class Sample, class Out>
__global__ void bin_picture(PictureView picture, int factor, Out* out, std::size_t out_stride) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y);
  if (x >= picture.format.size.width / factor) return;
  std::uint32_t sum = 0;
  for (int row = 0; row < factor; ++row) {
    const Sample* samples = picture.row<Sample>(y * factor + row) + x * factor;
    for (int column = 0; column < factor; ++column) sum += samples[column];
  }
  out[y * out_stride + x] = static_cast<Out>(rounded_mean(sum, factor * factor));
}

// One block, whose threads hold a sample each. All of them must make every call.
struct BlockTeam {
  ExposureSample sample;
  std::int64_t* warp_sums;  // shared, one for each warp

  template <class Test>
  __device__ int count(Test test) const {
    return __syncthreads_count(test(sample));
  }

  template <class Term>
  __device__ std::int64_t sum(Term term) const {
    const std::int64_t own = warp_sum(term(sample));
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = own;
    __syncthreads();
    const std::int64_t total = warp_sum(warp_sums[threadIdx.x % 32]);
    __syncthreads();
    return total;
  }

  static __device__ std::int64_t warp_sum(std::int64_t value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
    return value;
  }
};

template <class Sample>
__global__ void __launch_bounds__(kExposureSamples)
    begin_frame(MotionPlanes<Sample> planes, MotionRule rule, FrameState* state) {
  static_assert(kExposureSamples == 32 * 32);
  __shared__ std::int64_t warp_sums[32];  // NOLINT(*-c-arrays)
  BlockTeam team{exposure_sample(planes, rule, static_cast<int>(threadIdx.x)), warp_sums};
  const ExposureShift exposure = measure_exposure(team, rule);
  if (threadIdx.x == 0) *state = {exposure, 0};
}

// Aligned so that it moves in one load or store.
template <class Sample>
struct alignas(kTileSide * sizeof(Sample)) TileRow {
  static constexpr int kInWord = 4 / sizeof(Sample);
  std::array<std::uint32_t, kTileSide / kInWord> words;

  static constexpr int shift(int column) { return column % kInWord * (32 / kInWord); }
  constexpr int get(int column) const {
    return static_cast<Sample>(words[column / kInWord] >> shift(column));
  }
  constexpr void add(int column, std::uint32_t sample) { words[column / kInWord] |= sample << shift(column); }
};

// The fused pass: compare, threshold, mask and learn, with one read of the frame. A thread takes a tile, so
// it needs no other thread for the variance, and a warp reads 256 or 512 adjacent bytes of each row.
template <class Sample>
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    judge_tiles(MotionPlanes<Sample> planes, MotionRule rule, const FrameState* state) {
  const int tile = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int tile_x = tile % planes.tiles.width;
  const int tile_y = tile / planes.tiles.width;
  if (tile_y >= planes.tiles.height) return;
  const ExposureShift exposure = state->exposure;
  if (!planes.whole(tile_x, tile_y)) {
    judge_cut_tile(planes, rule, exposure, tile_x, tile_y);
    return;
  }

  // Every load comes before the first store, so that all are in flight together.
  using Row = TileRow<Sample>;
  const int top = tile_y * kTileSide;
  std::array<Row, kTileSide> values;
  std::array<Row, kTileSide> background;
#pragma unroll
  for (int row = 0; row < kTileSide; ++row) {
    values[row] = planes.frame.template row<Row>(top + row)[tile_x];
    background[row] = reinterpret_cast<const Row*>(planes.background_row(top + row))[tile_x];
  }
  TileJudge<Sample> judge(rule, exposure, planes.variance_q8[tile]);
#pragma unroll
  for (int row = 0; row < kTileSide; ++row) {
    const int dither = row_dither(rule.frame, top + row) + tile_x * kTileSide * kDitherStride;
    Row learnt{};
#pragma unroll
    for (int column = 0; column < kTileSide; ++column) {
      learnt.add(column, judge.judge(values[row].get(column), background[row].get(column),
                                     tile_bit(column, row), dither + column * kDitherStride));
    }
    reinterpret_cast<Row*>(planes.background_row(top + row))[tile_x] = learnt;
  }
  planes.finish_tile(rule, tile, judge.lit(), judge.peaks(), judge.mean_square_q8(kTileSide * kTileSide));
}

// A thread for each tile. The count runs on past the capacity, which is how overflow is known.
template <class Sample>
__global__ void gather_lit_pixels(MotionPlanes<Sample> planes, MotionRule rule, FrameState* state,
                                  LitPixel* out, unsigned capacity) {
  const int tile = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int tile_x = tile % planes.tiles.width;
  const int tile_y = tile / planes.tiles.width;
  if (tile_y >= planes.tiles.height) return;
  const unsigned count = __popcll(planes.lit[tile]);
  if (count == 0 || !is_near_a_peak(planes, tile_x, tile_y)) return;
  const unsigned first = atomicAdd(&state->lit_count, count);
  if (first + count <= capacity) list_lit_pixels(planes, rule, state->exposure, tile_x, tile_y, out + first);
}

}  // namespace voxwatch::cuda
