#include <gtest/gtest.h>

#include <format>

#include "core/capture/file_source.h"
#include "core/capture/image_sequence.h"
#include "tests/core/capture/footage.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;
using Samples = std::vector<int>;
using Times = std::vector<double>;

// All that a source gives.
struct Played {
  SourceInfo info;
  Times times_s;
  std::vector<Samples> pictures;  // by rows
  std::vector<std::vector<Vec2>> points;
  std::string notices;
};

Samples samples_of(const Picture& picture) {
  Samples samples;
  for (int y = 0; y < picture.format.size.height; ++y) {
    for (int x = 0; x < picture.format.size.width; ++x) {
      samples.push_back(picture.format.bits > 8 ? picture.row<std::uint16_t>(y)[x]
                                                : picture.row<std::uint8_t>(y)[x]);
    }
  }
  return samples;
}

Played play(const fs::path& path, std::optional<double> fps = {}, std::optional<PictureSize> size = {}) {
  const auto source = open_file_source({.name = "north", .source = path, .fps = fps, .size = size});
  Played played{source->info()};
  // One buffer, so that a source which held on to it could not go on.
  const auto pool = played.info.format ? std::make_unique<PicturePool>(*played.info.format, 1) : nullptr;
  while (const auto frame = source->next(pool.get())) {
    played.times_s.push_back(frame->source_time_s);
    played.pictures.push_back(samples_of(frame->picture));
    played.points.push_back(frame->points);
  }
  for (const std::string& notice : source->take_notices()) played.notices += notice + '\n';
  return played;
}

std::string play_refusal(const fs::path& path, std::optional<double> fps = {},
                         std::optional<PictureSize> size = {}) {
  return refusal_of([&] { play(path, fps, size); });
}

std::string one_pixel_pgm(int grey) {
  return "P5 1 1 255\n" + std::string(1, static_cast<char>(grey));
}

Footage flat_clip(const std::string& codec, std::vector<std::int64_t> stamps_ms) {
  return {.codec = codec,
          .layout = "yuv420p",
          .size = {32, 32},
          .stamps_ms = std::move(stamps_ms),
          .grey = [](int frame, int /*x*/, int /*y*/) { return 40 + 20 * frame; }};
}

TEST(Video, IsTimedByItsStampsFromTheFirstFrame) {
  const ScratchFolder folder;
  for (const char* name : {"clip.mkv", "clip.mov", "12:30 %d.mkv"}) {
    const Played played = play(write_footage(folder / name, {.stamps_ms = {7000, 7040, 7050, 7500}}));
    EXPECT_EQ(played.times_s, (Times{0, 0.04, 0.05, 0.5})) << name;
    EXPECT_NEAR(played.info.last_time_s.value(), 0.5, 0.15) << name;
    EXPECT_EQ(played.notices, "") << name;
  }
}

TEST(Video, ReorderedFramesComeInTheOrderShownWithNoneLost) {
  const ScratchFolder folder;
  Footage footage = flat_clip("mpeg4", {1000, 1040, 1080, 1200, 1240, 1280, 1400});
  footage.b_frames = 2;
  for (const char* name : {"clip.mp4", "clip.ts"}) {
    const Played played = play(write_footage(folder / name, footage));
    ASSERT_EQ(played.times_s, (Times{0, 0.04, 0.08, 0.2, 0.24, 0.28, 0.4})) << name;
    for (int i = 0; i < 7; ++i) EXPECT_NEAR(played.pictures[i][0], 40 + 20 * i, 5) << name;
  }
}

TEST(Video, InAnAviWithAFineClockHasTheRateOfItsFrames) {
  const ScratchFolder folder;
  Footage footage = flat_clip("mpeg4", {});
  for (int i = 0; i < 30; ++i) footage.stamps_ms.push_back(40 * i);
  const Played played = play(write_footage(folder / "clip.avi", footage));
  EXPECT_EQ(played.info.fps, 25);
  EXPECT_EQ(played.times_s.at(29), 1.16);
}

