#include "core/monitoring/regime_rule.h"

#include <gtest/gtest.h>

namespace voxwatch {
namespace {

TEST(RegimeRule, TellsAgainWhenMuchMoreIsGivenUp) {
  RegimeRule rule;
  AlertBook book;
  double now_s = 0;
  const auto reports_at = [&](double scale, double drop_rate) {
    const Regime regime{.scale = scale, .drop_rate = drop_rate, .given_up = "scale " + std::to_string(scale)};
    for (int step = 0; step < 100; ++step) rule.judge(regime, now_s += 0.1, 2, book);
    return book.take_reports();
  };
  const std::vector<Alert> first = reports_at(0.85, 0);
  ASSERT_EQ(first.size(), 1U);
  EXPECT_TRUE(reports_at(0.8, 0.1).empty());
  const std::vector<Alert> worse = reports_at(0.5, 0.25);
  ASSERT_EQ(worse.size(), 1U);
  EXPECT_EQ(worse[0].id, first[0].id);
  EXPECT_EQ(worse[0].text, "There is too much work: scale 0.500000");
  EXPECT_TRUE(reports_at(0.9, 0).empty());
}

}  // namespace
}  // namespace voxwatch
