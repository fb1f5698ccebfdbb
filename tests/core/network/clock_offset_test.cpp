#include "core/network/clock_offset.h"

#include <gtest/gtest.h>

#include <random>

namespace voxwatch {
namespace {

constexpr std::int64_t kMs = 1'000'000, kS = 1000 * kMs;

// The other machine started 500 s earlier. The UTC here is 3 s ahead, and gains 40 parts in a million.
ClockReading here(std::int64_t true_ns) {
  const std::int64_t gained = true_ns / 25'000;
  return {100 * kS + true_ns + gained, 1'800'000'003 * kS + true_ns + gained};
}

ClockReading there(std::int64_t true_ns) {
  return {600 * kS + true_ns, 1'800'000'000 * kS + true_ns};
}

// For 1000 s. The link takes 2 ms; on the way out most messages also wait behind others.
ClockOffset after_exchanges(bool ptp) {
  ClockOffset offset(ptp);
  std::mt19937 random(5);
  for (std::int64_t now = 0; now <= 1000 * kS; now += 100 * kMs) {
    const std::int64_t out =
        2 * kMs + (random() % 4 == 0 ? 0 : static_cast<std::int64_t>(random() % 30) * kMs);
    offset.add({here(now), there(now + out), here(now + out + 2 * kMs)});
  }
  return offset;
}

TEST(ClockOffset, FollowsADriftingClockThroughQueues) {
  const ClockOffset offset = after_exchanges(false);
  EXPECT_NEAR(static_cast<double>(offset.steady_ns_to_here().value_or(0)) / 1e9, -499.96, 0.0003);
  EXPECT_NEAR(offset.utc_ahead_s().value_or(0), 3.04, 0.0003);
  EXPECT_GE(offset.delay_ms().value_or(0), 2);
}

TEST(ClockOffset, WithPtpBelievesUtcAndStillShowsWhatItMeasures) {
  const ClockOffset offset = after_exchanges(true);
  EXPECT_EQ(offset.steady_ns_to_here(), -503 * kS);
  EXPECT_NEAR(offset.utc_ahead_s().value_or(0), 3.04, 0.0003);
}

TEST(ClockOffset, IgnoresAnAnswerFromBeforeItsQuestion) {
  ClockOffset offset(false);
  offset.add({here(kS), there(0), here(0)});
  offset.add({here(0), {std::numeric_limits<std::int64_t>::min(), 0}, here(kS)});
  EXPECT_FALSE(offset.steady_ns_to_here());
}

}  // namespace
}  // namespace voxwatch