TEST(Video, AStatedRateGivesWayToStampsWithANotice) {
  const ScratchFolder folder;
  const Played played = play(write_footage(folder / "clip.mov", {}), 100);
  EXPECT_EQ(played.times_s, (Times{0, 0.04, 0.08}));
  EXPECT_TRUE(mentions(played.notices, {"clip.mov", "at 25 frames/s", "'fps: 100' is not used"}));
}

TEST(Video, ARawStreamNeedsAStatedRate) {
  const ScratchFolder folder;
  const fs::path file = write_footage(folder / "clip.h264", flat_clip("libopenh264", {0, 40, 80}));
  EXPECT_TRUE(mentions(play_refusal(file), {"clip.h264", "no timestamps", "'fps'"}));
  EXPECT_EQ(play(file, 10).times_s, (Times{0, 0.1, 0.2}));
}

TEST(Video, IsTurnedAsAPlayerShowsIt) {
  struct Turn {
    std::array<int, 4> matrix;
    int width;
    Samples shown;
  };
  const ScratchFolder folder;
  // The stored rows are 0 1 2 and 10 11 12.
  for (const Turn& turn :
       {Turn{{0, 1, -1, 0}, 2, {10, 0, 11, 1, 12, 2}},  // clockwise: a phone held upright
        Turn{{-1, 0, 0, -1}, 3, {12, 11, 10, 2, 1, 0}}, Turn{{0, -1, 1, 0}, 2, {2, 12, 1, 11, 0, 10}},
        Turn{{-1, 0, 0, 1}, 3, {2, 1, 0, 12, 11, 10}}}) {
    for (const char* layout : {"gray", "gray16be"}) {
      const Played played =
          play(write_footage(folder / "clip.mov", {.layout = layout, .display_matrix = turn.matrix}));
      EXPECT_EQ(played.info.format.value().size.width, turn.width) << layout;
      EXPECT_EQ(played.pictures.at(0), turn.shown) << layout;
    }
  }
}

TEST(Video, ASizeFromBeforeTheTurnIsExplained) {
  const ScratchFolder folder;
  const fs::path file = write_footage(folder / "clip.mov", {.display_matrix = std::array{0, 1, -1, 0}});
  EXPECT_TRUE(mentions(play_refusal(file, {}, PictureSize{3, 2}), {"are 2 x 3", "[3, 2]", "rotation tag"}));
}

TEST(Video, KeepsTheDepthAndLevelsOfItsLuma) {
  const ScratchFolder folder;
  const Played played = play(write_footage(
      folder / "clip.mkv",
      {.codec = "ffv1", .layout = "yuv444p10le", .stamps_ms = {0}, .grey = [](int, int x, int y) {
         return 1023 * y + x - 2 * x * y;
       }}));
  EXPECT_EQ(played.info.format.value().bits, 10);
  EXPECT_EQ(played.pictures.at(0), (Samples{0, 1, 2, 1023, 1022, 1021}));
}

TEST(Video, CutShortGivesWhatItHoldsAndSaysSo) {
  const ScratchFolder folder;
  Footage footage{.size = {64, 64}, .stamps_ms = {}};
  for (int i = 0; i < 50; ++i) footage.stamps_ms.push_back(40 * i);
  footage.grey = [](int frame, int x, int y) { return (frame + x * y) % 256; };
  const fs::path file = write_footage(folder / "clip.mkv", footage);
  fs::resize_file(file, fs::file_size(file) / 2);
  const Played played = play(file);
  EXPECT_NEAR(played.times_s.size(), 25, 2);
  EXPECT_TRUE(mentions(played.notices, {"clip.mkv", "cut short"}));
}

TEST(Video, EndsOnceInterrupted) {
  const ScratchFolder folder;
  const auto source = open_file_source({.source = write_footage(folder / "clip.mkv", {})});
  PicturePool pool(source->info().format.value(), 1);
  EXPECT_TRUE(source->next(&pool));
  source->interrupt();
  EXPECT_FALSE(source->next(&pool));
}

