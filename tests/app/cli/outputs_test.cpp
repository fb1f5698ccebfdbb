// Every output of every command: it is tried before the work, is never an input, and appears whole or not at
// all.
#include <unistd.h>

#include <algorithm>
#include <format>

#include "tests/app/cli/shell.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

enum class Kind : std::uint8_t {
  kFile,
  kLateFile,  // it is written only after seconds of work, or not in every run
  kFolder,
};

struct Output {
  std::string name;
  std::string command;  // the output's name follows
  std::vector<std::string> inputs;
  Kind kind = Kind::kFile;
  bool needs_console = false;
};

void PrintTo(const Output& output, std::ostream* stream) {
  *stream << output.name;
}

const std::string kSite = "scene/site.yaml";
const std::string kImage = "scene/footage/cam1/000001.png";
const std::string kDatabase = "run/recording.sqlite";

const std::vector<Output> kOutputs{
    {"Track", "track scene/site.yaml --config config.yaml --out", {kSite, kImage, "config.yaml", "secret"}},
    {"TrackAScenario", "track on-rig.yaml,seed=2 --out", {"on-rig.yaml", kSite}},
    {"TrackListedImages", "track metadata.json --out", {"metadata.json", kImage}},
    {"CorrectedSite",
     "track scene/site.yaml --out /dev/null --corrected-site",
     {kSite, kImage},
     Kind::kLateFile},
    {"Record", "track scene/site.yaml --out /dev/null --record", {kSite}, Kind::kFolder},
    {"Simulate", "simulate scenario.yaml --out", {"scenario.yaml"}, Kind::kFolder},
    {"Detect", "detect scene/footage/cam1 --fps 30 --config config.yaml --out", {kImage, "config.yaml"}},
    {"Replay",
     "replay run --site scene/site.yaml --config config.yaml --out",
     {kDatabase, kSite, "config.yaml"}},
    {"Export", "export run --site scene/site.yaml --format points --out", {kDatabase, kSite, kImage}},
    {"Import", "import metadata.json --out", {"metadata.json", kImage}},
    {"Project", "project metadata.json . --voxels 8", {"metadata.json", kImage}},
    {"Calibrate",
     "calibrate scene/site.yaml --reference scene/truth.csv --out",
     {kSite, kImage, "scene/truth.csv"},
     Kind::kLateFile},
    {"Tune",
     "tune scene/site.yaml --config config.yaml --out",
     {kSite, kImage, "config.yaml"},
     Kind::kLateFile},
    {"Screenshot",
     "console scene/site.yaml --config config.yaml --screenshot",
     {kSite, kImage, "config.yaml"},
     Kind::kLateFile,
     true},
    {"Video",
     "export run --site scene/site.yaml --format video --out",
     {kDatabase, kSite},
     Kind::kLateFile,
     true},
};

void write_inputs(const ScratchFolder& folder) {
  folder.write("scenario.yaml", "scenario: {duration_s: 0.3, ring: {stations: 3, size: [64, 48]}}\n");
  folder.write("on-rig.yaml", "scenario: {duration_s: 0.3, site: scene/site.yaml}\n");
  folder.write("config.yaml", "outlets: {mqtt: {password_file: secret}}\n");
  folder.write("secret", "sesame");
  std::string entries;
  for (int i = 0; i < 4; ++i) {
    entries += std::format(R"({}{{"camera_index": {}, "frame_index": {}, "camera_position": [{}, 0, 0], )"
                           R"("image_file": "scene/footage/cam{}/{:06}.png"}})",
                           i > 0 ? "," : "[", i / 2, i % 2, 10 * (i / 2), 1 + i / 2, 1 + i % 2);
  }
  folder.write("metadata.json", entries + "]");
  const Outcome made = shell(folder,
                             "voxwatch simulate scenario.yaml --footage images --out scene\n"
                             "voxwatch track scene/site.yaml --out /dev/null --record run");
  ASSERT_EQ(made.status, 0) << made.err;
}

class Outputs : public ::testing::TestWithParam<Output> {
 protected:
  void SetUp() override {
    if (GetParam().needs_console && !exists(programs_folder() / "voxwatch-console"))
      GTEST_SKIP() << "the console is not built";
    write_inputs(folder_);
  }

  Outcome write_to(const std::string& output, const std::string& under = "") const {
    return shell(folder_, std::format("{} voxwatch {} {}", under, GetParam().command, output));
  }

  // A file may hold so many bytes. Past that, the program is killed or else told, as on a full disk.
  Outcome write_up_to(int bytes, bool killed, const std::string& output) const {
    Outcome outcome =
        shell(folder_,
              std::format("{} {{ prlimit --fsize={} --core=0 voxwatch {} {} 2>&1 || echo status $?; }} | cat",
                          killed ? "" : "trap '' XFSZ;", bytes, GetParam().command, output));
    EXPECT_TRUE(mentions(outcome.out, {killed ? "status 153" : "status 1\n"}));
    return outcome;
  }

