// Consoles in this process, and the engine in a real one.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/remote/protocol.h"
#include "core/remote/remote_engine.h"
#include "tests/support/eventually.h"
#include "tests/support/messages.h"
#include "tests/support/service.h"

namespace voxwatch::testing {
namespace {

using namespace remote;

std::unique_ptr<RemoteEngine> attach(const NetworkSettings& settings) {
  const auto end = Clock::now() + std::chrono::seconds(60);
  return attach_to_engine(settings, [end](const std::string&) { return Clock::now() < end; });
}

template <class Test>
bool shows(const Engine& engine, Test test) {
  return eventually([&] {
    const auto snapshot = engine.newest();
    return snapshot && test(*snapshot);
  });
}

bool steps_on(const Engine& engine) {
  if (!eventually([&] { return engine.newest() != nullptr; })) return false;
  const std::int64_t step = engine.newest()->step;
  return shows(engine, [&](const Snapshot& snapshot) { return snapshot.step > step + 15; });
}

template <class Test>
bool reports(Engine& engine, Test test) {
  return eventually([&] { return std::ranges::any_of(engine.take_events(), test); });
}

void set_gate(Engine& engine, double sigmas) {
  Settings settings = *engine.tuning().settings;
  settings.tracking.gate_sigma = sigmas;
  engine.retune(settings);
}

double gate_of(const Engine& engine) {
  return engine.tuning().settings->tracking.gate_sigma;
}

// Speaks the protocol by hand, as a console that keeps no rules would.
class RawConsole {
 public:
  explicit RawConsole(const NetworkSettings& settings)
      : session_(connect_to_engine(settings)),
        looks_(session_->outbox(key_of(kLookKey, "raw"), Urgency::kMotionAndTracks)),
        changes_(session_->outbox(key_of(kChangeKey, "raw"), Urgency::kMotionAndTracks)) {
    Listener listener;
    listener.take = [this](std::string_view, const Message& message) {
      const std::scoped_lock lock(mutex_);
      heard_ += message.body;
      ++counts_[static_cast<Kind>(message.kind)];
      if (message.kind == static_cast<std::uint8_t>(Kind::kBeat)) beat_ = unpack_beat(message);
    };
    subscription_ = session_->subscribe(key_of(kShowKey, "*"), listener);
  }

  void look(const Message& message) const { looks_->send(message); }
  void change(const Message& message) const { changes_->send(message); }

  // Repeats the change until the engine has heard so many more looks.
  bool insist(const Edits& edits, std::uint64_t looks = 30) {
    ++number_;
    const std::uint64_t before = seat().looks;
    return eventually([&] {
      look(pack(Look{.console = kName, .run = beat().run}));
      change(pack(Change{kName, beat().run, number_, edits}));
      return seat().looks > before + looks;
    });
  }

  Beat beat() const {
    const std::scoped_lock lock(mutex_);
    return beat_;
  }
  Seat seat() const {
    const std::vector<Seat> seats = beat().seats;
    const auto found = std::ranges::find(seats, kName, &Seat::console);
    return found == seats.end() ? Seat{} : *found;
  }
  std::string heard() const {
    const std::scoped_lock lock(mutex_);
    return heard_;
  }
  int count(Kind kind) {
    const std::scoped_lock lock(mutex_);
    return counts_[kind];
  }

  static constexpr std::uint64_t kName = 7;

