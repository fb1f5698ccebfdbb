// The estimators of capture time, the back-off and the steps' deadlines, all on fake clocks.
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <random>

#include "core/capture/backoff.h"
#include "core/capture/capture_clock.h"
#include "core/engine/collator.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

constexpr double kPeriodS = 1 / 30.0;
constexpr double kLeastDelayS = 0.08;

class Dating : public ::testing::Test {
 protected:
  // The worst error over so many seconds, against the capture time and `late_s`.
  double play(double seconds, double late_s = kLeastDelayS) {
    double worst_s = 0;
    for (const double until_s = now_s_ + seconds; now_s_ < until_s; now_s_ += kPeriodS) {
      arrival_s_ = std::max({arrival_s_, now_s_ + kLeastDelayS + jitter_s_(random_), held_until_s_});
      FrameStamps frame{arrival_s_};
      if (stamped_) frame.stamp_s = now_s_ * rate_ + offset_s_;
      if (clock_error_s_) frame.stated_s = now_s_ + *clock_error_s_;
      worst_s = std::max(worst_s, std::abs(clock_.time_of(frame) - now_s_ - late_s));
    }
    return worst_s;
  }

  std::string notices() {
    std::string all;
    for (const std::string& notice : clock_.take_notices()) all += notice;
    return all;
  }

  CaptureClock clock_;
  std::mt19937 random_{1};
  std::exponential_distribution<double> jitter_s_{1 / 0.015};
  double now_s_ = 5000, arrival_s_ = 0, held_until_s_ = 0;
  double rate_ = 1, offset_s_ = -777;
  bool stamped_ = true;
  std::optional<double> clock_error_s_;
};

TEST_F(Dating, ArrivalsGiveOffsetAndDriftThroughJitter) {
  for (const double drift : {0.0, 200e-6, -1000e-6}) {
    clock_.reconnect();
    rate_ = 1 + drift;
    play(2);
    EXPECT_LT(play(30), 0.012) << drift;
    EXPECT_LT(play(1800), 0.001) << drift;
  }
  EXPECT_EQ(notices(), "");
  EXPECT_EQ(clock_.take_missed(), 0);
}

TEST_F(Dating, ABacklogDoesNotMoveTheTimes) {
  play(20);
  held_until_s_ = now_s_ + 1.8;
  EXPECT_LT(play(10), 0.002);
}

TEST_F(Dating, StampsThatJumpOrRestartAreFollowed) {
  play(20);
  for (const double jump_s : {3600.0, -9000.0, 0.2, -0.2}) {
    offset_s_ += jump_s;
    EXPECT_LT(play(5), 0.21) << jump_s;
    EXPECT_LT(play(20), 0.005) << jump_s;
  }
  EXPECT_TRUE(mentions(notices(), {"timestamps that jumped"}));
}

TEST_F(Dating, AGapInTheStampsCountsTheMissingFrames) {
  play(2);
  now_s_ += 4 * kPeriodS;
  play(2);
  EXPECT_EQ(clock_.take_missed(), 4);
}

TEST_F(Dating, AStatedTimeIsTakenAndItsDelayServesTheNextConnection) {
  clock_error_s_ = 0;
  EXPECT_LT(play(10, 0), 1e-9);
  clock_.reconnect();
  clock_error_s_.reset();
  offset_s_ = 12;
  play(2);
  EXPECT_LT(play(5, 0), 0.003);
}

TEST_F(Dating, AClockIsNotBelievedWhileItIsPlainlyWrong) {
  for (const double error_s : {-3600.0, 0.5}) {
    clock_error_s_ = error_s;
    play(2);
    EXPECT_LT(play(5), 0.003);
    EXPECT_TRUE(mentions(notices(), {error_s < 0 ? "3600.08 s behind" : "0.42 s ahead of"}));
    clock_error_s_ = 0;
    EXPECT_LT(play(5, 0), 1e-9);
    EXPECT_TRUE(mentions(notices(), {"plausible clock again"}));
  }
}

