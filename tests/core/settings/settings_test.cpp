#include <gtest/gtest.h>

#include "core/files/built_in.h"
#include "core/files/scalars.h"
#include "core/settings/assignments.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_loader.h"
#include "core/settings/settings_text.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

Settings with_config(std::string_view yaml) {
  const ScratchFolder folder;
  return load_settings({.config_files = {folder.write("mine.yaml", yaml)}});
}

std::string config_refusal(std::string_view yaml) {
  return refusal_of([&] { with_config(yaml); });
}

std::string set_refusal(const std::string& flag) {
  return refusal_of([&] { load_settings({.sets = {flag}}); });
}

// The first that the knob keeps as it is.
std::string text_for(const Knob& knob) {
  for (const char* text : {"/it's #1: [a] folder", "[0, 'it''s #1']", "{'a: b': cpu}", "[{type: log}]",
                           "o'neil@example.org", "[::1]:25", "239.1.2.3"}) {
    try {
      if (knob.form.checked(knob.key, text, {}) == text) return text;
    } catch (const InputError&) {
      continue;
    }
  }
  return "";
}

std::string other_than_default(const Knob& knob) {
  std::vector<std::string> values = knob.choices;
  if (knob.field.kind == KnobKind::kBoolean) values = {"true", "false"};
  if (knob.field.kind == KnobKind::kPath) values = {text_for(knob)};
  if (values.empty()) values = {number_text(knob.range.least), number_text(knob.range.most)};
  return values.front() == knob.get({}) ? values.back() : values.front();
}

TEST(Settings, EachLayerWinsOverThoseBeforeIt) {
  const ScratchFolder folder;
  const std::vector<Assignment> site{{"motion.binning", "11"}};
  SettingsRequest request;
  EXPECT_EQ(load_settings(request).motion.binning, Settings{}.motion.binning);
  request.preset = "close";
  EXPECT_GT(load_settings(request).motion.binning, Settings{}.motion.binning);
  EXPECT_EQ(load_settings(request, site).motion.binning, 11);
  request.config_files.push_back(folder.write("first.yaml", "motion: {binning: 12}\ngpu: {device_id: 3}"));
  EXPECT_EQ(load_settings(request, site).motion.binning, 12);
  request.config_files.push_back(folder.write("second.yaml", "motion: {binning: 13}"));
  EXPECT_EQ(load_settings(request, site).motion.binning, 13);
  request.sets = {"motion.binning=14", "motion.binning=15"};
  const Settings settings = load_settings(request, site);
  EXPECT_EQ(settings.motion.binning, 15);
  EXPECT_EQ(settings.gpu.device_id, 3);
  EXPECT_EQ(settings.objects.model, ObjectModel::kBody);
}

TEST(Settings, TheBackendFlagWinsOverSet) {
  EXPECT_EQ(load_settings({.sets = {"system.backend=cuda"}, .backend = "cpu"}).system.backend,
            BackendChoice::kCpu);
}

TEST(Settings, KeysMayBeNestedOrDottedInAnyCase) {
  const Settings settings = with_config(
      "GPU:\n  streams.num_streams: 10\n  memory: {use_pinned: No}\nsystem.target_fps: '12.5'\n"
      "cpu: {threads: {num_threads: Auto}}\nmotion:\n");
  EXPECT_EQ(settings.gpu.num_streams, 10);
  EXPECT_FALSE(settings.gpu.use_pinned);
  EXPECT_EQ(settings.system.target_fps, 12.5);
  EXPECT_EQ(settings.cpu_threads, 0);
}

TEST(Settings, AnUnknownKeyGetsItsPlaceAndTheLikelyOne) {
  EXPECT_TRUE(mentions(config_refusal("motion:\n  bining: 2\n"),
                       {"mine.yaml:2:3", "unknown key 'motion.bining'", "did you mean 'motion.binning'?"}));
  EXPECT_TRUE(mentions(set_refusal("num_streams=2"), {"--set", "did you mean 'gpu.streams.num_streams'?"}));
  EXPECT_TRUE(mentions(set_refusal("motion=2"), {"is a section", "binning"}));
  EXPECT_TRUE(mentions(set_refusal("motion.binning"), {"KEY=VALUE"}));
}

