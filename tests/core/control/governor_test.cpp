#include <gtest/gtest.h>

#include <random>

#include "tests/core/control/machine.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

const std::vector<WorkerFacts> kGpuAndCpu{{"gpu0", "", true}, {"cpu"}};

TEST(Governor, AMachineThatKeepsUpIsLeftAloneEvenAfterAHiccup) {
  Machine machine(8);
  machine.run(10, 0.85);
  machine.run(0.2, 3);
  EXPECT_TRUE(machine.run(10, 0.85).decisions.empty());
}

TEST(Governor, TwiceTheWorkIsMetByScaleWithinThreeSecondsAndQualityComesBack) {
  Machine machine(20);
  const Regime loaded = machine.run(3, 2);
  EXPECT_LT(machine.latency_ms, 50);
  EXPECT_NEAR(loaded.scale, 0.5, 1e-9);
  EXPECT_EQ(machine.shed(), 0);
  EXPECT_TRUE(mentions(loaded.given_up, {"scale is 0.50"}));
  EXPECT_TRUE(mentions(loaded.decisions.front().why, {"120 ms against 50", "cpu is 100% busy"}));

  const Regime& eased = machine.run(15, 0.5);
  EXPECT_EQ(eased.scale, 1);
  EXPECT_EQ(eased.drop_rate, 0);
  EXPECT_EQ(eased.given_up, "");
}

// Half of what it can carry reads as a load of 82%.
TEST(Governor, OnALifelikeMachineTwiceTheWorkBringsNoLateSpellAndQualityIsBackInTenSeconds) {
  for (int seed = 0; seed < 8; ++seed) {
    for (const double fixed_cost : {0.1, 0.3, 0.5, 0.7, 1.0}) {
      SCOPED_TRACE(std::format("seed {}, fixed cost {}", seed, fixed_cost));
      Machine machine(20, {{"worker", "", fixed_cost == 1}});
      machine.lifelike = true;
      machine.random.seed(seed);
      machine.fixed_cost = fixed_cost;
      machine.settings.adaptive.dropping.priority_cameras = "[0, 1]";
      machine.run(4, 0.5);
      machine.run(3, 2);
      machine.late_ticks = 0;
      machine.run(57, 2);
      EXPECT_LE(machine.late_ticks, 5);
      EXPECT_LE(machine.shed(), 14);
      if (machine.shed() > 0) {
        EXPECT_LT(machine.regime().workers[0].load, 0.92);
      }
      EXPECT_EQ(machine.run(10, 0.5).given_up, "");
    }
  }
}

TEST(Governor, ACameraIsNotTakenBackUntilItWouldFit) {
  Machine machine(5, {{"gpu0", "", true}});
  machine.bus_bound = true;
  machine.settings.adaptive.dropping.enabled = false;
  machine.cameras[3].pixels *= 4;
  machine.run(3, 1.1);
  ASSERT_TRUE(machine.regime().cameras[3].shed);
  EXPECT_EQ(std::ranges::count(machine.run(100, 0.7).decisions, Lever::kShedding, &Decision::lever), 1);
  EXPECT_EQ(machine.run(1.5, 0.5).given_up, "");
}

TEST(Governor, RoomIsNotGivenAwayAgainWhileCamerasAwaitTheirKeyFrames) {
  Machine machine(12, {{"gpu0", "", true}});
  machine.bus_bound = true;
  machine.key_frame_s = 4;
  machine.settings.adaptive.dropping.enabled = false;
  machine.run(3, 3);
  ASSERT_EQ(machine.shed(), 9);
  machine.late_ticks = 0;
  machine.run(20, 1.5);
  EXPECT_EQ(machine.shed(), 6);
  EXPECT_EQ(machine.late_ticks, 0);
}

TEST(Governor, ALullInAHeavyLoadBringsNoCameraBack) {
  Machine machine(20, {{"gpu0", "", true}});
  machine.bus_bound = true;
  machine.run(20, 2.4);
  const int shed = machine.shed();
  machine.run(1, 1.7);
  EXPECT_EQ(machine.shed(), shed);
  machine.run(20, 1.7);
  EXPECT_LT(machine.shed(), shed);
}

TEST(Governor, ARecoveryThatWasUndoneWaitsUnlessTheDemandFalls) {
  Machine machine(8, {{"gpu0", "", true}});
  machine.bus_bound = true;
  machine.settings.adaptive.dropping.enabled = false;
  machine.run(3, 1.2);
  ASSERT_EQ(machine.run(3, 0.85).given_up, "");
  machine.run(3, 1.2);
  EXPECT_NE(machine.run(10, 0.85).given_up, "");
  EXPECT_EQ(machine.run(0.2, 0.4).given_up, "");
}

