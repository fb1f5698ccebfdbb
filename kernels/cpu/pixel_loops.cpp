#include "kernels/cpu/pixel_loops.h"

#include <array>
#include <cstring>

// Newer kinds of AVX-512 add nothing that these loops use.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pixel_loops.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxwatch::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Eight-bit pictures fit 16-bit lanes, so twice as many go in a vector.
template <class Sample>
using Lane = std::conditional_t<sizeof(Sample) == 1, std::int16_t, std::int32_t>;

constexpr int kStripTiles = 32;
constexpr int kStripColumns = kStripTiles * kTileSide;

// Part of a row of tiles, spread out by column so that a vector of any width can work on it.
template <class Sample>
struct Strip {
  alignas(64) std::array<Lane<Sample>, kStripColumns> lit_q4, peak_q4, clip_q4;
  alignas(64) std::array<SquareSum<Sample>, kStripColumns / 2> squares;
  alignas(64) std::array<std::uint8_t, kStripColumns> lit_rows, peak_rows;
  std::array<float, kStripTiles> noise_q4;
  std::array<int, kTileSide> dither;
  int left, top;
};

// (a * b + 2^(kShift - 1)) >> kShift. In 16-bit lanes, a << kRoom must fit, and so must b << (15 - kShift -
// kRoom).
template <int kShift, int kRoom, class D>
HWY_INLINE hn::Vec<D> scaled_product(D d, hn::Vec<D> a, hn::Vec<D> b) {
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    return hn::MulFixedPoint15(hn::ShiftLeft<kRoom>(a), hn::ShiftLeft<15 - kShift - kRoom>(b));
  } else {
    return hn::ShiftRight<kShift>(hn::Add(hn::Mul(a, b), hn::Set(d, 1 << (kShift - 1))));
  }
}

template <class Wide, class V>
HWY_INLINE hn::Vec<Wide> squares_in_pairs(Wide wide, V v) {
  if constexpr (sizeof(hn::TFromV<V>) == 2) {
    return hn::WidenMulPairwiseAdd(wide, v, v);
  } else {
    return hn::Add(hn::MulEven(v, v), hn::MulOdd(v, v));
  }
}

// TileJudge::judge, for a vector of columns and the eight rows below them.
template <class Sample, class D>
HWY_INLINE void judge_columns(D d, const MotionPlanes<Sample>& planes, const MotionRule& rule,
                              const ExposureShift& exposure, Strip<Sample>& strip, int column) {
  const hn::Rebind<Sample, D> samples;
  const hn::Rebind<std::uint8_t, D> bytes;
  const hn::RepartitionToWide<D> wide;
  const auto all = [&](int value) HWY_ATTR { return hn::Set(d, static_cast<Lane<Sample>>(value)); };
  const int x = strip.left + column;
  const auto lit_q4 = hn::LoadU(d, &strip.lit_q4[column]);
  const auto peak_q4 = hn::LoadU(d, &strip.peak_q4[column]);
  const auto clip_q4 = hn::LoadU(d, &strip.clip_q4[column]);
  const auto column_dither = hn::Mul(hn::Iota(d, x & 127), all(kDitherStride));
  auto lit_rows = hn::Zero(d);
  auto peak_rows = hn::Zero(d);
  auto squares = hn::Zero(wide);

  HWY_UNROLL(8)
  for (int row = 0; row < kTileSide; ++row) {
    Sample* learnt = planes.background_row(strip.top + row) + x;
    const auto background = hn::PromoteTo(d, hn::LoadU(samples, learnt));
    auto value = hn::PromoteTo(d, hn::LoadU(samples, planes.frame.template row<Sample>(strip.top + row) + x));
    if constexpr (sizeof(Sample) == 2) value = hn::Min(value, all(rule.max_value));

    const auto background_q4 = hn::ShiftLeft<4>(background);
    const auto gained_q4 =
        scaled_product<6, 7>(d, hn::Sub(background, all(exposure.pivot)), all(exposure.gain_q10));
    const auto expected_q4 = hn::Clamp(hn::Add(hn::Add(background_q4, all(exposure.offset_q4)), gained_q4),
                                       hn::Zero(d), all(rule.max_q4()));
    const auto difference_q4 = hn::Sub(hn::ShiftLeft<4>(value), expected_q4);
    const auto size_q4 = hn::Abs(difference_q4);
    lit_rows = hn::Or(lit_rows, hn::IfThenElseZero(hn::Gt(size_q4, lit_q4), all(1 << row)));
    peak_rows = hn::Or(peak_rows, hn::IfThenElseZero(hn::Gt(size_q4, peak_q4), all(1 << row)));

    const auto clipped_q4 = hn::Clamp(difference_q4, hn::Neg(clip_q4), clip_q4);
    squares = hn::Add(squares, squares_in_pairs(wide, clipped_q4));
    const auto step_q7 =
        scaled_product<7, 3>(d, hn::Sub(hn::Add(expected_q4, clipped_q4), background_q4), all(rule.rate_q10));
    const auto dither = hn::And(hn::Add(column_dither, all(strip.dither[row])), all(127));
    hn::StoreU(hn::DemoteTo(samples, hn::Add(background, hn::ShiftRight<7>(hn::Add(step_q7, dither)))),
               samples, learnt);
  }
  hn::StoreU(squares, wide, &strip.squares[column / 2]);
  hn::StoreU(hn::DemoteTo(bytes, lit_rows), bytes, &strip.lit_rows[column]);
  hn::StoreU(hn::DemoteTo(bytes, peak_rows), bytes, &strip.peak_rows[column]);
}

