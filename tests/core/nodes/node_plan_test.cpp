#include "core/nodes/node_plan.h"

#include <gtest/gtest.h>

namespace voxwatch {
namespace {

// Nodes 0 and 1 can both read the first two cameras; the third is node 0's alone, and the last the engine's.
class Planning : public ::testing::Test {
 protected:
  std::vector<MoveCause> pass(double seconds) {
    std::vector<MoveCause> causes;
    for (const double end_s = now_s_ + seconds; now_s_ < end_s; now_s_ += 0.125) {
      for (const CameraMove& move : plan_.update(now_s_, nodes_, unread_, 0.9)) causes.push_back(move.cause);
    }
    return causes;
  }
  std::vector<int> places() const {
    return {plan_.node_of(0).value_or(-1), plan_.node_of(1).value_or(-1), plan_.node_of(2).value_or(-1)};
  }

  NodePlan plan_{{{0, 1}, {0, 1}, {0}, {}}, 2};
  std::vector<NodeReading> nodes_{{true, 0.5}, {true, 0.1}};
  std::vector<bool> unread_ = std::vector<bool>(4);
  double now_s_ = 0;
};

TEST_F(Planning, CamerasLeaveALostNodeAtOnceAndComeHomeOnceItIsSteady) {
  EXPECT_TRUE(pass(60).empty());
  EXPECT_FALSE(plan_.node_of(3));
  nodes_[0].connected = false;
  EXPECT_EQ(pass(0.1), std::vector(2, MoveCause::kLost));
  EXPECT_EQ(places(), (std::vector{1, 1, 0}));
  nodes_[0].connected = true;
  EXPECT_TRUE(pass(9).empty());
  EXPECT_EQ(pass(10), std::vector(2, MoveCause::kHomecoming));
  EXPECT_EQ(places(), (std::vector{0, 0, 0}));
}

TEST_F(Planning, ANodeThatStartsAMomentLateKeepsItsCameras) {
  nodes_[0].connected = false;
  EXPECT_TRUE(pass(1.5).empty());
  nodes_[0].connected = true;
  EXPECT_TRUE(pass(60).empty());
}

TEST_F(Planning, AnOverloadedNodeGivesUpOneCameraAtATimeWhichDoesNotSwingBack) {
  pass(5);
  nodes_[0].load = 1;
  EXPECT_TRUE(pass(2.5).empty());
  EXPECT_EQ(pass(1), std::vector{MoveCause::kOverloaded});
  nodes_[0].load = 0.6;
  EXPECT_TRUE(pass(200).empty());
  EXPECT_EQ(places(), (std::vector{1, 0, 0}));
}

TEST_F(Planning, NothingMovesToANodeThatIsBusyUnlessTheOtherIsLost) {
  nodes_ = {{true, 1}, {true, 0.8}};
  EXPECT_TRUE(pass(60).empty());
  nodes_[0].connected = false;
  EXPECT_EQ(pass(1).size(), 2U);
}

TEST_F(Planning, ACameraThatNoNodeCanReadIsTriedOnceOnEach) {
  unread_[1] = true;
  EXPECT_EQ(pass(200), std::vector{MoveCause::kCannotRead});
  EXPECT_EQ(places(), (std::vector{0, 1, 0}));
}

}  // namespace
}  // namespace voxwatch