TEST(Pressure, FramesThatPileUpInADeepQueueCountAsLost) {
  const auto after_a_second_at = [](double load) {
    PressureGauge gauge;
    Pressure pressure;
    for (int i = 1; i <= 10; ++i) {
      const Reading reading{.wall_s = 0.1 * i, .latency_ms = 300, .workers = {{.load = load}}};
      pressure = gauge.judge(reading, kGpuAndCpu, {});
    }
    return pressure;
  };
  EXPECT_TRUE(after_a_second_at(1).losing);
  EXPECT_TRUE(after_a_second_at(0.8).over);
  EXPECT_FALSE(after_a_second_at(0.8).losing);
}

TEST(Governor, TheScaleReversesAtMostTwiceAMinuteUnderAnyLoad) {
  std::mt19937 random(7);
  Machine machine(6);
  for (int spell = 0; spell < 200; ++spell)
    machine.run(1 + random() % 8, 0.2 + 0.2 * static_cast<double>(random() % 10));
  std::vector<double> reversals_s;
  double direction = 0;
  for (std::size_t i = 1; i < machine.scales.size(); ++i) {
    const double change = machine.scales[i] - machine.scales[i - 1];
    if (change * direction < 0) reversals_s.push_back(Machine::kTickS * static_cast<double>(i));
    if (change != 0) direction = change;
  }
  ASSERT_GT(reversals_s.size(), 6U);
  for (std::size_t i = 2; i < reversals_s.size(); ++i) EXPECT_GE(reversals_s[i] - reversals_s[i - 2], 59.9);
}

TEST(Governor, TheScaleKeepsItsBoundsAndSparesTheValuableCameras) {
  Machine machine(4);
  machine.cameras[2].role = CameraRole::kMonitoring;
  machine.settings.adaptive.quality.max_scale = 0.9;
  machine.settings.adaptive.quality.min_scale = 0.75;
  EXPECT_EQ(machine.regime().cameras[2].coarseness, 2);
  EXPECT_EQ(machine.regime().scale, 0.875);
  EXPECT_EQ(machine.regime().given_up, "");
  EXPECT_EQ(machine.run(5, 1.5).scale, 0.75);
  machine.settings.adaptive.quality.enabled = false;
  EXPECT_EQ(machine.run(0.1, 1.5).scale, 1);
}

TEST(Governor, RaisingTheHighestScaleIsFollowedAtOnce) {
  Machine machine(4);
  machine.settings.adaptive.quality.max_scale = 0.5;
  EXPECT_EQ(machine.run(1, 0.2).scale, 0.5);
  machine.settings.adaptive.quality.max_scale = 1;
  EXPECT_EQ(machine.run(0.1, 0.2).scale, 1);
}

TEST(Governor, ALowerTargetRateIsMetByDroppingAlone) {
  Machine machine(20);
  machine.settings.adaptive.quality.target_fps = 15;
  const Regime& regime = machine.run(5, 1.05);
  EXPECT_GT(regime.drop_rate, 0);
  EXPECT_EQ(regime.scale, 1);
}

TEST(Governor, DroppingKeepsItsRateSparesPriorityCamerasAndLeavesThreeInEveryStep) {
  constexpr int kSteps = 2000;
  for (int count = 2; count <= 9; ++count) {
    SCOPED_TRACE(count);
    Machine machine(count + 1);
    machine.working.back() = false;
    machine.settings.adaptive.dropping = {.max_drop_rate = 0.6, .priority_cameras = "[c1]"};
    machine.settings.adaptive.priorities.enabled = false;
    const Regime& regime = machine.run(5, 50);
    std::vector<int> drops(count);
    for (int step = -kSteps / 2; step < kSteps / 2; ++step) {
      int left = count;
      for (int i = 0; i < count; ++i) {
        drops[i] += regime.drops(i, step) ? 1 : 0;
        left -= regime.drops(i, step) ? 1 : 0;
      }
      ASSERT_GE(left, std::min(count, 3));
    }
    EXPECT_EQ(drops[1], 0);
    EXPECT_LE(std::ranges::max(drops), 0.605 * kSteps);
    EXPECT_EQ(drops[0] > 0, count > 3);
  }
}

TEST(Governor, AtTheBusItShedsTheLowestCamerasAndLeavesTheScale) {
  Machine machine(8, {{"gpu0", "", true}});
  machine.bus_bound = true;
  machine.cameras[0].role = CameraRole::kMonitoring;
  machine.cameras[4].role = CameraRole::kVerification;
  const Regime loaded = machine.run(3, 1.7);
  EXPECT_EQ(loaded.scale, 1);
  EXPECT_EQ(machine.shed(), 2);
  EXPECT_TRUE(loaded.cameras[0].shed && loaded.cameras[4].shed);
  EXPECT_TRUE(mentions(loaded.given_up, {"'c0' and 'c4' are left out"}));
  const auto shedding = std::ranges::find(loaded.decisions, Lever::kShedding, &Decision::lever);
  EXPECT_TRUE(mentions(shedding->why, {"the bus to gpu0", "scale cannot help"}));
  EXPECT_EQ(machine.run(10, 0.5).given_up, "");
}

