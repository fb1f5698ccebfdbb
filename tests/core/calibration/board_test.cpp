// Renders a board through a known lens, and finds the lens again with `voxwatch calibrate`.
#include <gmock/gmock.h>

#include <format>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/aruco_board.hpp>
#include <opencv2/objdetect/aruco_dictionary.hpp>

#include "core/geometry/rotation.h"
#include "core/simulation/dice.h"
#include "core/site/site_file.h"
#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

constexpr int kSquarePx = 48;
const Intrinsics kLens{{640, 480}, {520, 520}, {327, 233}, {-0.2, 0.07, 0, 0, 0}};

class Boards : public ::testing::Test {
 protected:
  // Drawn at twice the size, through a map that is worked out at a quarter of it, and then averaged.
  void film(const cv::Mat& board, const Intrinsics& lens) const {
    const Camera camera(lens, {});
    std::vector<Vec3> rays;
    for (int y = 0; y < 120; ++y) {
      for (int x = 0; x < 160; ++x) rays.push_back(*camera.ray({4 * x + 1.5, 4 * y + 1.5}));
    }
    Dice dice(1, Purpose::kAim);
    for (int view = 0; view < 14; ++view) {
      const Mat3 axes =
          rotation_about({dice.uniform(-0.55, 0.55), dice.uniform(-0.55, 0.55), dice.uniform(-0.3, 0.3)});
      const Vec3 middle = axes * (Vec3{0.26 * (view % 3 - 1), 0.2 * (view / 3 % 3 - 1), 1} * 850);
      cv::Mat_<cv::Vec2f> map(120, 160);
      auto ray = rays.begin();
      for (cv::Vec2f& entry : map) {
        const Vec3 way = axes * *ray++, at = way * (middle.z / way.z) - middle;
        entry = cv::Vec2f(at.x + board.cols / 2.0, at.y + board.rows / 2.0);
      }
      cv::Mat fine_map, picture;
      cv::resize(map, fine_map, {1280, 960});
      cv::remap(board, picture, fine_map, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, 255);
      cv::resize(picture, picture, {640, 480}, 0, 0, cv::INTER_AREA);
      scratch_.write(std::format("board/{}.pgm", view),
                     "P5 640 480 255\n" + std::string(picture.ptr<char>(), picture.total()));
    }
  }

  static cv::Mat checkers() {
    cv::Mat_<unsigned char> board(6 * kSquarePx, 9 * kSquarePx);
    board.forEach([](unsigned char& value, const int* at) {
      value = (at[0] / kSquarePx + at[1] / kSquarePx) % 2 * 255;
    });
    return board;
  }

  Outcome calibrate(const std::string& kind, const std::string& size, const std::string& keys = "") const {
    const auto site = scratch_.write("site.yaml", "cameras:\n  - name: other\n  - name: phone\n" + keys);
    return run_voxwatch({"calibrate", site, "--out", scratch_ / "lenses.yaml", kind, size, "--board-footage",
                         "phone=" + (scratch_ / "board").string()});
  }

  void expect_lens(const Outcome& outcome, const Intrinsics& truth) const {
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const Site site = read_site(scratch_ / "lenses.yaml");
    EXPECT_FALSE(site.cameras[0].focal_px);
    const SiteCamera& found = site.cameras[1];
    EXPECT_EQ(found.lens_extras.model, truth.extras.model);
    EXPECT_NEAR(found.focal_px->x, truth.focal_px.x, 4);
    EXPECT_LT(norm(*found.centre_px - truth.centre_px), 3);
    EXPECT_NEAR(found.distortion[0], truth.distortion[0], 0.03);
  }

  ScratchFolder scratch_;
};

TEST_F(Boards, ACheckerboardGivesTheLensAndAWrongCountGivesNone) {
  film(checkers(), kLens);
  const Outcome wrong = calibrate("--checkerboard", "9x6");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, ::testing::HasSubstr("check its count"));
  expect_lens(calibrate("--checkerboard", "8x5"), kLens);
}

TEST_F(Boards, AFisheyeStaysAFisheye) {
  const Intrinsics lens{{640, 480}, {480, 480}, {315, 244}, {0.04, 0, 0, 0, 0}, {LensModel::kFisheye}};
  film(checkers(), lens);
  expect_lens(calibrate("--checkerboard", "8x5", "    lens: fisheye\n"), lens);
}

TEST_F(Boards, ACharucoBoardGivesTheLensWhateverItsDictionaryAndLayout) {
  cv::aruco::CharucoBoard pattern({7, 6}, 1, 0.75F,
                                  cv::aruco::getPredefinedDictionary(cv::aruco::DICT_5X5_100));
  pattern.setLegacyPattern(true);
  cv::Mat board;
  pattern.generateImage({7 * 66, 6 * 66}, board);
  film(board, kLens);
  expect_lens(calibrate("--charuco", "6x7"), kLens);
}

}  // namespace
}  // namespace voxwatch::testing
