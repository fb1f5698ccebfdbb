#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "core/recording/recording.h"
#include "core/settings/assignments.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_text.h"
#include "tests/app/cli/footage.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

const fs::path kSource = VOXWATCH_SOURCE_FOLDER;

// The unit's own command, with its folders moved into a scratch one.
std::vector<std::string> units_arguments(const ScratchFolder& folder) {
  std::ifstream unit(kSource / "packaging/voxwatch.service");
  std::string line;
  while (std::getline(unit, line) && !line.starts_with("ExecStart=")) {
  }
  std::istringstream words(line.substr(line.find(' ')));
  std::vector<std::string> arguments(std::istream_iterator<std::string>(words), {});
  for (std::string& word : arguments) {
    if (word.starts_with('/')) word.insert(0, folder.path().string());
  }
  return arguments;
}

TEST(Service, ItsTablesCanBeReadMeanwhileAndSigtermLeavesAllWhole) {
  const ScratchFolder folder;
  folder.write("etc/voxwatch/site.yaml", small_scenario("3000"));
  folder.write("etc/voxwatch/settings.yaml", "outlets.json_lines: ../../run.jsonl\nsystem.backend: cpu");
  const fs::path state = folder / "var/lib/voxwatch";
  fs::create_directories(state);
  std::vector<std::string> arguments = units_arguments(folder);
  *std::next(std::ranges::find(arguments, "--rotate")) = "1";
  arguments.insert(arguments.end(), {"--record", folder / "recordings"});

  std::size_t rows_told = 0;
  for (int run = 0; run < 2; ++run) {
    const std::size_t earlier = files_in(state).size();
    Program service("voxwatch", arguments);
    const auto has_new_rows = [&] {
      const std::vector<fs::path> tables = files_in(state);
      return tables.size() >= earlier + 2 && !rows_of(folder.read(tables.back().string())).empty();
    };
    for (int tries = 0; tries < 6000 && !has_new_rows(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ASSERT_TRUE(has_new_rows() || files_in(state).size() > earlier + 2) << service.err_so_far();
    service.signal(SIGTERM);
    const Outcome outcome = service.wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::size_t end = outcome.err.find(" row");
    rows_told += std::stoul(outcome.err.substr(outcome.err.rfind(' ', end - 1)));
  }

  std::size_t rows = 0;
  for (const fs::path& file : files_in(state)) {
    const std::string table = folder.read(file.string());
    EXPECT_TRUE(table.starts_with("time,id,") && table.ends_with('\n')) << file;
    rows += rows_of(table).size();
  }
  EXPECT_EQ(rows, rows_told);
  EXPECT_TRUE(folder.read("run.jsonl").ends_with("}\n"));
  ASSERT_EQ(files_in(folder / "recordings").size(), 2);
  for (const fs::path& one : files_in(folder / "recordings"))
    EXPECT_EQ(Recording(one).ending(), Ending::kStopped);
}

TEST(Service, TheTableAndTheJsonLinesMayNotShareAStream) {
  const Outcome outcome =
      run_voxwatch({"track", "scenario:demo", "--out", "-", "--set", "outlets.json_lines=-"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"outlets.json_lines goes there too"}));
}

TEST(AlertsCommand, TellsOfEachActionAndFailsIfOneDoes) {
  const Outcome logged = run_voxwatch({"alerts", "test", "--set", "alerts.actions=[{type: log}]"});
  EXPECT_EQ(logged.status, 0);
  EXPECT_EQ(logged.out, "log: delivered\n");
  EXPECT_TRUE(mentions(logged.err, {"This is a test"}));
  const Outcome serverless =
      run_voxwatch({"alerts", "test", "--set", "alerts.actions=[{type: email, recipients: a@example.org}]"});
  EXPECT_EQ(serverless.status, 1);
  EXPECT_TRUE(mentions(serverless.out, {"email: failed", "alerts.email.server"}));
  EXPECT_EQ(run_voxwatch({"alerts", "test"}).status, 2);
}

TEST(PerformanceFile, NamesOnlyKnobsAtTheirDefaults) {
  const fs::path file = kSource / "config/performance.yaml";
  const std::vector<Assignment> named = read_assignments(YamlNode::read(file));
  EXPECT_GT(named.size(), 30);
  for (const Assignment& one : named) EXPECT_NE(find_knob(one.key), nullptr) << one.key;
  for (const Assignment& change : changes_from_defaults(load_settings({.config_files = {file}})))
    ADD_FAILURE() << change.key << " is not at its default";
}

TEST(PerformanceFile, ACommandTellsOnceOfAKeyWithNoEffectEvenInASite) {
  const ScratchFolder folder;
  const auto site = folder.write("scene.yaml", small_scenario("0.2") + "cpu.threads.chunk_size: 8\n");
  const Outcome outcome = run_voxwatch({"track", site, "--out", "-"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"scene.yaml: cpu.threads.chunk_size has no effect here, as "}));
  EXPECT_EQ(outcome.err.find("chunk_size"), outcome.err.rfind("chunk_size"));
}

}  // namespace
}  // namespace voxwatch::testing