TEST(Settings, ABadValueGetsItsPlaceAndWhatWouldBeRight) {
  EXPECT_TRUE(mentions(config_refusal("\ngpu:\n  device_id: 1.5\n"),
                       {"mine.yaml:3:14", "gpu.device_id", "a whole number from 0", "'1.5'"}));
  EXPECT_TRUE(mentions(config_refusal("gpu:\n  device_id:\n"), {"mine.yaml:2:3", "found nothing"}));
  EXPECT_TRUE(
      mentions(config_refusal("gpu: {device_id: 1}\ngpu.device_id: 2"), {"mine.yaml:2:1", "duplicate"}));
  EXPECT_TRUE(mentions(set_refusal("system.target_fps=nan"), {"a number from", "'nan'"}));
  EXPECT_TRUE(mentions(set_refusal("system.backend=metal"), {"auto, cuda or cpu"}));
  EXPECT_TRUE(mentions(set_refusal("gpu.cuda.threads_per_block=100"), {"a multiple of 32"}));
}

TEST(Settings, OnlyTheFinalValuesMustAgreeWithOneAnother) {
  SettingsRequest request{.sets = {"carving.enough_cameras=3", "carving.min_cameras=8"}};
  EXPECT_TRUE(mentions(refusal_of([&] { load_settings(request); }), {"--set", "is 8", "is 3"}));
  request.sets.emplace_back("carving.enough_cameras=9");
  EXPECT_EQ(load_settings(request).carving.min_cameras, 8);
}

TEST(Settings, APathInAFileIsRelativeToThatFile) {
  const ScratchFolder folder;
  const auto file = folder.write("mine.yaml", "profiling: {output_dir: Traces}");
  EXPECT_EQ(load_settings({.config_files = {file}}).profiling.output_dir, folder / "Traces");
  EXPECT_EQ(load_settings({.sets = {"profiling.output_dir=Traces"}}).profiling.output_dir, "Traces");
}

TEST(Presets, AllLoadAndAnUnknownOneListsThem) {
  for (const std::string& name : built_in_names("presets")) {
    EXPECT_NO_THROW(load_settings({.preset = name})) << name;
  }
  EXPECT_TRUE(mentions(refusal_of([] { load_settings({.preset = "far"}); }), {"'far'", "close", "sky"}));
}

TEST(Knobs, EachAcceptsItsDefaultAndRefusesWhatLiesOutsideItsRange) {
  for (const Knob& knob : knobs()) {
    Settings settings;
    EXPECT_NO_THROW(knob.set(settings, knob.get({}), {})) << knob.key;
    EXPECT_THROW(knob.set(settings, knob.form.may_be_empty ? "a\nb" : "", {}), InputError) << knob.key;
    if (knob.field.kind == KnobKind::kPath) continue;
    EXPECT_THROW(knob.set(settings, number_text(knob.range.least - 1), {}), InputError) << knob.key;
    EXPECT_THROW(knob.set(settings, number_text(knob.range.most + 1), {}), InputError) << knob.key;
  }
}

// A copied row of the table would lead two keys to one member.
TEST(Knobs, EachChangesItselfAloneAndSurvivesYaml) {
  for (const Knob& knob : knobs()) {
    Settings written;
    knob.set(written, other_than_default(knob), {});
    Settings read;
    const YamlNode yaml = YamlNode::parse(settings_yaml(assignments_of(written)), "all.yaml");
    for (const Assignment& assignment : read_assignments(yaml)) assign(assignment, read);
    const std::vector<Assignment> changes = changes_from_defaults(read);
    ASSERT_EQ(changes.size(), 1) << knob.key;
    EXPECT_EQ(changes[0].key, knob.key);
    EXPECT_EQ(changes[0].value, other_than_default(knob));
  }
}

}  // namespace
}  // namespace voxwatch::testing