TEST_F(Dating, FramesWithNoStampsAreSteadiedByTheirRhythm) {
  stamped_ = false;
  jitter_s_ = std::exponential_distribution<double>(1 / 0.003);
  play(2);
  EXPECT_LT(play(5), 0.003);
  now_s_ += 7.3 * kPeriodS;
  EXPECT_LT(play(2), 0.02);
  EXPECT_LT(play(2), 0.003);
}

TEST(Backoff, DoublesUpToItsLimitAndBeginsAgainAfterAConnectionThatHeld) {
  Backoff backoff(2);
  for (const double wait_s : {0.1, 0.2, 0.4, 0.8, 1.6, 2.0, 2.0}) EXPECT_DOUBLE_EQ(backoff.wait_s(0), wait_s);
  EXPECT_DOUBLE_EQ(backoff.wait_s(1.5), 0.5);
  EXPECT_DOUBLE_EQ(backoff.wait_s(60), 0);
  EXPECT_DOUBLE_EQ(backoff.wait_s(0), 0.2);
}

// Ten steps a second, with a grace of one.
class Deadline : public ::testing::Test {
 protected:
  Deadline() {
    collator_.close_steps_at(
        {.now_s = [this] { return now_s_.load(); }, .steps_per_s = 10, .grace_s = 0.1, .real_time = true});
  }

  bool send(int camera, std::int64_t step, double delay_s = 0) {
    const auto ticket = collator_.offer(camera, {step, step + 1, delay_s});
    if (ticket) collator_.deliver(camera, *ticket, {});
    return ticket.has_value();
  }

  // Lets time pass until the step closes.
  CollatedStep take_in_time() {
    auto step = std::async(std::launch::async, [&] { return collator_.take(false); });
    while (step.wait_for(10ms) != std::future_status::ready) now_s_ = now_s_ + 0.02;
    return step.get().value();
  }

  std::atomic<double> now_s_ = 0;
  Collator collator_{2, 2};
};

TEST_F(Deadline, ALateCameraIsAwaitedOnceThenLostThenTakenBack) {
  send(0, 0);
  EXPECT_EQ(take_in_time().arrivals.size(), 1U);
  EXPECT_GE(now_s_, 0.1);
  for (int step = 1; step <= 6; ++step) {  // the clock stands, so a wait would never end
    send(0, step);
    EXPECT_EQ(collator_.take(false)->endings[1] == CameraState::kLost, step >= 5);
  }
  EXPECT_FALSE(send(1, 2));
  send(0, 7);
  EXPECT_TRUE(send(1, 7));
  const CollatedStep step = collator_.take(false).value();
  EXPECT_EQ(step.arrivals.size(), 2U);
  EXPECT_FALSE(step.endings[1]);
  EXPECT_EQ(step.drops[1].late, 1);
}

TEST_F(Deadline, ItFollowsACameraWithASteadyDelayAndTheOtherLosesNothing) {
  send(1, 0, 0.7);
  for (int step = 0; step <= 7; ++step) send(0, step);  // further ahead than its lead
  collator_.take(false);
  auto step = std::async(std::launch::async, [&] { return collator_.take(false); });
  now_s_ = 0.85;
  EXPECT_EQ(step.wait_for(300ms), std::future_status::timeout);
  EXPECT_TRUE(send(1, 1, 0.75));
  EXPECT_EQ(step.get()->arrivals.size(), 2U);
}

TEST_F(Deadline, StepsGoOnWhenEveryCameraIsLostAndSkipALongPause) {
  collator_.report(0, CameraState::kLost, 3);
  collator_.report(1, CameraState::kFaulted, 0);
  const CollatedStep step = collator_.take(true).value();
  EXPECT_EQ(step.endings[0], CameraState::kLost);
  EXPECT_EQ(step.endings[1], CameraState::kFaulted);
  EXPECT_EQ(step.drops[0].source, 3);
  EXPECT_EQ(collator_.take(true)->number, 1);
  now_s_ = 3600;
  EXPECT_EQ(collator_.take(false)->number, 2);
  EXPECT_EQ(collator_.take(true)->number, 36'000);
}

}  // namespace
}  // namespace voxwatch::testing