 private:
  std::shared_ptr<Session> session_;
  std::unique_ptr<Outbox> looks_, changes_;
  std::uint64_t number_ = 0;
  mutable std::mutex mutex_;
  Beat beat_;
  std::string heard_;
  std::map<Kind, int> counts_;
  std::unique_ptr<Subscription> subscription_;
};

const Edits kWiderGate{{{"tracking.gate_sigma", "9"}}};

TEST(Attaching, ShowsAllOfTheRunAndDetachingLeavesItRunning) {
  Service service;
  service.start({"tracking.coast_s=1.25"});
  auto console = attach(service.way_in());
  const EngineDescription& run = console->description();
  EXPECT_EQ(run.address, service.address);
  EXPECT_EQ(run.backend, "cpu");
  EXPECT_EQ(run.volume, (Box{{-40, -40, 20}, {40, 40, 60}}));
  EXPECT_EQ(run.settings.tracking.coast_s, 1.25);
  ASSERT_EQ(run.site->cameras.size(), 3U);
  EXPECT_TRUE(shows(*console, [](const Snapshot& step) {
    const CameraStatus& camera = step.cameras[2];
    return step.fusion.tracks.size() == 3 && !step.fusion.tracks[0].blobs.empty() &&
           !step.fusion.voxels.empty() && step.regime && camera.state == CameraState::kWatching &&
           camera.motion && !camera.motion->blobs.empty() && camera.preview &&
           std::abs(camera.preview->pixels[0] - 150) < 50;
  }));
  EXPECT_TRUE(eventually([&] { return console->load().process_bytes > 1e6; }));
  const std::int64_t step = console->newest()->step;
  console->stop();
  console.reset();

  console = attach(service.way_in());
  EXPECT_TRUE(shows(*console, [&](const Snapshot& later) { return later.step > step; }));
  EXPECT_TRUE(eventually([&] { return console->network()->consoles == 1; }));
  EXPECT_EQ(console->network()->refused, 0);
  EXPECT_EQ(service.stop().status, 0);
  EXPECT_TRUE(console->wait(60));
  EXPECT_EQ(console->state(), EngineState::kStopped);
}

TEST(Attaching, EveryConsoleSeesWhatOneChangesAndNoneUndoesAnother) {
  Service service;
  service.start({"network.allow_changes=true"});
  const auto first = attach(service.way_in());
  const auto second = attach(service.way_in());
  ASSERT_TRUE(first->description().may_change);
  Settings stale = *second->tuning().settings;
  set_gate(*first, 6.5);
  Site site = *first->tuning().site;
  site.cameras[1].masks = {{{0, 0}, {9, 0}, {0, 9.5}}};
  site.zones = {{.name = "all", .min = {-99, -99}, .max = {99, 99}, .floor_m = 0, .ceiling_m = 99}};
  first->revise(std::make_shared<const Site>(site));
  const auto is_zone_alert = [](const Event& event) {
    return event.alert && event.alert->open && event.alert->rule == AlertRule::kZone;
  };
  ASSERT_TRUE(reports(*second, is_zone_alert));
  stale.tracking.coast_s = 2.5;
  stale.motion.binning = 2;
  second->retune(stale);

  const auto late = attach(service.way_in());
  EXPECT_TRUE(reports(*late, is_zone_alert));
  for (const Engine* console : {first.get(), second.get(), late.get()}) {
    EXPECT_TRUE(eventually([&] {
      const Tuning now = console->tuning();
      return now.settings->tracking.gate_sigma == 6.5 && now.settings->tracking.coast_s == 2.5 &&
             now.site->cameras[1].masks == site.cameras[1].masks && now.site->zones == site.zones;
    }));
    EXPECT_EQ(console->tuning().settings->motion.binning, 1);
    EXPECT_TRUE(eventually([&] { return console->network()->consoles == 3; }));
  }
}

TEST(Attaching, EachConsoleGetsTheCropsThatItAsksFor) {
  Service service;
  service.start();
  const auto first = attach(service.way_in());
  const auto second = attach(service.way_in());
  first->inspect({.crop = CropRequest{0, {10, 20, 49, 39}, 100}});
  second->inspect({.crop = CropRequest{0, {100, 50, 119, 59}, 100}});
  const auto gets_crop = [](const Engine& console, int left, std::size_t pixels) {
    return shows(console, [&](const Snapshot& step) {
      const auto& crop = step.cameras[0].close_ups.region;
      return crop && crop->left == left && crop->binning == 1 && crop->pixels.size() == pixels;
    });
  };
  EXPECT_TRUE(gets_crop(*first, 10, 800));
  EXPECT_TRUE(gets_crop(*second, 100, 200));
  EXPECT_TRUE(shows(*first, [&](const Snapshot& step) {
    if (!step.fusion.tracks.empty()) first->inspect({.track = step.fusion.tracks[0].id});
    return step.cameras[1].close_ups.track && !step.cameras[0].close_ups.region;
  }));
}

TEST(Attaching, FilesAreHeldOnlyWhileTheirHolderStays) {
  Service service;
  service.start({"network.allow_changes=true"});
  auto holder = attach(service.way_in());
  const auto other = attach(service.way_in());
  ASSERT_TRUE(steps_on(*holder));
  holder->set_paused(true);
  EXPECT_TRUE(eventually([&] { return other->state() == EngineState::kPaused; }));
  holder.reset();
  EXPECT_TRUE(steps_on(*other));
}

TEST(Permission, WithNoCertificatesNobodyChangesAnythingUnlessThatIsAllowed) {
  Service service;
  service.start();
  const auto console = attach(service.way_in());
  EXPECT_FALSE(console->description().may_change);
  set_gate(*console, 8);
  RawConsole raw(service.way_in());
  ASSERT_TRUE(raw.insist(kWiderGate));
  EXPECT_FALSE(raw.seat().may_change);
  EXPECT_TRUE(steps_on(*console));
  EXPECT_EQ(gate_of(*console), Settings{}.tracking.gate_sigma);
}

TEST(Permission, WithCertificatesOnlyTheOperatorChangesAndAStrangerSeesNothing) {
  Service service;
  service.start({service.make_certificates(), "network.allow_changes=true"});
  RawConsole stranger(service.way_in());
  const auto watcher = attach(service.way_in("watcher"));
  const auto the_operator = attach(service.way_in("operator"));
  EXPECT_FALSE(watcher->description().may_change);
  ASSERT_TRUE(the_operator->description().may_change);
  EXPECT_TRUE(watcher->network()->secured);
  set_gate(*the_operator, 6.5);
  EXPECT_TRUE(eventually([&] { return gate_of(*watcher) == 6.5; }));

  RawConsole raw(service.way_in("watcher"));
  ASSERT_TRUE(raw.insist(kWiderGate));
  EXPECT_TRUE(steps_on(*watcher));
  EXPECT_EQ(gate_of(*watcher), 6.5);
  EXPECT_EQ(stranger.heard(), "");
}

TEST(Permission, NoConsoleChangesAPathOrAKnobThatNeedsARestart) {
  Service service;
  service.start({"network.allow_changes=true"});
  const auto console = attach(service.way_in());
  RawConsole raw(service.way_in());
  for (const KnobEdit& edit :
       {KnobEdit{"profiling.output_dir", "elsewhere"}, KnobEdit{"motion.binning", "2"}}) {
    ASSERT_TRUE(raw.insist({{kWiderGate.knobs[0], edit}}));
    EXPECT_TRUE(
        reports(*console, [&](const Event& event) { return mentions(event.text, {"refused", edit.key}); }));
  }
  EXPECT_EQ(gate_of(*console), Settings{}.tracking.gate_sigma);
  ASSERT_TRUE(raw.insist(kWiderGate));
  EXPECT_TRUE(eventually([&] { return gate_of(*console) == 9; }));
}

TEST(Attaching, NothingPrivateCrossesAndPicturesGoOnlyToThoseWhoLook) {
  Service service;
  service.start({"alerts.email.user=hush-login", "profiling.output_dir=hush-folder"});
  RawConsole raw(service.way_in());
  ASSERT_TRUE(eventually([&] { return raw.count(Kind::kTracks) > 20; }));
  EXPECT_EQ(raw.count(Kind::kStep), 0);
  ASSERT_TRUE(eventually([&] {
    raw.look(pack(Look{.console = RawConsole::kName}));
    return raw.count(Kind::kIntroduction) > 0 && raw.count(Kind::kStep) > 20;
  }));
  EXPECT_EQ(raw.count(Kind::kPicture), 0);
  const std::string heard = raw.heard();
  EXPECT_NE(heard.find("flock.yaml"), std::string::npos);
  EXPECT_EQ(heard.find("hush-"), std::string::npos);
  EXPECT_EQ(heard.find(service.folder.path().filename()), std::string::npos);
}

TEST(Attaching, MalformedMessagesAreCountedAndTrackingGoesOn) {
  Service service;
  service.start({"network.allow_changes=true"});
  const auto console = attach(service.way_in());
  RawConsole raw(service.way_in());
  ASSERT_TRUE(raw.insist({}, 3));
  Message cut = pack(Look{.console = 9});
  cut.body.pop_back();
  raw.look(cut);
  raw.look({200, "what"});
  raw.look(pack(Look{.console = 9, .run = raw.beat().run, .region = Region{3, 0, 0, 9, 9, 9}}));
  raw.look(pack(Look{.console = 9, .region = Region{0, -5, 0, 1 << 30, 9, 9}}));
  raw.change(pack(Look{}));
  ASSERT_TRUE(raw.insist({.cameras = {{.camera = 3, .masks = std::vector<Polygon>()}}}));
  EXPECT_TRUE(eventually([&] { return console->network()->refused == 6; })) << console->network()->refused;
  EXPECT_TRUE(steps_on(*console));
  EXPECT_EQ(service.stop().status, 0);
}

TEST(Attaching, ALostLinkIsPlainAndMendsItself) {
  Service service;
  service.start();
  const auto console = attach(service.way_in());
  ASSERT_TRUE(steps_on(*console));
  service.freeze();
  const auto of_link = [](bool open, const char* words) {
    return [=](const Event& event) {
      return event.alert && event.alert->open == open && event.alert->level == AlertLevel::kCritical &&
             mentions(event.text, {words});
    };
  };
  ASSERT_TRUE(reports(*console, of_link(true, "does not answer")));
  EXPECT_EQ(console->contact(), Contact::kLost);
  EXPECT_EQ(console->network(), nullptr);
  EXPECT_FALSE(console->load().process_bytes);
  for (const CameraStatus& camera : console->newest()->cameras) EXPECT_EQ(camera.state, CameraState::kLost);

  service.thaw();
  EXPECT_TRUE(reports(*console, of_link(false, "answers again")));
  EXPECT_TRUE(
      shows(*console, [](const Snapshot& step) { return step.cameras[0].state == CameraState::kWatching; }));
  EXPECT_EQ(console->contact(), Contact::kWhole);

  service.kill();
  service.start();
  EXPECT_TRUE(eventually([&] { return console->contact() == Contact::kSuperseded; }));
}

TEST(Attaching, WaitingSaysForWhatAndCanBeGivenUp) {
  const Service never_started;
  const auto give_up = [](const std::string&) { return false; };
  EXPECT_TRUE(mentions(refusal_of([&] { attach_to_engine(never_started.way_in(), give_up); }),
                       {"the engine at", never_started.address}));
}

}  // namespace
}  // namespace voxwatch::testing
