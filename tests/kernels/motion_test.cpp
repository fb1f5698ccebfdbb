#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>
#include <thread>
#include <tuple>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/pixel_loops.h"
#include "tests/kernels/reference_motion.h"
#include "tests/kernels/variants.h"

namespace voxwatch {

static void PrintTo(const LitPixel& pixel, std::ostream* out) {
  *out << '(' << pixel.x << ", " << pixel.y << (pixel.peak ? ") peak " : ") ") << pixel.contrast_q4 << " in "
       << pixel.noise_q4 << ", edges " << int{pixel.frame_edge} << " and " << int{pixel.background_edge}
       << ", texture " << int{pixel.texture};
}

namespace {

constexpr int kFrames = 6;

MotionSetup setup_of(int width, int height, int bits, int binning = 1, int preview_binning = 0) {
  return {{{width, height}, bits}, binning, preview_binning, width * height};
}

MotionRule rule_of(int frame, int bits) {
  return {.frame = static_cast<std::uint32_t>(frame),
          .max_value = (1 << bits) - 1,
          .rate_q10 = 1024 / std::max(frame + 1, 2),
          .variance_rate = 1 / static_cast<float>(std::max(frame, 1)),
          .square_weight = 0.9F,
          .variance_weight = 1.1F,
          .threshold_sigma = 2,
          .peak_sigma = 5,
          .clip_sigma = frame == 1 ? 1e9F : 3,
          .min_noise_q4 = 8,
          .peak_margin_q4 = 8,
          .report = frame >= 2};
}

// A textured, noisy scene that a bright and a dark square cross.
struct Film {
  MotionSetup setup;
  int padding_bytes = 0;
  std::function<double(int frame, double level)> exposure = [](int, double level) { return level; };
  std::function<void(MotionRule&)> adjust = [](MotionRule&) {};
  MotionOrders orders;

  Grid<int> frame(int index) const {
    const auto [width, height] = setup.format.size;
    const int most = (1 << setup.format.bits) - 1;
    std::mt19937 random(index * 7919 + width);
    Grid<int> picture(setup.format.size);
    const auto in_square = [&](int x, int y, int left, int top) {
      return x >= left && x < left + 3 * setup.binning && y >= top && y < top + 3 * setup.binning;
    };
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        double level =
            0.5 + 0.3 * std::sin(x * 0.05 + y * 0.08) + (static_cast<int>(random() % 2001) - 1000) * 2e-5;
        if (in_square(x, y, (width - 2) * index / (kFrames - 1), height - 2 * setup.binning)) level += 0.3;
        if (in_square(x, y, width / 2, height * index / kFrames)) level -= 0.3;
        picture.at(x, y) = std::clamp(static_cast<int>(exposure(index, level) * most), 0, most);
      }
    }
    return picture;
  }
};

struct Outcome {
  std::optional<std::vector<LitPixel>> lit;
  std::vector<int> preview;
  std::vector<Probe> probes;
};

Outcome run(MotionKernel& kernel, const MotionSetup& setup, const Grid<int>& picture, const MotionRule& rule,
            int padding_bytes = 0, const MotionOrders& orders = {}) {
  const PictureFormat format = setup.format;
  const std::size_t stride = format.row_bytes() + padding_bytes;
  // The last row has no padding, as in a crop.
  std::vector<std::byte> bytes(stride * format.size.height - padding_bytes, std::byte{0xEE});
  for (int y = 0; y < format.size.height; ++y) {
    for (int x = 0; x < format.size.width; ++x) {
      std::memcpy(&bytes[y * stride + x * format.bytes_per_pixel()], &picture.at(x, y),
                  format.bytes_per_pixel());
    }
  }
  MotionFindings found;
  std::vector<LitPixel>& lit = found.lit;
  lit.resize(1);  // stale, and must go
  std::vector<std::uint16_t> preview(setup.preview_pixels());
  const bool fitted = kernel.run({format, bytes.data(), stride}, rule, orders, found,
                                 preview.empty() ? nullptr : preview.data());
  EXPECT_TRUE(fitted || lit.empty());
  std::ranges::sort(lit, {}, [](const LitPixel& pixel) { return std::pair(pixel.y, pixel.x); });
  return {fitted ? std::optional(lit) : std::nullopt,
          {preview.begin(), preview.end()},
          {found.probes.begin(), found.probes.end()}};
}