// The arguments are copies, so that the compiler knows that no store to the background changes them.
template <class Sample>
void judge_strip(const MotionPlanes<Sample> planes, const MotionRule rule, const ExposureShift exposure,
                 Strip<Sample>& strip, int tiles) {
  const int first_tile = planes.tile_index(strip.left / kTileSide, strip.top / kTileSide);
  for (int i = 0; i < tiles; ++i) {
    strip.noise_q4[i] = tile_noise_q4(rule, exposure, planes.variance_q8[first_tile + i]);
    const TileLimits limits = tile_limits(rule, strip.noise_q4[i]);
    std::fill_n(&strip.lit_q4[i * kTileSide], kTileSide, static_cast<Lane<Sample>>(limits.lit_q4));
    std::fill_n(&strip.peak_q4[i * kTileSide], kTileSide, static_cast<Lane<Sample>>(limits.peak_q4));
    std::fill_n(&strip.clip_q4[i * kTileSide], kTileSide, static_cast<Lane<Sample>>(limits.clip_q4));
  }

  const hn::CappedTag<Lane<Sample>, 64> widest;
  const hn::CappedTag<Lane<Sample>, kTileSide> one_tile;
  int column = 0;
  for (const int lanes = hn::Lanes(widest); column + lanes <= tiles * kTileSide; column += lanes) {
    judge_columns(widest, planes, rule, exposure, strip, column);
  }
  for (const int lanes = hn::Lanes(one_tile); column < tiles * kTileSide; column += lanes) {
    judge_columns(one_tile, planes, rule, exposure, strip, column);
  }

  for (int i = 0; i < tiles; ++i) {
    TileBits lit = 0;
    TileBits peaks = 0;
    std::memcpy(&lit, &strip.lit_rows[i * kTileSide], sizeof lit);
    std::memcpy(&peaks, &strip.peak_rows[i * kTileSide], sizeof peaks);
    const SquareSum<Sample>* pairs = &strip.squares[i * kTileSide / 2];
    const auto squares = static_cast<float>(pairs[0] + pairs[1] + pairs[2] + pairs[3]);
    planes.finish_tile(rule, first_tile + i, strip.noise_q4[i], lit, peaks,
                       squares / (kTileSide * kTileSide));
  }
}

template <class Sample>
bool judge_row(const MotionPlanes<Sample>& planes, const MotionRule& rule, const ExposureShift& exposure,
               int tile_y) {
  const int whole_tiles = planes.whole(0, tile_y) ? planes.frame.format.size.width / kTileSide : 0;
  Strip<Sample> strip;
  strip.top = tile_y * kTileSide;
  for (int row = 0; row < kTileSide; ++row) strip.dither[row] = row_dither(rule.frame, strip.top + row);
  for (int tile_x = 0; tile_x < whole_tiles; tile_x += kStripTiles) {
    strip.left = tile_x * kTileSide;
    judge_strip(planes, rule, exposure, strip, std::min(kStripTiles, whole_tiles - tile_x));
  }
  for (int tile_x = whole_tiles; tile_x < planes.tiles.width; ++tile_x) {
    judge_cut_tile(planes, rule, exposure, tile_x, tile_y);
  }
  const std::uint8_t* has_peak = planes.has_peak + planes.tile_index(0, tile_y);
  std::uint8_t any = 0;
  for (int tile_x = 0; tile_x < planes.tiles.width; ++tile_x) any |= has_peak[tile_x];
  return any != 0;
}

bool judge_row_8(const MotionPlanes<std::uint8_t>& planes, const MotionRule& rule,
                 const ExposureShift& exposure, int tile_y) {
  return judge_row(planes, rule, exposure, tile_y);
}

