#include "core/scoring/path_table.h"

#include <gmock/gmock.h>

#include "core/files/input_error.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<Path> read(std::string_view table) {
  const testing::ScratchFolder folder;
  return read_paths(folder.write("paths.csv", table));
}

TEST(PathTable, GroupsRowsByIdAndSortsThemByTime) {
  const std::vector<Path> paths = read("time,id,x,y,z,vx\n2,kite,4,5,6,0\n1,7,0,0,0,0\n1,kite,1,2,3,0\n");
  ASSERT_EQ(paths.size(), 2);
  ASSERT_EQ(paths[0].size(), 2);
  EXPECT_EQ(paths[0][0].time_s, 1);
  EXPECT_EQ(paths[0][0].position, (Vec3{1, 2, 3}));
  EXPECT_EQ(paths[0][1].position, (Vec3{4, 5, 6}));
}

TEST(PathTable, TakesATableWithNoIdForOnePath) {
  const std::vector<Path> paths = read("time,x,y,z\n1,0,0,0\n2,1,1,1\n");
  ASSERT_EQ(paths.size(), 1);
  EXPECT_EQ(paths[0].size(), 2);
}

TEST(PathTable, PassesOverRowsWithNoPosition) {
  const std::vector<Path> paths = read("time,id,x,y,z\n1,a,0,0,0\n2,a,,,\n2,b,NaN,NaN,NaN\n3,a,1,1,1\n");
  ASSERT_EQ(paths.size(), 1);
  ASSERT_EQ(paths[0].size(), 2);
  EXPECT_EQ(paths[0][1].time_s, 3);
}

TEST(PathTable, RefusesAnObjectInTwoPlacesAtOnce) {
  EXPECT_THAT([] { read("time,id,x,y,z\n1.5,a,0,0,0\n1.5,a,1,1,1\n"); },
              ThrowsMessage<InputError>(HasSubstr("paths.csv: id 'a' has two positions at time 1.5")));
  EXPECT_THAT([] { read("time,track,x,y,z\n1,a,0,0,0\n1,b,1,1,1\n"); },
              ThrowsMessage<InputError>(HasSubstr("no column 'id'")));
}

TEST(PathTable, NamesTheLineOfAMissingValue) {
  EXPECT_THAT([] { read("time,id,x,y,z\n1,a,0,0,0\n2,a,0,nan,0\n"); },
              ThrowsMessage<InputError>(HasSubstr("paths.csv:3")));
  EXPECT_THAT([] { read("time,id,x,y,z\n1,,0,0,0\n"); }, ThrowsMessage<InputError>(HasSubstr("paths.csv:2")));
}

}  // namespace
}  // namespace voxwatch
