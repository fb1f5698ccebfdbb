// What crosses between an engine and its consoles, with no network.
#include <gtest/gtest.h>

#include <random>

#include "core/codecs/bytes.h"
#include "core/control/regime.h"
#include "core/remote/disclosure.h"
#include "core/remote/news.h"
#include "core/remote/shared_tuning.h"
#include "core/remote/step_message.h"
#include "core/remote/view_receiver.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using namespace remote;

constexpr std::uint64_t kRun = 5;

EngineDescription two_cameras() {
  Site site{.file = "/srv/secret/farm.yaml"};
  for (const char* name : {"north", "south"}) {
    SiteCamera& camera = site.cameras.emplace_back();
    camera.name = name;
    camera.source = "rtsp://admin:secret@camera.invalid/secret";
    camera.set_intrinsics({{64, 48}, {50, 50}, {32, 24}});
    camera.position = Vec3{static_cast<double>(site.cameras.size()), 0, 0};
    camera.camera_from_world = Mat3::identity();
  }
  site.settings.push_back({"outlets.mqtt.user", "secret"});
  EngineDescription run;
  run.site = std::make_shared<const Site>(site);
  run.settings.network.certificate = run.settings.outlets.mqtt.user = "secret";
  run.volume = {{0, 0, 1}, {9, 9, 9}};
  return run;
}

Snapshot busy_step() {
  Snapshot step;
  step.fusion.tracks.push_back(
      {.id = 4, .position = {1, 2, 3}, .cameras = 2, .blobs = {{1, 0.5, {7, 8}, 0.25}}});
  step.fusion.voxels = {{{5e6, 4e6, 10}, 0.25F, 2}, {{5e6 + 0.125, 4e6, 10}, 0.25F, 2}};
  step.cameras.resize(2);
  MotionPacket motion{.camera = 1};
  motion.blobs.push_back({{7, 8}, {7, 8}, {7, 8}, 1, 40, 9});
  motion.runs.push_back({8, 7, 7, 0});
  step.cameras[1].motion = std::make_shared<const MotionPacket>(motion);
  Regime regime;
  regime.cameras.resize(2);
  regime.workers.push_back({"cpu"});
  step.regime = std::make_shared<const Regime>(regime);
  return step;
}

Picture crop_of(int bits) {
  const std::vector<std::uint16_t> levels{0, 1, 254, static_cast<std::uint16_t>((1 << bits) - 1)};
  return {1, PictureRole::kRegion, 0,
          std::make_shared<const Preview>(PictureSize{2, 2}, 1, bits, levels, 60, 7)};
}

Event alert_event(std::uint64_t id, bool open) {
  const Alert alert{.id = id, .open = open, .text = "look"};
  return {EventKind::kAlert, alert.text, alert};
}

TEST(Disclosure, AnIntroductionHoldsNoSourceNoFolderAndNoLogin) {
  const Message message = pack(introduce(two_cameras(), kRun));
  EXPECT_EQ(message.body.find("secret"), std::string::npos);
  const EngineDescription heard = described(unpack_introduction(message));
  EXPECT_EQ(heard.site->file, "farm.yaml");
  EXPECT_EQ(heard.site->cameras[1].position, (Vec3{2, 0, 0}));
}

TEST(Disclosure, AMessageLosesItsAddressesAndFolders) {
  EXPECT_EQ(disclosed_text("webhook https://hooks.invalid/k3y: refused at 30 frames/s"),
            "webhook ***: refused at 30 frames/s");
  EXPECT_EQ(disclosed_text("email me@site.invalid failed; see '/srv/farm/north.mp4'"),
            "email *** failed; see 'north.mp4'");
}

TEST(StepMessage, KeepsVoxelsApartFarFromTheOrigin) {
  const Snapshot sent = busy_step();
  const Snapshot heard = unpack_step(pack_step(sent, kRun), kRun, *two_cameras().site).value();
  EXPECT_EQ(heard.fusion.voxels[1].centre, (Vec3{5e6 + 0.125, 4e6, 10}));
  EXPECT_EQ(heard.fusion.tracks[0].blobs[0].pixel, (Vec2{7, 8}));
  EXPECT_EQ(*heard.cameras[1].motion, *sent.cameras[1].motion);
  EXPECT_FALSE(unpack_step(pack_step(sent, kRun + 1), kRun, *two_cameras().site));
}