  // Work would have said something first.
  static void expect_refusal(const Outcome& outcome, std::string_view cause) {
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_TRUE(mentions(outcome.err, {cause}));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  ScratchFolder folder_;
};

TEST_P(Outputs, ThatCannotBeWrittenFailBeforeTheWork) {
  // Root is bound by permissions too, once it gives up its right to pass them.
  const std::string as_a_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-all" : "";
  ASSERT_EQ(
      shell(folder_, "mkdir -m 555 locked; echo earlier > kept; chmod 444 kept; ln -s loop loop").status, 0);
  expect_refusal(write_to("locked/new", as_a_user), "Permission denied");
  expect_refusal(write_to("kept/new"), "kept/new");
  expect_refusal(write_to("loop"), "loop");
  expect_refusal(write_to("scene"), "scene");
  expect_refusal(write_to("kept", as_a_user), "kept");
  expect_refusal(write_to("locked", as_a_user), "locked");
  EXPECT_EQ(folder_.read("kept"), "earlier\n");
  if (GetParam().kind != Kind::kFolder) expect_refusal(write_to("gone/new"), "No such file");
}

TEST_P(Outputs, AreNeverAnInputByAnyName) {
  for (const std::string& input : GetParam().inputs) {
    const std::string before = folder_.read(input);
    ASSERT_EQ(shell(folder_, std::format("ln -sf {0} soft; ln -f {0} hard", input)).status, 0) << input;
    for (const char* name : {input.c_str(), "soft", "hard"}) {
      SCOPED_TRACE(input + " as " + name);
      expect_refusal(write_to(name), GetParam().kind == Kind::kFolder ? "folder" : "is an input");
    }
    EXPECT_EQ(folder_.read(input), before);
  }
}

TEST_P(Outputs, LeaveAnEarlierResultWholeOnAFullDiskOrAKill) {
  if (GetParam().kind == Kind::kFolder) {
    folder_.write("out/result", "earlier");
    expect_refusal(write_to("out"), "empty");
    return;
  }
  folder_.write("out/result", "earlier");
  EXPECT_TRUE(write_up_to(0, false, "out/result").out.starts_with("voxwatch: writing out/result"));
  if (GetParam().kind == Kind::kFile) write_up_to(8, false, "out/result");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "out"), {}), 1);
  write_up_to(GetParam().kind == Kind::kFile ? 8 : 0, true, "out/result");
  EXPECT_EQ(folder_.read("out/result"), "earlier");
}

INSTANTIATE_TEST_SUITE_P(Each, Outputs, ::testing::ValuesIn(kOutputs), ::testing::PrintToStringParamName());

TEST(Output, OfOneRunNeverReplacesAnother) {
  const ScratchFolder folder;
  write_inputs(folder);
  fs::create_symlink("a", folder / "link");
  for (const std::string flags :
       {"--out a --corrected-site ./a", "--out link --corrected-site a", "--out a --record a",
        "--out a --set outlets.json_lines=a", "--out a --set 'alerts.actions=[{type: log, file: a}]'",
        "--out a --record new --corrected-site new/recording.sqlite"}) {
    const Outcome outcome = shell(folder, "voxwatch track scene/site.yaml " + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_TRUE(
        mentions(outcome.err, {flags.ends_with("sqlite") ? "part of the recording" : "goes there too"}));
    EXPECT_FALSE(exists(folder / "a"));
  }
}

TEST(Output, OfARunWhoseSourceFailsGoesBesideAnEarlierResult) {
  const ScratchFolder folder;
  write_inputs(folder);
  ASSERT_EQ(
      shell(folder, "ffmpeg -y -f lavfi -i color=s=32x32 -frames:v 1 scene/footage/cam1/000005.png").status,
      0);
  folder.write("a.csv", "earlier");
  for (const auto& [command, beside] : {std::pair{"track scene/site.yaml", "a.incomplete.csv"},
                                        {"detect scene/footage/cam1 --fps 30", "a.incomplete-2.csv"}}) {
    const Outcome outcome = shell(folder, std::format("voxwatch {} --out a.csv", command));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {beside}));
    EXPECT_TRUE(folder.read(beside).starts_with("time,"));
    EXPECT_EQ(folder.read("a.csv"), "earlier");
  }
}

TEST(Output, GoesThroughALinkToAFileThatIsNotThereYetAndAddsToWhatTheShellOpened) {
  const ScratchFolder folder;
  write_inputs(folder);
  const Outcome outcome = shell(folder,
                                "ln -s monday.csv latest.csv; voxwatch export run --out latest.csv\n"
                                "echo earlier > log; voxwatch replay run --out /dev/stdout >> log");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(is_symlink(folder / "latest.csv"));
  EXPECT_TRUE(folder.read("monday.csv").starts_with("time,"));
  EXPECT_TRUE(folder.read("log").starts_with("earlier\ntime,"));
  EXPECT_TRUE(mentions(shell(folder, "voxwatch track scene/site.yaml --out - >> scene/site.yaml").err,
                       {"is an input"}));
}

}  // namespace
}  // namespace voxwatch::testing