// Returns how many pixels were lit, so that a test can tell that it compared something.
std::size_t compare_with_reference(MotionKernel& kernel, const Film& film) {
  ReferenceMotion reference(film.setup);
  std::size_t lit = 0;
  for (int index = 0; index < kFrames; ++index) {
    SCOPED_TRACE(::testing::Message()
                 << film.setup.format.size.width << " x " << film.setup.format.size.height << " x "
                 << film.setup.format.bits << " bits, frame " << index);
    const Grid<int> picture = film.frame(index);
    MotionRule rule = rule_of(index, film.setup.format.bits);
    film.adjust(rule);
    const Outcome outcome = run(kernel, film.setup, picture, rule, film.padding_bytes, film.orders);
    EXPECT_EQ(outcome.lit, reference.run(picture, rule, film.orders));
    EXPECT_TRUE(outcome.probes == reference_probes(picture));
    if (film.setup.preview_binning > 0) {
      EXPECT_EQ(outcome.preview, reference_binning(picture, film.setup.preview_binning).values);
    }
    lit += outcome.lit ? outcome.lit->size() : 0;
  }
  return lit;
}

// Nearly every pixel is then reported, and its contrast lays the whole background open.
void light_everything(MotionRule& rule) {
  rule.threshold_sigma = 0.1F;
  rule.peak_sigma = 1;
}

class Motion : public KernelTest {
 protected:
  static std::unique_ptr<MotionKernel> kernel_for(const MotionSetup& setup) {
    return std::move(motion_kernels({&setup, 1}).front());
  }

  static void expect_as_reference(const Film& film) {
    EXPECT_GT(compare_with_reference(*kernel_for(film.setup), film), 0U);
  }

  // Learns nothing after the background, and takes the noise to be two grey levels.
  static std::optional<std::vector<LitPixel>> judge(const MotionSetup& setup, const Grid<int>& background,
                                                    const Grid<int>& picture) {
    const auto kernel = kernel_for(setup);
    MotionRule rule{
        .max_value = (1 << setup.format.bits) - 1, .threshold_sigma = 3, .peak_sigma = 7, .min_noise_q4 = 32};
    run(*kernel, setup, background, rule);
    rule.frame = 1;
    return run(*kernel, setup, picture, rule).lit;
  }
};

TEST_P(Motion, BinningByTwoAndFourIsExactAcrossWholeVectorsAndWhatIsLeft) {
  for (const int bits : {8, 16}) {
    for (const int binning : {2, 4})
      expect_as_reference({.setup = setup_of(203, 37, bits, binning, binning), .adjust = light_everything});
  }
}

TEST_P(Motion, AModelCarriedToAnotherKernelAndRankAtEveryFrameGivesTheSameBits) {
  for (const int bits : {8, 16}) {
    const Film film{setup_of(75, 29, bits)};
    ReferenceMotion reference(film.setup);
    MotionModel model;
    for (int index = 0; index < kFrames; ++index) {
      const auto kernel = index % 2 == 0 ? cpu::make_motion_kernel(film.setup) : kernel_for(film.setup);
      kernel->set_precedence({index, true});
      if (index > 0) kernel->load_model(model);
      MotionRule rule = rule_of(index, bits);
      light_everything(rule);
      EXPECT_EQ(run(*kernel, film.setup, film.frame(index), rule).lit,
                reference.run(film.frame(index), rule, {}));
      model = kernel->save_model();
    }
  }
}

TEST_P(Motion, LightsWhatIsPastTheThresholdInOrBesideATileWithAPeak) {
  const Grid<int> flat({64, 40}, 100);
  Grid<int> picture = flat;
  picture.at(20, 12) = 85;   // past 7 sigma
  picture.at(21, 12) = 114;  // at 7 sigma
  picture.at(22, 12) = 106;  // at 3 sigma
  picture.at(31, 23) = 107;  // in the next tile
  picture.at(32, 23) = 110;  // two tiles away
  std::vector<std::tuple<int, int, bool, int>> found;
  const std::vector<LitPixel> lit = judge(setup_of(64, 40, 8), flat, picture).value();
  found.reserve(lit.size());
  for (const LitPixel& pixel : lit) found.emplace_back(pixel.x, pixel.y, pixel.peak, pixel.contrast_q4 / 16);
  EXPECT_EQ(found, decltype(found)({{20, 12, true, -15}, {21, 12, false, 14}, {31, 23, false, 7}}));
}

TEST_P(Motion, SeesOnlyTheObjectThroughAChangeOfGainAndOffset) {
  Grid<int> background({64, 40});
  for (int i = 0; i < 64 * 40; ++i) background.values[i] = 40 + i % 64 / 2 * 5;
  Grid<int> picture = background;
  for (int& value : picture.values) value = value * 6 / 5 + 9;
  picture.at(9, 30) += 40;
  const auto lit = judge(setup_of(64, 40, 8), background, picture).value();
  ASSERT_EQ(lit.size(), 1U);
  EXPECT_EQ(std::pair(int{lit[0].x}, int{lit[0].y}), std::pair(9, 30));
  EXPECT_NEAR(lit[0].contrast_q4 / 16.0, 40, 0.5);
}