TEST(Governor, WhereDecodingIsTheLimitOnlySheddingIsTriedAndThreeCamerasStay) {
  Machine machine(6);
  machine.settings.adaptive.dropping.priority_cameras = "[5]";
  machine.decoding = 5;
  const Regime& regime = machine.run(10, 0.3);
  EXPECT_EQ(machine.shed(), 3);
  EXPECT_FALSE(regime.cameras[5].shed);
  EXPECT_EQ(regime.drop_rate, 0);
  EXPECT_EQ(regime.scale, 1);
}

TEST(Streams, RiseWhileFramesWaitUnderPressureAndFallWhenUnused) {
  StreamController controller(4);
  const StreamSettings bounds{true, 3, 6};
  double now_s = 0;
  const auto after = [&](int seconds, const Pressure& pressure, const WorkerReading& worker) {
    int streams = 0;
    for (int i = 0; i < 10 * seconds; ++i)
      streams = controller.update(pressure, worker, bounds, now_s += 0.1);
    return streams;
  };
  EXPECT_EQ(after(20, {}, {.waited_share = 0.9, .most_streams_busy = 4}), 4);
  EXPECT_EQ(after(5, {.over = true}, {.waited_share = 0.9, .most_streams_busy = 4}), 6);
  EXPECT_EQ(after(9, {}, {.most_streams_busy = 1}), 6);
  EXPECT_EQ(after(30, {}, {.most_streams_busy = 1}), 3);
}

TEST(Balancer, StaticPartsTheCamerasAmongTheGpusAndRoundRobinDealsToAll) {
  Machine machine(6, {{"gpu0", "", true}, {"gpu1", "", true}, {"cpu"}});
  machine.settings.adaptive.balancing.strategy = Balancing::kStatic;
  machine.slowness[1] = 0.1;
  machine.run(60, 1.6);
  EXPECT_EQ(std::tuple(machine.on(0), machine.on(1), machine.on(2)), std::tuple(3, 3, 0));
  machine.settings.adaptive.balancing.strategy = Balancing::kRoundRobin;
  machine.run(1, 1);
  EXPECT_EQ(std::tuple(machine.on(0), machine.on(1), machine.on(2)), std::tuple(2, 2, 2));
}

TEST(Balancer, DynamicMovesOneCameraInAnIntervalUntilNoMoveGains) {
  Machine machine(20, kGpuAndCpu);
  machine.slowness[1] = 4;
  machine.run(30, 0.5);
  EXPECT_EQ(machine.on(1), 0);
  machine.run(15, 0.85);
  EXPECT_EQ(machine.on(1), 2);
  const Regime& settled = machine.run(300, 0.85);
  EXPECT_EQ(machine.on(1), 4);
  EXPECT_EQ(std::ranges::count(settled.decisions, Lever::kBalance, &Decision::lever), 4);
}

TEST(Balancer, PinnedCamerasAndThoseDecodedOnTheGpuStayWhereTheyAre) {
  Machine machine(4, kGpuAndCpu);
  machine.cameras[1].on_device = machine.cameras[2].on_device = true;
  machine.settings.adaptive.balancing.pinned = "{c0: gpu0, c2: cpu}";
  const Regime& regime = machine.run(100, 0.88);
  EXPECT_EQ(machine.on(1), 1);
  EXPECT_EQ(regime.cameras[3].worker, 1);
  EXPECT_TRUE(regime.cameras[0].pinned);
}

TEST(Balancer, WithoutMigrationOnlyAFailureMovesACamera) {
  Machine machine(4, kGpuAndCpu);
  machine.settings.adaptive.balancing.migration_enabled = false;
  machine.settings.adaptive.balancing.pinned = "{c0: gpu0}";
  machine.run(100, 0.88);
  EXPECT_EQ(machine.on(1), 0);
  machine.failed[0] = true;
  EXPECT_TRUE(mentions(machine.run(0.1, 0.5).decisions.back().why, {"gpu0 has failed"}));
  EXPECT_EQ(machine.on(1), 4);
}

TEST(Governor, NamesTheCamerasAndWorkersThatAreNotThere) {
  Machine machine(2);
  machine.settings.adaptive.dropping.priority_cameras = "[1, 2]";
  machine.settings.adaptive.balancing.pinned = "{c0: gpu7}";
  const auto notes =
      Governor(machine.cameras, machine.workers, machine.settings).unknown_names(machine.settings);
  ASSERT_EQ(notes.size(), 2U);
  EXPECT_TRUE(mentions(notes[0], {"priority_cameras", "'2'"}));
  EXPECT_TRUE(mentions(notes[1], {"'gpu7'", "only cpu"}));
}

}  // namespace
}  // namespace voxwatch::testing