TEST(Source, ThatIsNoFootageSaysWhatItIs) {
  const ScratchFolder folder;
  EXPECT_TRUE(mentions(play_refusal(folder / "gone.mp4"), {"gone.mp4", "No such file"}));
  EXPECT_TRUE(mentions(play_refusal(folder.write("empty.mp4", "")), {"empty.mp4", "not a video"}));
  EXPECT_TRUE(mentions(play_refusal(folder.path(), 30), {"holds no PNG"}));
  EXPECT_TRUE(mentions(play_refusal(folder.write("1.pgm", one_pixel_pgm(1))), {"single image"}));
  EXPECT_TRUE(mentions(play_refusal(folder.path()), {"no timestamps", "'fps'"}));
}

TEST(Images, AreTakenInNaturalOrderAtTheStatedRate) {
  const ScratchFolder folder;
  for (int i = 8; i <= 11; ++i) folder.write(std::format("frame{}.PGM", i), one_pixel_pgm(i));
  folder.write("._frame8.PGM", "left by macOS");
  folder.write("notes.txt", "");
  const Played played = play(folder.path(), 4);
  EXPECT_EQ(played.info.format.value().bits, 8);
  EXPECT_EQ(played.pictures, (std::vector<Samples>{{8}, {9}, {10}, {11}}));
  EXPECT_EQ(played.times_s, (Times{0, 0.25, 0.5, 0.75}));
  EXPECT_EQ(played.notices, "");
}

TEST(Images, NamedByTimesAreInTheOrderOfThoseTimes) {
  const ScratchFolder folder;
  const std::vector<fs::path> files{folder.write("0.25.png", ""), folder.write("0.5.png", ""),
                                    folder.write("2.png", ""), folder.write("10.125.png", "")};
  EXPECT_EQ(list_images(folder.path()).files, files);
}

TEST(Images, KeepAllSixteenBitsInEitherByteOrder) {
  const auto grey = [](int /*frame*/, int x, int y) { return y == 0 ? 258 + x : 65535 - x; };
  for (const auto& [codec, layout] :
       {std::pair{"png", "gray16be"}, {"tiff", "gray16le"}, {"pgm", "gray16be"}}) {
    const ScratchFolder folder;
    write_footage(folder / std::format("%d.{}", codec), {.codec = codec, .layout = layout, .grey = grey});
    const Played played = play(folder.path(), 30);
    EXPECT_EQ(played.info.format.value().bits, 16) << codec;
    EXPECT_EQ(played.pictures.at(2), (Samples{258, 259, 260, 65535, 65534, 65533})) << codec;
  }
}

TEST(Images, InColourAreWeighedAsBt601Has) {
  using namespace std::string_view_literals;
  const ScratchFolder folder;
  folder.write("1.ppm", "P6 4 1 255\n\xFF\0\0\0\xFF\0\0\0\xFF\xFF\xFF\xFF"sv);
  EXPECT_EQ(play(folder.path(), 30).pictures.at(0), (Samples{76, 150, 29, 255}));
}

TEST(Images, ADamagedOneKeepsItsPlaceInTime) {
  const ScratchFolder folder;
  write_footage(folder / "%d.png", {});
  folder.write("2.png", "damaged");
  const Played played = play(folder.path(), 10);
  EXPECT_EQ(played.times_s, (Times{0, 0.2}));
  EXPECT_TRUE(mentions(played.notices, {"2.png", "left out"}));
}

TEST(Images, AStrayAndAGapAreReported) {
  const ScratchFolder folder;
  for (const char* name : {"background.pgm", "f1.pgm", "f2.pgm", "f3.pgm", "f5.pgm"}) {
    folder.write(name, one_pixel_pgm(1));
  }
  const Played played = play(folder.path(), 1);
  EXPECT_EQ(played.times_s, (Times{0, 1, 2, 4}));
  EXPECT_TRUE(mentions(played.notices, {"'background.pgm' is passed over", "from 'f3.pgm' to 'f5.pgm'"}));
}

