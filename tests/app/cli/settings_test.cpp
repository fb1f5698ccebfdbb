#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <sstream>

#include "tests/support/messages.h"
#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

TEST(SettingsCommand, LayersWinInTheirOwnOrderWhateverThatOfTheFlags) {
  const ScratchFolder folder;
  const Outcome outcome = run_voxwatch(
      {"settings", "--set", "gpu.device_id=3", "--config",
       folder.write("mine.yaml", "gpu.device_id: 2\nsystem.target_fps: 22"),
       folder.write("site.yaml", "cameras: []\ngpu.device_id: 1\nsystem.target_fps: 11\nmotion.binning: 7"),
       "--preset", "close"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, {"device_id: 3\n", "target_fps: 22\n", "binning: 7\n", "model: body\n"}));
}

TEST(SettingsCommand, PrintsWhatConfigReadsBack) {
  const ScratchFolder folder;
  const std::string close = run_voxwatch({"settings", "--preset", "close"}).out;
  EXPECT_NE(close, run_voxwatch({"settings"}).out);
  EXPECT_EQ(close, run_voxwatch({"settings", "--config", folder.write("mine.yaml", close)}).out);
}

TEST(SettingsCommand, WrongInputExitsWithTwoAndNamesItsPlace) {
  const ScratchFolder folder;
  const std::vector<std::array<std::string, 3>> cases{
      {"--config", folder / "gone.yaml", "gone.yaml: cannot be read"},
      {"--config", folder.write("mine.yaml", "gpu:\n  colour: red"),
       "mine.yaml:2:3: unknown key 'gpu.colour'"},
      {"--set", "gpu.device_id=-1", "--set: gpu.device_id: expected"},
      {"--preset", "far", "--preset: there is no preset 'far'"},
      {"--backend", "metal", "--backend: metal"}};
  for (const auto& [flag, value, message] : cases) {
    const Outcome outcome = run_voxwatch({"settings", flag, value});
    EXPECT_EQ(outcome.status, 2) << flag;
    EXPECT_EQ(outcome.out, "") << flag;
    EXPECT_TRUE(mentions(outcome.err, {message}));
  }
}

TEST(SettingsCommand, TheManualEndsWithThePresentReference) {
  std::ostringstream page;
  page << std::ifstream(VOXWATCH_SOURCE_FOLDER "/docs/settings.md").rdbuf();
  const std::size_t table = page.str().find("| Key | Default |");
  ASSERT_NE(table, std::string::npos);
  EXPECT_EQ(page.str().substr(table), run_voxwatch({"settings", "--reference"}).out)
      << "docs/settings.md is stale. Renew it with:\n"
         "sed -i '/^| Key |/,$d' docs/settings.md && build/bin/voxwatch settings --reference >> "
         "docs/settings.md";
}

}  // namespace
}  // namespace voxwatch::testing
