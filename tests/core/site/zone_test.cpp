#include <gtest/gtest.h>

#include "core/site/site_file.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

constexpr std::string_view kZones = R"(
- {name: yard, box: {min: [-3, 1], max: [5, 2.5]}, height: [0, 10]}
- {name: 'no: "rotor"', cylinder: {centre: [10, 20], radius: 5}, height: [30, 55], level: Critical}
- {name: ell, polygon: [[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]], height: [-1, 1]}
)";

// The zones start on line 2.
Site site_with(std::string_view zones) {
  return read_site(ScratchFolder().write("site.yaml", "zones:" + std::string(zones) + "\ncameras: []"));
}

std::string refusal(const std::string& keys) {
  return refusal_of([&] { site_with("\n- {name: a, " + keys + "}"); });
}

TEST(Zones, EachShapeHoldsWhatTheFileSays) {
  const std::vector<Zone> zones = site_with(kZones).zones;
  ASSERT_EQ(zones.size(), 3);
  EXPECT_TRUE(zones[0].contains({4.9, 2.4, 9.9}));
  EXPECT_FALSE(zones[0].contains({4.9, 2.6, 9.9}));
  EXPECT_FALSE(zones[0].contains({4.9, 2.4, 10.1}));
  EXPECT_EQ(zones[0].level, AlertLevel::kWarning);
  EXPECT_TRUE(zones[1].contains({13, 23.9, 31}));
  EXPECT_FALSE(zones[1].contains({13, 24.1, 31}));
  EXPECT_FALSE(zones[1].contains({10, 20, 29}));
  EXPECT_EQ(zones[1].level, AlertLevel::kCritical);
  EXPECT_TRUE(zones[2].contains({0.5, 3, 0}));
  EXPECT_FALSE(zones[2].contains({2, 2, 0}));
}

TEST(Zones, SurviveBeingWritten) {
  const ScratchFolder folder;
  const Site site = site_with(kZones);
  write_site(site, folder / "saved.yaml");
  EXPECT_TRUE(read_site(folder / "saved.yaml").zones == site.zones);
}

TEST(Zones, AFlawIsToldWithItsPlaceAndCause) {
  const std::string disc = "cylinder: {centre: [0, 0], radius: 1}";
  EXPECT_TRUE(
      mentions(refusal("box: {min: [0, 5], max: [1, 4]}"), {":2:18", "zones[0].box", "y runs from 5 to 4"}));
  EXPECT_TRUE(mentions(refusal("cylinder: {centre: [0, 0], radius: 0}"), {"radius must be above 0"}));
  EXPECT_TRUE(mentions(refusal("cylinder: {center: [0, 0]}"), {"did you mean 'centre'?"}));
  EXPECT_TRUE(mentions(refusal("polygon: [[0, 0], [1, 1]]"), {"3 to 1000 corners, but has 2"}));
  EXPECT_TRUE(mentions(refusal("polygon: [[0, 0], [0.1, 0.3], [0.3, 0.9]]"), {"on one line"}));
  EXPECT_TRUE(mentions(refusal("height: [0, 1]"), {"box, cylinder or polygon"}));
  EXPECT_TRUE(mentions(refusal(disc + ", polygon: [[0, 0]]"), {"one shape"}));
  EXPECT_TRUE(mentions(refusal(disc), {"'height' is missing"}));
  EXPECT_TRUE(mentions(refusal(disc + ", height: 5"), {"[floor, ceiling]"}));
  EXPECT_TRUE(mentions(refusal(disc + ", height: [9, 2]"), {"zones[0].height", "at 9 and 2"}));
  EXPECT_TRUE(mentions(refusal(disc + ", height: [0, 2], level: high"), {"warning or critical"}));
  const std::string sound = "\n- {name: a, height: [0, 1], " + disc + "}";
  EXPECT_TRUE(mentions(refusal_of([&] { site_with(sound + sound); }), {":3:10", "line 2", "'a'"}));
}

}  // namespace
}  // namespace voxwatch::testing