TEST(Images, AGapAmongNamesThatAreTimesIsToldOf) {
  const ScratchFolder folder;
  for (const char* name : {"102.900", "102.933", "102.967", "103.000", "103.033"})
    folder.write(std::string(name) + ".png", "");
  EXPECT_TRUE(list_images(folder.path()).doubts.empty());
  folder.write("103.133.png", "");
  EXPECT_TRUE(mentions(list_images(folder.path()).doubts.at(0), {"'103.033.png' to '103.133.png'"}));
}

TEST(Images, SignedSamplesKeepTheirOrder) {
  // Three pixels of 16 bits, -1, 0 and 1, and then their page.
  std::string tiff("II*\0\x0E\0\0\0\xFF\xFF\0\0\1\0\x08\0", 16);
  for (const auto& [tag, value] : std::vector<std::pair<int, char>>{
           {256, 3}, {257, 1}, {258, 16}, {262, 1}, {273, 8}, {278, 1}, {279, 6}, {339, 2}}) {
    tiff += {static_cast<char>(tag % 256), static_cast<char>(tag / 256), 3, 0, 1, 0, 0, 0, value, 0, 0, 0};
  }
  const ScratchFolder folder;
  folder.write("1.tif", tiff + std::string(4, '\0'));
  EXPECT_EQ(play(folder.path(), 30).pictures.at(0), (Samples{32767, 32768, 32769}));
}

TEST(Images, ALossThatEndsInZeroesIsNoTurnOfAMinute) {
  const ScratchFolder folder;
  for (const char* name : {"0157.png", "0158.png", "0159.png", "0700.png", "0701.png"})
    folder.write(name, "");
  EXPECT_TRUE(mentions(list_images(folder.path()).doubts.at(0), {"0700.png"}));
}

TEST(Images, AMissingNumberKeepsItsPlaceOnlyWhereTheNumbersCountFrames) {
  using Places = std::vector<std::int64_t>;
  const auto places_of = [](std::initializer_list<std::string> stems) {
    const ScratchFolder folder;
    for (const std::string& stem : stems) folder.write(stem + ".png", "");
    return list_images(folder.path()).places;
  };
  EXPECT_EQ(places_of({"5", "10", "15", "30", "35"}), (Places{0, 1, 2, 5, 6}));
  EXPECT_EQ(places_of({"57", "58", "59", "61"}), (Places{0, 1, 2, 4}));
  EXPECT_EQ(places_of({"1", "2", "10"}), (Places{0, 1, 2}));
  EXPECT_EQ(places_of({"1", "2", "3", "20260501"}), (Places{0, 1, 2, 3}));
  EXPECT_EQ(places_of({"0", "33", "66", "100", "133"}), (Places{0, 1, 2, 3, 4}));
  EXPECT_EQ(places_of({"125940", "125950", "130000", "130010", "130020"}), (Places{0, 1, 2, 3, 4}));
  EXPECT_EQ(places_of({"120040", "120050", "120100", "120110", "120130", "120140"}),
            (Places{0, 1, 2, 3, 5, 6}));
  EXPECT_EQ(places_of({"5957", "5958", "5959", "10000", "10001"}), (Places{0, 1, 2, 3, 4}));
  EXPECT_EQ(places_of({"f1", "f2", "f2 (1)", "f3", "f4"}), (Places{0, 1, 2, 3}));
}

// With nothing but an orientation in its EXIF data.
std::string tagged_jpeg(const std::string& jpeg, char orientation) {
  using namespace std::string_literals;
  return jpeg.substr(0, 2) + "\xFF\xE1\0\x22"s + "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s +
         orientation + std::string(7, '\0') + jpeg.substr(2);
}

