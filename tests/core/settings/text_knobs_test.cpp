#include <gtest/gtest.h>

#include "core/settings/alert_actions.h"
#include "core/settings/assignments.h"
#include "core/settings/flow_text.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_text.h"
#include "core/settings/unused_keys.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string file_refusal(std::string_view yaml) {
  return refusal_of([&] { read_assignments(YamlNode::parse(yaml, "mine.yaml")); });
}

std::string flag_refusal(const std::string& flag) {
  return refusal_of([&] { load_settings({.sets = {flag}}); });
}

std::string told_on_loading_twice(const SettingsRequest& request) {
  std::string told;
  tell_of_unused_keys_by([&](const std::string& note) { told += note + '\n'; });
  load_settings(request);
  load_settings(request);
  tell_of_unused_keys_by(nullptr);
  return told;
}

int times_named(const std::string& key, const std::string& text) {
  int times = 0;
  for (std::size_t at = text.find(' ' + key); at != std::string::npos; at = text.find(' ' + key, at + 1))
    times += text[at + key.size() + 1] == ' ' || text[at + key.size() + 1] == ',' ? 1 : 0;
  return times;
}

void add_leaves(const YamlNode& node, Words& keys) {
  if (!node.is_map()) return keys.push_back(node.path());
  for (const YamlNode& entry : node.entries()) add_leaves(entry, keys);
}

TEST(TextKnobs, AListReadsTheSameHoweverItIsWritten) {
  const ScratchFolder folder;
  const std::string key = "pipeline.frame_dropping.priority_cameras";
  const auto file = folder.write("mine.yaml", key + ":\n  - 0\n  - \"Gate 2\"\n");
  for (const SettingsRequest& request : std::vector<SettingsRequest>{
           {.config_files = {file}}, {.sets = {key + "=[0,Gate 2]"}}, {.sets = {key + "=0, Gate 2"}}}) {
    EXPECT_EQ(load_settings(request).adaptive.dropping.priority_cameras, "[0, 'Gate 2']");
  }
}

TEST(TextKnobs, AnyNameSurvivesAListAndAMap) {
  const Words names{"null", "~", "a, b", "it's", "#1", "[x]", "a: b", "-", "*star", "süd"};
  EXPECT_EQ(list_in(flow_list(names)), names);
  for (const std::string& name : names) {
    const std::vector<TextPair> pairs{{name, name}};
    EXPECT_EQ(pairs_in(flow_map(pairs)), pairs);
  }
  const std::vector<TextPair> twice{{"West", "cpu"}, {"east", "cpu"}, {"west", "gpu0"}};
  EXPECT_EQ(flow_map(twice), "{east: cpu, west: gpu0}");
}

TEST(TextKnobs, ASlipInsideAListGetsItsOwnLine) {
  EXPECT_TRUE(mentions(file_refusal("alerts:\n  actions:\n    - type: log\n    - type: webhok\n"),
                       {"mine.yaml:4:13", "alerts.actions[1].type", "log, webhook or email"}));
  EXPECT_TRUE(mentions(file_refusal("alerts.actions:\n- {type: email, recipients: [\"a@b\\r\\nBcc: c@d\"]}"),
                       {"mine.yaml:2:30", "an e-mail address"}));
  EXPECT_TRUE(mentions(flag_refusal("alerts.actions=[{type: webhook, url: 'file:///x'}]"),
                       {"--set: alerts.actions[0].url", "https://"}));
  EXPECT_TRUE(
      mentions(flag_refusal("alerts.actions=[{type: log"), {"--set: alerts.actions", "not valid YAML"}));
}

TEST(TextKnobs, AnAddressWithAPasswordIsRefusedWithoutRepeatingIt) {
  for (const char* flag :
       {"alerts.actions=[{type: webhook, url: 'https://me:hunter2@example.org/x'}]",
        "alerts.actions=[{type: webhook, url: 'https://me:hunter2/x@example.org'}]",
        "alerts.actions=['https://me:hunter2@example.org']", "alerts.actions=https://me:hunter2@example.org",
        "alerts.email.server=smtp://me:hunter2@example.org", "outlets.mqtt.broker=me:hunter2@example.org"}) {
    const std::string refusal = flag_refusal(flag);
    EXPECT_TRUE(mentions(refusal, {"--set"})) << flag;
    EXPECT_EQ(refusal.find("hunter2"), std::string::npos) << refusal;
  }
}

TEST(TextKnobs, AnActionsFilesAreRelativeToTheSettingsFile) {
  const ScratchFolder folder;
  const auto file = folder.write(
      "mine.yaml",
      "alerts.actions: [{type: Webhook, level: critical, url_file: hook}]\noutlets.json_lines: '-'");
  const OutletSettings outlets = load_settings({.config_files = {file}}).outlets;
  const std::vector<AlertAction> actions = actions_in(outlets.alerts.actions);
  ASSERT_EQ(actions.size(), 1);
  EXPECT_EQ(actions[0].url_file, folder / "hook");
  EXPECT_TRUE(actions[0].critical_only);
  EXPECT_EQ(outlets.json_lines, "-");
}

TEST(UnusedKeys, AreCheckedToldOnceAndKeptWhenSaved) {
  EXPECT_TRUE(mentions(file_refusal("network:\n  udp: {port: many}"), {"mine.yaml:2:15", "a whole number"}));
  EXPECT_TRUE(mentions(flag_refusal("gpu.cuda.block_size=[16, x]"), {"block_size[1]", "'x'"}));
  EXPECT_TRUE(mentions(flag_refusal("network.udp.mut=1"), {"did you mean 'network.udp.mtu'?"}));
  EXPECT_EQ(
      told_on_loading_twice({.sets = {"network.udp.port=2", "network.tcp.port=1"}}),
      "--set: network.udp.port and network.tcp.port have no effect here, as network.endpoint gives the port, "
      "for every transport\n");
  const std::string yaml = "system.name: 'Hill #2'\ngpu.cuda.block_size: [16, 16]\n";
  EXPECT_EQ(settings_yaml(read_assignments(YamlNode::parse(yaml, "site.yaml"))), yaml);
}

TEST(UnusedKeys, EachKeyOfPixelToVoxelProjectorIsAKnobOrIsToldOf) {
  SKIP_WITHOUT_TEST_DATA();
  const fs::path data = test_data();
  for (const char* name : {"performance.yaml", "performance-more.yaml"}) {
    Words keys;
    add_leaves(YamlNode::read(data / name), keys);
    EXPECT_GT(keys.size(), 40);
    const std::string told = told_on_loading_twice({.config_files = {data / name}});
    for (const std::string& key : keys)
      EXPECT_EQ(times_named(key, told), find_knob(key) != nullptr ? 0 : 1) << key;
  }
  const Settings both =
      load_settings({.config_files = {data / "performance.yaml", data / "performance-more.yaml"}});
  EXPECT_EQ(both.gpu.num_streams, 10);
  EXPECT_EQ(list_in(both.adaptive.dropping.priority_cameras), (Words{"0", "1"}));
  EXPECT_EQ(actions_in(both.outlets.alerts.actions).size(), 3);
}

}  // namespace
}  // namespace voxwatch::testing
