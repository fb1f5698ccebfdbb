#include "core/files/spelling.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

TEST(Spelling, ANameIsTheSameHoweverItsAccentsAreStored) {
  EXPECT_TRUE(is_same_name("Su\u0308d", "S\u00FCd"));
  EXPECT_FALSE(is_same_name("Sud", "S\u00FCd"));
  EXPECT_FALSE(is_same_name("sud", "Sud"));
  EXPECT_FALSE(is_same_name("S\xFC", "S\xFD"));
}

TEST(Spelling, FindsAFileThatCameFromAMacOrFromWindows) {
  const ScratchFolder folder;
  const auto file = folder.write("Vide\u0301os/SU\u0308D.MP4", "");
  EXPECT_EQ(PathSpeller().as_on_disk(folder / "vid\u00E9os/s\u00FCd.mp4"), file);
  EXPECT_EQ(PathSpeller().as_on_disk(folder / "vid\u00E9os/sud.mp4"), folder / "vid\u00E9os/sud.mp4");
}

TEST(Spelling, DoesNotChooseBetweenTwo) {
  const ScratchFolder folder;
  folder.write("North.mp4", "");
  const auto exact = folder.write("NORTH.mp4", "");
  EXPECT_EQ(PathSpeller().as_on_disk(exact), exact);
  EXPECT_EQ(PathSpeller().as_on_disk(folder / "north.mp4"), folder / "north.mp4");
}

}  // namespace
}  // namespace voxwatch::testing