TEST_P(Motion, DiscountsAChangeOfGainWhereAFewDarkTreesStandUnderAFlatSky) {
  Grid<int> background({64, 40}, 150);
  for (int i = 64 * 36; i < 64 * 40; ++i) background.values[i] = 20 + i % 7 * 5;
  Grid<int> picture = background;
  for (int& value : picture.values) value = value * 8 / 5;
  EXPECT_EQ(judge(setup_of(64, 40, 8), background, picture).value().size(), 0U);
}

TEST_P(Motion, MatchesTheReferenceThroughRepairs) {
  // Two touch and share tiles; the others lie in corners, along an edge, and on one pixel.
  const std::vector<Repair> repairs{{{40, 3, 50, 20}},  {{51, 10, 58, 14}},       {{0, 0, 6, 5}, true},
                                    {{80, 33, 89, 41}}, {{10, 36, 70, 41}, true}, {{20, 20, 20, 20}}};
  for (const int bits : {8, 16}) {
    const Film film{
        .setup = setup_of(90, 42, bits), .adjust = light_everything, .orders = {.repairs = repairs}};
    expect_as_reference(film);
  }
  const Repair whole{{0, 0, 6, 4}};
  expect_as_reference(
      {.setup = setup_of(7, 5, 8), .adjust = light_everything, .orders = {.repairs = {&whole, 1}}});
}

TEST_P(Motion, MatchesTheReferenceWithAsManyOrdersAsItTakes) {
  std::vector<Repair> repairs(kMaxRepairs);
  for (int i = 0; i < kMaxRepairs; ++i)
    repairs[i] = {{i % 64 * 2, i / 64, i % 64 * 2 + 1, i / 64}, i % 3 == 0};
  std::vector<CloseLook> looks(kMaxCloseLooks);
  for (int i = 0; i < kMaxCloseLooks; ++i) looks[i] = {{i % 128, i / 256, i % 128, i / 256}, 1.0F + i % 3};
  expect_as_reference({.setup = setup_of(128, 64, 8), .orders = {repairs, looks}});
}

TEST_P(Motion, MatchesTheReferenceUnderCloseLooks) {
  // They overlap, and ask for more and for less than a lit pixel.
  const std::vector<CloseLook> looks{{{3, 2, 30, 17}, 1.2F}, {{20, 9, 74, 42}, 2.1F}, {{60, 0, 66, 5}, 0.5F}};
  for (const int bits : {8, 16}) {
    Film film{setup_of(75, 43, bits)};
    film.setup.masked.assign(film.setup.tile_count(), 0x0101010101010101);
    const std::size_t unaided = compare_with_reference(*kernel_for(film.setup), film);
    film.orders.looks = looks;
    EXPECT_GT(compare_with_reference(*kernel_for(film.setup), film), unaided + 100);
  }
}

TEST_P(Motion, FillsItsBudgetButGivesNothingPastIt) {
  const Grid<int> flat({64, 40}, 100);
  Grid<int> picture = flat;
  for (int i = 0; i < 30; ++i) picture.at(2 * i, i) = 200;
  MotionSetup setup = setup_of(64, 40, 8);
  setup.max_lit_pixels = 30;
  EXPECT_EQ(judge(setup, flat, picture).value().size(), 30U);
  setup.max_lit_pixels = 29;
  EXPECT_EQ(judge(setup, flat, picture), std::nullopt);
}

TEST_P(Motion, MatchesTheReferenceAtEachDepth) {
  for (const int bits : {8, 10, 16}) expect_as_reference({setup_of(96, 48, bits)});
}

TEST_P(Motion, MatchesTheReferenceInEveryPixelOfTheBackground) {
  // Wider than one strip of the CPU's, and with tiles left over from the widest vectors.
  for (const int bits : {8, 16})
    expect_as_reference({.setup = setup_of(301, 27, bits), .adjust = light_everything});
}

TEST_P(Motion, MatchesTheReferenceOnPicturesSmallerThanATile) {
  expect_as_reference({.setup = setup_of(7, 5, 8), .adjust = light_everything});
  expect_as_reference({.setup = setup_of(1, 19, 10), .adjust = light_everything});
}

TEST_P(Motion, MatchesTheReferenceOnPaddedRows) {
  expect_as_reference({.setup = setup_of(64, 24, 8), .padding_bytes = 13});
  expect_as_reference({.setup = setup_of(45, 31, 16), .padding_bytes = 6});
}

TEST_P(Motion, MatchesTheReferenceWhenBinnedAndPreviewed) {
  expect_as_reference({.setup = setup_of(530, 37, 8, 2, 5), .padding_bytes = 3, .adjust = light_everything});
  expect_as_reference({.setup = setup_of(101, 59, 16, 3, 1), .adjust = light_everything});
}

