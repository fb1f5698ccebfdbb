#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <thread>

#include "core/engine/bounded_queue.h"
#include "core/engine/collator.h"
#include "core/engine/event_log.h"
#include "core/engine/tables.h"

namespace voxwatch {
namespace {

TEST(BoundedQueue, HandsOverEveryItemInOrder) {
  BoundedQueue<int> queue(2);
  const std::jthread producer([&] {
    for (int i = 0; i < 1000; ++i) queue.push(i);
    queue.close();
  });
  int taken = 0;
  while (const auto item = queue.pop()) EXPECT_EQ(*item, taken++);
  EXPECT_EQ(taken, 1000);
}

TEST(BoundedQueue, MakesRoomByDroppingTheOldest) {
  BoundedQueue<int> queue(2);
  EXPECT_EQ(queue.push_dropping(1), std::nullopt);
  EXPECT_EQ(queue.push_dropping(2), std::nullopt);
  EXPECT_EQ(queue.push_dropping(3), 1);
  EXPECT_EQ(queue.pop(), 2);
  EXPECT_EQ(queue.pop(), 3);
}

TEST(BoundedQueue, EveryItemIsTakenOrDroppedExactlyOnceWhileBothEndsRace) {
  constexpr int kItems = 20'000;
  for (const int capacity : {1, 3}) {
    BoundedQueue<int> queue(capacity);
    std::vector<int> dropped, taken;
    std::jthread producer([&] {
      for (int i = 0; i < kItems; ++i) {
        if (const auto item = queue.push_dropping(i)) dropped.push_back(*item);
      }
      queue.close();
    });
    while (const auto item = queue.pop()) taken.push_back(*item);
    producer.join();
    std::vector<int> all, expected(kItems);
    std::ranges::merge(dropped, taken, std::back_inserter(all));
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(all, expected);
  }
}

TEST(BoundedQueue, ClosingFreesAProducerAndKeepsWhatWasInside) {
  BoundedQueue<int> queue(1);
  queue.push(1);
  std::jthread producer([&] { queue.push(2); });
  queue.close();
  producer.join();
  EXPECT_EQ(queue.pop(), 1);
  EXPECT_EQ(queue.pop(), std::nullopt);
}

// A frame is known by its motion_ms.
void send(Collator& collator, int camera, std::int64_t step, double mark) {
  collator.deliver(camera, collator.announce(camera, step), {.motion_ms = mark});
}

std::vector<double> marks(const CollatedStep& step) {
  std::vector<double> found;
  found.reserve(step.arrivals.size());
  for (const Arrival& arrival : step.arrivals) found.push_back(arrival.motion_ms);
  return found;
}

TEST(Collator, AStepIsWholeOnceEachCameraHasAnnouncedALaterFrame) {
  Collator collator(2, 8);
  send(collator, 1, -3, 30);
  send(collator, 0, -3, 10);
  send(collator, 0, -3, 20);
  collator.announce(0, -2);
  collator.announce(1, 5);
  const CollatedStep step = collator.take(false).value();
  EXPECT_EQ(step.number, -3);
  EXPECT_EQ(marks(step), (std::vector<double>{10, 20, 30}));
}

TEST(Collator, GivesOrSkipsEmptyStepsAndTellsOfAnEndWithTheLastFrame) {
  Collator collator(2, 8);
  send(collator, 0, 4, 1);
  send(collator, 0, 9, 2);
  collator.end(0, CameraState::kEnded);
  collator.end(1, CameraState::kFaulted);
  using Endings = std::vector<std::optional<CameraState>>;
  EXPECT_EQ(collator.take(false).value().endings, (Endings{std::nullopt, CameraState::kFaulted}));
  const CollatedStep empty = collator.take(false).value();
  EXPECT_EQ(empty.number, 5);
  EXPECT_TRUE(empty.arrivals.empty());
  const CollatedStep last = collator.take(true).value();
  EXPECT_EQ(last.number, 9);
  EXPECT_EQ(last.endings, (Endings{CameraState::kEnded, CameraState::kFaulted}));
  EXPECT_FALSE(collator.take(false));
}

TEST(Collator, CountsADroppedFrameAndDoesNotWaitForIt) {
  Collator collator(1, 8);
  const std::uint64_t lost = collator.announce(0, 1);
  send(collator, 0, 1, 7);
  collator.drop(0, lost, &Drops::shed);
  collator.end(0, CameraState::kEnded);
  const CollatedStep step = collator.take(false).value();
  EXPECT_EQ(marks(step), std::vector<double>{7});
  EXPECT_EQ(step.drops[0].shed, 1);
  EXPECT_EQ(step.drops[0].total(), 1);
}

TEST(Collator, AStepMayHoldMoreFramesThanACameraMayLeadBy) {
  Collator collator(1, 1);
  const std::jthread camera([&] {
    for (int i = 0; i < 4; ++i) send(collator, 0, 0, i);
    collator.end(0, CameraState::kEnded);
  });
  EXPECT_EQ(marks(collator.take(false).value()), (std::vector<double>{0, 1, 2, 3}));
}

TEST(Collator, StopFreesAllWhoWait) {
  Collator collator(2, 1);
  send(collator, 0, 0, 1);
  const std::jthread ahead([&] { send(collator, 0, 1, 2); });
  auto step = std::async(std::launch::async, [&] { return collator.take(false); });
  collator.stop();
  EXPECT_FALSE(step.get());
}

TEST(PlayClock, UnpacedItHoldsNothingBack) {
  PlayClock clock(false);
  clock.start(0);
  EXPECT_TRUE(clock.wait_until(1e9));
}

TEST(PlayClock, PacedItNeverLetsAFrameGoEarly) {
  PlayClock clock(true);
  const WallClock::time_point before = WallClock::now();
  clock.start(100);
  EXPECT_TRUE(clock.wait_until(100.02));
  EXPECT_GE(milliseconds_between(before, WallClock::now()), 19.999);
}

TEST(PlayClock, ALateFrameIsDatedWhenItFellDue) {
  PlayClock clock(true);
  clock.start(100);
  EXPECT_NEAR(milliseconds_between(clock.wait_until(40).value(), clock.wait_until(90).value()), 50'000,
              0.001);
}

TEST(PlayClock, SlipsForAReaderThatIsFarBehindAndSaysSoOnce) {
  PlayClock clock(true);
  clock.start(100);
  EXPECT_FALSE(clock.allow_for(1e6));
  const WallClock::time_point before = WallClock::now();
  EXPECT_TRUE(clock.allow_for(40));
  EXPECT_LT(milliseconds_between(clock.wait_until(40).value(), before), 100);
  EXPECT_FALSE(clock.allow_for(30));
}

TEST(PlayClock, StopFreesReadersThatWaitForATimeOrThroughAPause) {
  for (const bool paused : {false, true}) {
    PlayClock clock(true);
    clock.start(0);
    clock.set_paused(paused);
    auto due = std::async(std::launch::async, [&] { return clock.wait_until(paused ? -1 : 1e10); });
    clock.stop();
    EXPECT_FALSE(due.get());
  }
}

TEST(EventLog, CountsAFloodOfNoticesButKeepsAFault) {
  EventLog log;
  for (int i = 0; i < 1007; ++i) log.add(EventKind::kNotice, "damaged");
  log.add(EventKind::kFault, "gone");
  const std::vector<Event> events = log.take();
  ASSERT_EQ(events.size(), 1002U);
  EXPECT_EQ(events[1000].text, "gone");
  EXPECT_EQ(events[1001].text, "7 more notices");
  EXPECT_TRUE(log.take().empty());
}

TEST(Tables, ATracksRowHasStandardDeviationsWhereItsHeaderSays) {
  const TrackPoint track{.id = 7,
                         .position = {1, -2, 3},
                         .velocity = {4, 5, 6},
                         .covariance = {{{{0.01, 0, 0}, {0, 0.04, 0}, {0, 0, 9}}}},
                         .extent_m = {0.5, 0.6, 1.8},
                         .cameras = 1,
                         .measured = false};
  EXPECT_EQ(
      track_rows({0.5, {track}}),
      "0.500000,7,1.00000,-2.00000,3.00000,4.00000,5.00000,6.00000,0.1000000,0.2000000,3.0000000,1,predicted,"
      "0.50000,0.60000,1.80000,0.0000000,0.0000000,0.0000000\n");
}

TEST(Tables, ADetectionsWidthAndHeightCountBothEnds) {
  const Blob blob{{10.25F, 20.5F}, {9, 20}, {11, 21}, 5, -33.5F};
  EXPECT_EQ(detection_rows({.source_time_s = 2, .blobs = {blob}}, PictureSize{64, 48}),
            "2.000000,10.250,20.500,3,2,5,-33.5,64,48\n");
}

}  // namespace
}  // namespace voxwatch