TEST(Images, AreAllTurnedAsTheFirstOnesExifTagAsks) {
  const ScratchFolder folder;
  write_footage(folder / "%d.jpg",
                {.codec = "mjpeg", .layout = "yuvj444p", .size = {16, 8}, .grey = [](int, int x, int) {
                   return x < 8 ? 200 : 40;
                 }});
  const std::string jpeg = folder.read("1.jpg");
  folder.write("1.jpg", tagged_jpeg(jpeg, 8));  // anticlockwise, so the bright left half is shown below
  folder.write("2.jpg", tagged_jpeg(jpeg, 6));
  const Played played = play(folder.path(), 1, PictureSize{8, 16});
  ASSERT_EQ(played.pictures.size(), 3);
  for (const Samples& picture : played.pictures) EXPECT_GT(picture.back(), picture.front() + 100);
  EXPECT_TRUE(mentions(played.notices, {"2.jpg", "orientation tag", "1.jpg"}));
}

TEST(Images, AJpegThatIsCutShortIsLeftOut) {
  const ScratchFolder folder;
  write_footage(folder / "%d.jpg",
                {.codec = "mjpeg", .layout = "yuvj444p", .size = {64, 64}, .grey = [](int, int x, int y) {
                   return x * y * 37 % 256;
                 }});
  fs::resize_file(folder / "2.jpg", fs::file_size(folder / "2.jpg") * 2 / 3);
  const Played played = play(folder.path(), 1);
  EXPECT_EQ(played.times_s, (Times{0, 2}));
  EXPECT_TRUE(mentions(played.notices, {"2.jpg", "left out"}));
}

TEST(Images, ATiffStackIsRefusedButAThumbnailIsNoStack) {
  using namespace std::string_literals;
  const ScratchFolder folder;
  write_footage(folder / "%d.tif", {.codec = "tiff", .stamps_ms = {0}});
  // FFmpeg ends the file with the offset of the next page. This one has nothing but a width.
  std::string tiff = folder.read("1.tif");
  const std::size_t size = tiff.size();
  tiff[size - 4] = static_cast<char>(size % 256);
  tiff[size - 3] = static_cast<char>(size / 256);
  const auto add_page = [&](char width) {
    folder.write("1.tif", tiff + "\1\0\0\1\3\0\1\0\0\0"s + width + std::string(7, '\0'));
  };
  add_page(3);
  EXPECT_TRUE(mentions(play_refusal(folder.path(), 1), {"1.tif", "several pages"}));
  add_page(1);
  EXPECT_EQ(play(folder.path(), 1).times_s, Times{0});
}

TEST(Source, MayBeAScaledCopyOfItsCamerasSizeButOfNoOtherShape) {
  const ScratchFolder folder;
  const fs::path file = write_footage(folder / "clip.mkv", {.size = {854, 480}, .stamps_ms = {0}});
  EXPECT_TRUE(mentions(play(file, {}, PictureSize{1920, 1080}).notices,
                       {"854 x 480", "scaled copy", "[1920, 1080]"}));
  EXPECT_TRUE(mentions(play_refusal(file, {}, PictureSize{1920, 1088}), {"854 x 480", "[1920, 1088]"}));
  EXPECT_TRUE(mentions(play_refusal(file, {}, PictureSize{1080, 1920}), {"rotation tag"}));
}

TEST(Images, OfSeveralCamerasInOneFolderAreReported) {
  const ScratchFolder folder;
  for (const char* name : {"cam0_f0.pgm", "cam0_f1.pgm", "cam0_f2.pgm", "cam1_f0.pgm", "cam1_f1.pgm"}) {
    folder.write(name, one_pixel_pgm(1));
  }
  EXPECT_TRUE(
      mentions(play(folder.path(), 1).notices, {"start again at 'cam1_f0.pgm'", "folder of its own"}));
}

TEST(Images, OfAnotherSizeAreRefused) {
  const ScratchFolder folder;
  folder.write("1.pgm", one_pixel_pgm(1));
  folder.write("2.pgm", "P5 2 1 255\nab");
  EXPECT_TRUE(mentions(play_refusal(folder.path(), 30), {"2.pgm: is 2 x 1", "1.pgm is 1 x 1"}));
}