TEST_P(Motion, PreviewsAWhitePictureAsWhiteAtTheWidestBinning) {
  const MotionSetup setup = setup_of(2 * kMaxBinning + 1, kMaxBinning, 16, 1, kMaxBinning);
  EXPECT_EQ(run(*kernel_for(setup), setup, Grid<int>(setup.format.size, 65535), rule_of(0, 16)).preview,
            std::vector({65535, 65535}));
}

TEST_P(Motion, MatchesTheReferenceUnderMasks) {
  Film film{setup_of(75, 43, 8)};
  std::mt19937_64 random(5);
  for (std::size_t tile = 0; tile < film.setup.tile_count(); ++tile) {
    film.setup.masked.push_back(tile % 3 == 0 ? ~TileBits{0} : random());
  }
  expect_as_reference(film);
}

TEST_P(Motion, TakesMasksAndDropsThemBetweenFrames) {
  Film film{setup_of(75, 43, 8)};
  const auto kernel = kernel_for(film.setup);
  film.setup.masked.assign(film.setup.tile_count(), 0x0F0F0F0F0F0F0F0F);
  kernel->set_masked(film.setup.masked);
  const std::size_t half_masked = compare_with_reference(*kernel, film);
  film.setup.masked.clear();
  kernel->set_masked({});
  EXPECT_GT(compare_with_reference(*kernel, film), half_masked);
}

TEST_P(Motion, MatchesTheReferenceThroughStepsOfExposureThatSaturate) {
  const auto steps = [](int frame, double level) {
    return frame == 3 ? level * 1.3 + 0.02 : frame == 4 ? level * 0.7 - 0.2 : level;
  };
  for (const int bits : {8, 16}) {
    expect_as_reference({.setup = setup_of(90, 42, bits), .exposure = steps, .adjust = light_everything});
  }
}

TEST_P(Motion, MatchesTheReferenceWhereBlackAndWhiteChangePlacesAtTheFastestRate) {
  const auto flash = [](int frame, double level) { return (level > 0.5) == (frame % 2 == 0) ? 1.0 : 0.0; };
  const auto unclipped = [](MotionRule& rule) {
    light_everything(rule);
    rule.rate_q10 = 512;
    rule.clip_sigma = 1e9F;
  };
  for (const int bits : {8, 16}) {
    expect_as_reference({.setup = setup_of(90, 42, bits), .exposure = flash, .adjust = unclipped});
  }
}

TEST_P(Motion, MatchesTheReferenceWithOneNoiseForTheWholeFrame) {
  expect_as_reference(
      {.setup = setup_of(90, 42, 10), .adjust = [](MotionRule& rule) { rule.tile_noise = false; }});
}

TEST_P(Motion, KeepsLearningThroughAnOverflow) {
  Film film{.setup = setup_of(90, 42, 8), .adjust = [](MotionRule& rule) {
              if (rule.frame == 3) light_everything(rule);
            }};
  film.setup.max_lit_pixels = 1000;
  expect_as_reference(film);
}

TEST_P(Motion, StartsAfreshAtFrameZero) {
  const Film film{setup_of(50, 30, 8)};
  const auto kernel = kernel_for(film.setup);
  EXPECT_EQ(compare_with_reference(*kernel, film), compare_with_reference(*kernel, film));
}

TEST_P(Motion, KeepsCamerasOfDifferentFormatsApartWhenTheyRunAtOnce) {
  const std::vector<MotionSetup> setups{setup_of(64, 48, 8), setup_of(203, 21, 16, 1, 4),
                                        setup_of(99, 77, 10, 2), setup_of(17, 130, 8, 1, 2),
                                        setup_of(120, 90, 12, 3, 7)};
  const auto kernels = motion_kernels(setups);
  std::vector<std::jthread> threads(setups.size());
  for (std::size_t i = 0; i < setups.size(); ++i) {
    threads[i] = std::jthread([&, i] {
      EXPECT_GT(compare_with_reference(*kernels[i], {.setup = setups[i], .adjust = light_everything}), 0U);
    });
  }
}

TEST_P(Motion, MatchesTheReferenceOnAPictureThatThreadsShare) {
  expect_as_reference({setup_of(1030, 300, 8, 1, 3)});
}

INSTANTIATE_TEST_SUITE_P(Cpu, Motion, ::testing::ValuesIn(cpu_variants()),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Cuda, Motion, ::testing::ValuesIn(cuda_variants()),
                         ::testing::PrintToStringParamName());

TEST(InstructionSets, TheBestIsChosenAndIsAmongThoseTested) {
  const std::string chosen = cpu::instruction_set();
  ASSERT_FALSE(cpu_variants().empty());
  EXPECT_EQ(chosen, cpu_variants().front().name);
}

}  // namespace
}  // namespace voxwatch
