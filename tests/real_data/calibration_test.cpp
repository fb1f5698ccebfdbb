// Calibrates real footage with no poses and no clocks, and scores the tracks that follow. The truth serves as
// the reference log, which only moves, turns, scales and retimes the finished solve as a whole.
#include <gtest/gtest.h>

#include "core/scoring/path_table.h"
#include "core/scoring/score.h"
#include "core/site/site_file.h"
#include "tests/support/program.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

struct Unposed {
  std::string name, folder, site;
  bool with_lenses;
  double most_error_m;
};

void PrintTo(const Unposed& unposed, std::ostream* out) {
  *out << unposed.name;
}

class SelfCalibrated : public ::testing::TestWithParam<Unposed> {};

TEST_P(SelfCalibrated, IsTrackedAccuratelyByAllItsCameras) {
  SKIP_WITHOUT_TEST_DATA();
  const std::filesystem::path folder = test_data() / GetParam().folder;
  const ScratchFolder scratch;
  Site bare;
  for (const SiteCamera& camera : read_site(folder / GetParam().site).cameras) {
    SiteCamera& kept = bare.cameras.emplace_back(camera.name);
    kept.source = camera.source;
    if (GetParam().with_lenses)
      kept.set_intrinsics({*camera.size, *camera.focal_px, *camera.centre_px, camera.distortion});
  }
  write_site(bare, scratch / "bare.yaml");

  const Outcome solve = run_voxwatch({"calibrate", scratch / "bare.yaml", "--out", scratch / "solved.yaml",
                                      "--reference", folder / "truth.csv"});
  ASSERT_EQ(solve.status, 0) << solve.out << solve.err;
  EXPECT_EQ(read_site(scratch / "solved.yaml").cameras.size(), bare.cameras.size()) << solve.out;
  const Outcome track =
      run_voxwatch({"track", scratch / "solved.yaml", "--smooth", "--out", scratch / "tracks.csv"});
  ASSERT_EQ(track.status, 0) << track.err;
  const Score score =
      score_tracks(read_paths(scratch / "tracks.csv"), read_paths(folder / "truth.csv"), {.gate_m = 3});
  EXPECT_GE(score.recall, 0.95);
  EXPECT_LE(score.mean_error_m.value_or(3), GetParam().most_error_m);
}

INSTANTIATE_TEST_SUITE_P(Each, SelfCalibrated,
                         ::testing::Values(Unposed{"flight1", "flight1", "unposed.yaml", true, 0.042},
                                           Unposed{"flight3", "flight3", "unposed.yaml", true, 0.15},
                                           Unposed{"flock", "flock", "site.yaml", true, 0.05},
                                           Unposed{"flock_without_lenses", "flock", "site.yaml", false, 0.3}),
                         [](const auto& one) { return one.param.name; });

}  // namespace
}  // namespace voxwatch::testing