TEST(Detections, RowsOfOneTimeMakeOneFrameWhateverTheirOrder) {
  const ScratchFolder folder;
  const Played played = play(folder.write("north.CSV",
                                          "time,x,y,area\n2.1,7,8,1\n2,3.5,4,1\n2.2,NaN,NaN,\n2,-1,2,1\n"
                                          "2.3,,,\n2.1,7,8,1\n2.5,9,9,1\n"),
                             {}, PictureSize{100, 50});
  ASSERT_EQ(played.times_s, (Times{2, 2.1, 2.5}));
  ASSERT_EQ(played.points[0].size(), 2);
  EXPECT_EQ(played.points[0][0].x, -1);
  EXPECT_EQ(played.points[0][1].x, 3.5);
  EXPECT_EQ(played.points[0][1].y, 4);
  EXPECT_EQ(played.points[1].size(), 1);
  EXPECT_EQ(played.info.first_time_s, 2);
  EXPECT_EQ(played.info.last_time_s, 2.5);
}

TEST(Detections, TheRateShowsThroughRoundedTimesAndMissingRows) {
  std::string table = "time,x,y\n";
  for (int i = 0; i < 300; ++i) table += i % 10 < 7 ? std::format("{:.3f},1,1\n", i / 59.94) : "";
  EXPECT_NEAR(play(ScratchFolder().write("north.csv", table)).info.fps, 59.94, 0.1);
}

TEST(Detections, ThatStateAnotherSizeAreScaledIfItHasTheCamerasShape) {
  const ScratchFolder folder;
  const fs::path table =
      folder.write("a.csv", "time,x,y,picture_width,picture_height\n0,24.5,-0.5,50,25\n1,7,8,,\n");
  const Played played = play(table, {}, PictureSize{100, 50});
  EXPECT_EQ(played.points, (std::vector<std::vector<Vec2>>{{{49.5, -0.5}}, {{7, 8}}}));
  EXPECT_TRUE(mentions(played.notices, {"50 x 25", "scaled copy"}));
  EXPECT_EQ(play(table, {}, PictureSize{50, 25}).notices, "");
  EXPECT_TRUE(mentions(play_refusal(table, {}, PictureSize{50, 50}), {"a.csv:2:4", "50 x 25", "[50, 50]"}));
  EXPECT_TRUE(mentions(play_refusal(folder.write("b.csv", "time,x,y,picture_width\n0,1,1,50\n")),
                       {"picture_height"}));
}

TEST(Detections, InSharesOfThePictureAreToldOf) {
  std::string table = "time,x,y\n";
  for (int i = 0; i < 30; ++i) table += std::format("{},{},0.5\n", i, i / 30.0);
  EXPECT_TRUE(mentions(play(ScratchFolder().write("a.csv", table)).notices, {"read as pixels"}));
}

TEST(Detections, FromLargerPicturesOrInNanosecondsAreRefused) {
  const ScratchFolder folder;
  EXPECT_TRUE(
      mentions(play_refusal(folder.write("a.csv", "time,x,y\n0,1,1\n1,1,90\n"), {}, PictureSize{100, 50}),
               {"a.csv:3:3", "'90'", "100 x 50"}));
  EXPECT_TRUE(mentions(play_refusal(folder.write("b.csv", "time,x,y\n1777609800000000000,1,1\n")),
                       {"b.csv:2:1", "in seconds"}));
}

TEST(PicturePool, HandsADroppedBufferOutAgainAndAPictureOutlivesIt) {
  auto pool = std::make_unique<PicturePool>(PictureFormat{{1, 1}}, 2);
  const Picture kept = pool->take();
  const std::byte* dropped = pool->take().pixels.get();
  EXPECT_NE(dropped, kept.pixels.get());
  EXPECT_EQ(pool->take().pixels.get(), dropped);
  *kept.row<std::uint8_t>(0) = 7;
  pool.reset();
  EXPECT_EQ(samples_of(kept), Samples{7});
}

}  // namespace
}  // namespace voxwatch::testing