TEST(StepMessage, StaysSmallInAStormAndKeepsTheStrongestBlobs) {
  Snapshot storm = busy_step();
  storm.fusion.voxels.resize(300'000, storm.fusion.voxels[0]);
  MotionPacket motion = *storm.cameras[1].motion;
  motion.blobs.resize(50'000, motion.blobs[0]);
  motion.blobs.back().sigmas = 99;
  storm.cameras[1].motion = std::make_shared<const MotionPacket>(motion);
  const Message message = pack_step(storm, kRun);
  EXPECT_LT(message.body.size(), 1'000'000U);
  EXPECT_EQ(unpack_step(message, kRun, *two_cameras().site)->cameras[1].motion->blobs[0].sigmas, 99);
}

TEST(StepMessage, IsRefusedWhereItDoesNotFitTheSite) {
  const auto refuses = [](auto spoil) {
    Snapshot step = busy_step();
    spoil(step);
    EXPECT_THROW(unpack_step(pack_step(step, kRun), kRun, *two_cameras().site), DamagedData);
  };
  refuses([](Snapshot& step) { step.cameras.emplace_back(); });
  refuses([](Snapshot& step) { step.cameras[0].state = static_cast<CameraState>(99); });
  refuses([](Snapshot& step) { step.fusion.tracks[0].blobs[0].camera = 2; });
  refuses([](Snapshot& step) { step.fusion.tracks[0].position.x = 1e300; });
  refuses([](Snapshot& step) { step.fusion.tracks.push_back(step.fusion.tracks[0]); });
  refuses([](Snapshot& step) { step.regime = std::make_shared<const Regime>(std::vector<CameraRegime>(2)); });
}

TEST(PictureMessage, ACropKeepsTheCamerasOwnLevelsAndMustLieInItsPicture) {
  PreviewEncoder encoder;
  Site site = *two_cameras().site;
  for (const int bits : {8, 16}) {
    const Picture heard = unpack_picture(pack_picture(crop_of(bits), kRun, encoder), kRun, site).value();
    EXPECT_EQ(heard.pixels->pixels, crop_of(bits).pixels->pixels);
  }
  site.cameras[1].size->width = 61;
  EXPECT_THROW(unpack_picture(pack_picture(crop_of(8), kRun, encoder), kRun, site), DamagedData);
}

TEST(ViewReceiver, DropsAPictureThatHasStoppedComing) {
  ViewReceiver view;
  const Clock::time_point then;
  const Clock::time_point now = then + std::chrono::seconds(9);
  view.take(busy_step(), then);
  view.take({1, PictureRole::kPreview, 0, crop_of(8).pixels}, {}, then);
  EXPECT_TRUE(view.newest(then)->cameras[1].preview);
  view.drop_pictures_before(now);
  EXPECT_FALSE(view.newest(now)->cameras[1].preview);
}

TEST(Messages, AnyDamageIsRefusedOrHarmless) {
  const EngineDescription run = two_cameras();
  PreviewEncoder encoder;
  NewsWriter news;
  news.add(alert_event(1, true));
  Beat beat{.run = kRun, .revision = 1, .news = news.since(0)};
  beat.edits.emplace().cameras.push_back(
      {1, std::vector<Polygon>{{{0, 0}, {9, 0}, {0, 9}}}, {{Mat3::identity()}}});
  const Picture preview{
      1, PictureRole::kPreview, 0,
      std::make_shared<const Preview>(PictureSize{16, 16}, 2, 8, std::vector<std::uint16_t>(256))};
  const auto take_beat = [&](const Message& message) {
    const Beat heard = unpack_beat(message);
    SharedTuning(run).hear(heard, {});
    NewsReader().take(heard.news, *run.site);
  };
  const auto take_picture = [&](const Message& message) { unpack_picture(message, kRun, *run.site); };
  std::mt19937 random(1);
  const auto damage = [&](const Message& whole, const auto& take) {
    take(whole);
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
      Message message = whole;
      message.body[random() % message.body.size()] = static_cast<char>(random());
      if (trial % 10 == 0) message.body.resize(random() % message.body.size());
      try {
        take(message);
      } catch (const std::exception&) {
        ++refused;
      }
    }
    EXPECT_GE(refused, 30);
  };
  damage(pack(beat), take_beat);
  damage(pack(introduce(run, kRun)), [](const Message& message) { described(unpack_introduction(message)); });
  damage(pack_step(busy_step(), kRun),
         [&](const Message& message) { unpack_step(message, kRun, *run.site); });
  damage(pack_picture(preview, kRun, encoder), take_picture);
  damage(pack_picture(crop_of(16), kRun, encoder), take_picture);
}

TEST(Edits, AreRefusedWhereASiteFileCouldNotHoldThem) {
  const EngineDescription run = two_cameras();
  const Tuning tuning{std::make_shared<const Settings>(run.settings), run.site};
  const auto refusal = [&](const Edits& edits) { return refusal_of([&] { edited(tuning, edits); }); };
  EXPECT_TRUE(mentions(refusal({{{"tracking.gate_sigma", "-1"}}}), {"tracking.gate_sigma", "-1"}));
  EXPECT_TRUE(mentions(refusal({{{"carving.min_cameras", "9"}}}), {"carving.enough_cameras"}));
  EXPECT_TRUE(mentions(refusal({{{"network.allow_changes", "true"}}}), {"cannot be changed"}));
  EXPECT_TRUE(
      mentions(refusal({.cameras = {{0, std::vector<Polygon>{{{0, 0}}}}}}), {"three or more corners"}));
  EXPECT_NE(refusal({.cameras = {{0, std::nullopt, CameraCorrection{}}}}), "(accepted)");
  EXPECT_NE(refusal({.zones = std::vector<Zone>{{.name = "flat"}}}), "(accepted)");
}

TEST(SharedTuning, RepeatsAChangeUntilItIsConfirmedWithItsEffect) {
  SharedTuning tuning(two_cameras());
  Settings wanted = *tuning.show().settings;
  wanted.tracking.coast_s = 3;
  tuning.edit({std::make_shared<const Settings>(wanted), nullptr});
  const Seat done{.changes_done = 1};
  tuning.hear({.revision = 2}, done);  // the beat with the edits was lost
  EXPECT_EQ(tuning.unconfirmed().edits.knobs.size(), 1U);
  EXPECT_EQ(tuning.show().settings->tracking.coast_s, 3);

  Beat overruled{.revision = 3};
  overruled.edits.emplace().knobs.push_back({"tracking.coast_s", "4"});
  tuning.hear(overruled, done);
  EXPECT_TRUE(tuning.unconfirmed().edits.empty());
  EXPECT_EQ(tuning.show().settings->tracking.coast_s, 4);
}

TEST(News, ComesOnceAndLeavesTheRightAlertsOpenWhateverIsLost) {
  const Site site = *two_cameras().site;
  NewsWriter writer;
  NewsReader reader;
  for (const Event& event : {alert_event(1, true), alert_event(1, false), alert_event(2, true)})
    writer.add(event);
  const std::vector<Event> first = reader.take(writer.since(0), site);
  ASSERT_EQ(first.size(), 1U);
  EXPECT_EQ(first[0].alert->id, 2U);
  EXPECT_TRUE(reader.take(writer.since(0), site).empty());

  writer.add(alert_event(2, false));
  writer.add(alert_event(3, true));
  for (int i = 0; i < 200; ++i) writer.add({EventKind::kNotice, "chatter"});
  const std::vector<Event> later = reader.take(writer.since(reader.heard()), site);
  ASSERT_EQ(later.size(), 203U);
  EXPECT_TRUE(mentions(later[0].text, {"2 of", "missed"}));
  EXPECT_TRUE(later[201].alert->id == 3 && later[201].alert->open);
  EXPECT_TRUE(later[202].alert->id == 2 && !later[202].alert->open);
}

}  // namespace
}  // namespace voxwatch::testing