bool judge_row_16(const MotionPlanes<std::uint16_t>& planes, const MotionRule& rule,
                  const ExposureShift& exposure, int tile_y) {
  return judge_row(planes, rule, exposure, tile_y);
}

template <class Sample>
void sum_sample_rows(PictureView picture, int top, int rows, int left, int columns, std::uint32_t* sums) {
  const hn::ScalableTag<std::uint32_t> d;
  const hn::Rebind<Sample, decltype(d)> samples;
  int column = 0;
  for (const int lanes = hn::Lanes(d); column + lanes <= columns; column += lanes) {
    auto sum = hn::Zero(d);
    for (int y = top; y < top + rows; ++y) {
      sum = hn::Add(sum, hn::PromoteTo(d, hn::LoadU(samples, picture.row<Sample>(y) + left + column)));
    }
    hn::StoreU(sum, d, sums + column);
  }
  for (; column < columns; ++column) {
    sums[column] = 0;
    for (int y = top; y < top + rows; ++y) sums[column] += picture.row<Sample>(y)[left + column];
  }
}

void sum_any_rows(PictureView picture, int top, int rows, int left, int columns, std::uint32_t* sums) {
  const auto sum = picture.format.bits > 8 ? sum_sample_rows<std::uint16_t> : sum_sample_rows<std::uint8_t>;
  sum(picture, top, rows, left, columns, sums);
}

template <class Sample, int kFactor>
int bin_sample_row(PictureView picture, int y, Sample* out) {
  const hn::ScalableTag<Sample> d;
  const int lanes = hn::Lanes(d);
  const int columns = picture.format.size.width;
  int x = 0;
  for (; x + lanes <= columns; x += lanes) {
    auto pairs = hn::SumsOf2(hn::LoadU(d, picture.row<Sample>(y * kFactor) + x));
    for (int row = 1; row < kFactor; ++row)
      pairs = hn::Add(pairs, hn::SumsOf2(hn::LoadU(d, picture.row<Sample>(y * kFactor + row) + x)));
    const auto store_means = [&](auto sums) HWY_ATTR {
      const hn::DFromV<decltype(sums)> wide;
      const hn::Rebind<Sample, decltype(wide)> narrow;
      constexpr int kShift = kFactor == 2 ? 2 : 4;
      const auto means = hn::ShiftRight<kShift>(hn::Add(sums, hn::Set(wide, kFactor * kFactor / 2)));
      hn::StoreU(hn::TruncateTo(narrow, means), narrow, out + x / kFactor);
    };
    if constexpr (kFactor == 2) {
      store_means(pairs);
    } else {
      store_means(hn::SumsOf2(pairs));
    }
  }
  return x / kFactor;
}

int bin_any_row(PictureView picture, int factor, int y, void* out) {
  const auto bin = [&]<class Sample>(Sample* samples) HWY_ATTR {
    if (factor == 2) return bin_sample_row<Sample, 2>(picture, y, samples);
    return factor == 4 ? bin_sample_row<Sample, 4>(picture, y, samples) : 0;
  };
  return picture.format.bits > 8 ? bin(static_cast<std::uint16_t*>(out))
                                 : bin(static_cast<std::uint8_t*>(out));
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace voxwatch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxwatch::cpu {

HWY_EXPORT(judge_row_8);
HWY_EXPORT(judge_row_16);
HWY_EXPORT(sum_any_rows);
HWY_EXPORT(bin_any_row);
HWY_EXPORT(target_name);

std::string instruction_set() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

bool judge_tile_row(const MotionPlanes<std::uint8_t>& planes, const MotionRule& rule,
                    const ExposureShift& exposure, int tile_y) {
  return HWY_DYNAMIC_DISPATCH(judge_row_8)(planes, rule, exposure, tile_y);
}

bool judge_tile_row(const MotionPlanes<std::uint16_t>& planes, const MotionRule& rule,
                    const ExposureShift& exposure, int tile_y) {
  return HWY_DYNAMIC_DISPATCH(judge_row_16)(planes, rule, exposure, tile_y);
}

int bin_row_quickly(PictureView picture, int factor, int y, void* out) {
  return HWY_DYNAMIC_DISPATCH(bin_any_row)(picture, factor, y, out);
}

void sum_rows(PictureView picture, int top, int rows, int left, int columns, std::uint32_t* sums) {
  HWY_DYNAMIC_DISPATCH(sum_any_rows)(picture, top, rows, left, columns, sums);
}

}  // namespace voxwatch::cpu
#endif
