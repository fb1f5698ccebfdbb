// One scene as cameras, phones and editors would save it. Each kind is tracked as well as the clean footage.
#include <format>
#include <nlohmann/json.hpp>

#include "tests/app/cli/shell.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

struct Kind {
  std::string name;
  std::string ending;  // of the source; none for a folder
  std::string making;  // a camera's $out from its $in, which `from` reads
  std::string notice;  // empty where there is to be none
};

void PrintTo(const Kind& kind, std::ostream* stream) {
  *stream << kind.name;
}

const std::vector<Kind> kKinds{
    {"PhoneWithATurnAndAVariableRate", ".mp4",
     "from -vf \"select='mod(n,7)-3',transpose=clock\" -fps_mode vfr $lossy t.mp4\n"
     "ff -display_rotation 90 -i t.mp4 -c copy $out"},
    {"UpsideDown", ".mov",
     "from -vf hflip,vflip $lossy t.mp4; ff -display_rotation 180 -i t.mp4 -c copy $out"},
    {"Mirrored", ".mp4", "from -vf hflip $lossy t.mp4; ff -display_hflip -i t.mp4 -c copy $out"},
    {"TenBits", ".mov", "from -c:v prores -pix_fmt yuv422p10le $out"},
    {"TenBitHevc", ".mp4",
     "from -pix_fmt yuv420p10le -strict -1 t.y4m\n"
     "x265 t.y4m -D 10 --qp 8 --bframes 0 --preset ultrafast --log-level none -o t.hevc\n"
     "ff -r 50 -i t.hevc -c copy -tag:v hvc1 $out; ffprobe $out 2>&1 | grep -q 'hevc (Main 10)'"},
    {"TopFieldFirst", ".ts", "interlaced tff top -c:v mpeg2video -q:v 1 -flags +ilme+ildct $out",
     "is interlaced"},
    {"BottomFieldFirst", ".mkv", "interlaced bff bottom -c:v ffv1 $out", "is interlaced"},
    {"FullRangeMjpeg", ".avi", "from -c:v mjpeg -pix_fmt yuvj422p -q:v 2 $out"},
    {"OddWidth", ".mkv", "from -vf scale=255:143:flags=lanczos -c:v ffv1 -pix_fmt yuv420p $out", "255 x 143"},
    {"LateStartAndAudioFirst", ".mkv",
     "from -f lavfi -i sine=d=3 -map 1 -map 0 -vf setpts=PTS+0.5/TB $lossy -c:a mp2 -output_ts_offset 600 "
     "$out"},
    {"EditList", ".mp4", "from -vf tpad=start=15 -g 100 $lossy t.mp4; ff -ss 0.3 -i t.mp4 -c copy $out"},
    {"CoverArtFirst", ".mp4",
     "from -frames:v 1 -s 64x64 t.png\n"
     "from -i t.png -map 1 -map 0 $lossy -c:v:0 copy -disposition:v:0 attached_pic -disposition:v:1 "
     "0 $out"},
    {"PosterAsAStreamOfItsOwn", ".mp4",
     "from -frames:v 1 t.png; from -i t.png -map 1 -map 0 $lossy -c:v:0 copy -disposition:v:0 default $out",
     "stream 1"},
    {"OblongPixels", ".mov", "from -vf scale=192:144,setsar=4/3 $lossy $out", "192 x 144"},
    {"SmallerCopy", ".mkv", "from -vf scale=192:108 -c:v ffv1 $out", "scaled copy"},
    {"LargerCopy", ".mkv", "from -vf scale=320:180 -c:v ffv1 $out", "scaled copy"},
    {"OneEndsEarly", ".mkv", "from -t $([ $camera = 1 ] && echo 1.4 || echo 9) -c:v ffv1 $out"},
    {"OneIsCutShort", ".mkv",
     "from -c:v ffv1 $out; [ $camera != 1 ] || truncate -s $(($(wc -c < $out) * 9 / 10)) $out", "cut short"},
    {"NarrowBandOfSixteenBitTiff", "", "from -vf format=gray16le,lut=y=val/128+29000 $out/%d.tif"},
    {"NarrowBandOfSixteenBitPng", "", "from -vf format=gray16le,lut=y=val/257+7000 $out/%d.png"},
    {"StrayFiles", "",
     "from $out/%04d.pgm; cd $out; touch ._0001.pgm Thumbs.db .DS_Store; cp 0003.pgm '0003 (1).pgm'\n"
     "cp 0001.pgm mask.pgm; cd ../..",
     "passed over"},
    {"MissingNumbers", "", "from $out/%04d.pgm; rm $out/001$camera.pgm $out/002[0-$camera].pgm",
     "keep their times"},
};

class Footage : public ::testing::TestWithParam<Kind> {
 protected:
  Footage() {
    folder_.write("scenario.yaml",
                  "scenario:\n  duration_s: 1.6\n  ring: {stations: 3, size: [256, 144], fps: 50, "
                  "field_of_view_deg: 45}\n"
                  "  flyers: {count: 0, sigma_px: 1.5, contrast: 80}\n  scripted:\n"
                  "    - path: [[0, -14, 6, 47], [2, 0, 12, 51]]\n"
                  "    - path: [[0, 12, 4, 33], [2, 4, -9, 30]]\n"
                  "    - path: [[0, -4, -15, 35], [2, -14, -4, 31]]\n");
    run("voxwatch simulate scenario.yaml --out scene");
  }

  Outcome run(const std::string& lines) const {
    Outcome outcome = shell(folder_, lines);
    EXPECT_EQ(outcome.status, 0) << lines << '\n' << outcome.err;
    return outcome;
  }

  // Its site is site.yaml.
  void make(const Kind& kind) const {
    run(std::format(R"(
      ff() {{ ffmpeg -nostdin -v error -y "$@"; }}
      from() {{ ff -i $in "$@"; }}
      interlaced() {{
        fields="setfield=$1,separatefields,select='lt(mod(n+1,4),2)',weave=$2,setpts=N/25/TB"
        shift 2; from -vf "$fields" -r 25 "$@"
      }}
      lossy='-c:v mpeg4 -q:v 1 -bf 2 -pix_fmt yuv420p'
      mkdir footage
      for camera in 1 2 3; do
        in=scene/footage/cam$camera.nut out=footage/cam$camera{0}
        [ -n '{0}' ] || mkdir $out
        {1}
      done
      sed 's/\.nut/{0}/; /fps:/d; {2}' scene/site.yaml > site.yaml)",
                    kind.ending, kind.making, kind.ending.empty() ? "/source:/a\\    fps: 50" : ""));
  }

  nlohmann::json score_of(const std::string& table) const {
    return nlohmann::json::parse(
        run(std::format("voxwatch score {} scene/truth.csv --gate 1 --from 0.8 --until 1.5 --json", table))
            .out);
  }

  ScratchFolder folder_;
};

TEST_P(Footage, IsTrackedAsWellAsCleanFootage) {
  make(GetParam());
  run("voxwatch track scene/site.yaml --out clean.csv");
  const std::string said = run("voxwatch track site.yaml --out tracks.csv").err;
  const nlohmann::json clean = score_of("clean.csv"), score = score_of("tracks.csv");
  ASSERT_GT(clean["recall"], 0.95);
  EXPECT_GT(score["recall"], clean["recall"].get<double>() - 0.05) << said;
  EXPECT_EQ(score["false_tracks"], 0);
  // A tenth of a pixel. Half a frame's time would be 7 cm.
  EXPECT_LT(score["mean_error_m"], clean["mean_error_m"].get<double>() + 0.03);
  EXPECT_EQ(said.find("warning") == std::string::npos, GetParam().notice.empty()) << said;
  EXPECT_TRUE(mentions(said, {GetParam().notice}));
}

INSTANTIATE_TEST_SUITE_P(Each, Footage, ::testing::ValuesIn(kKinds), ::testing::PrintToStringParamName());

TEST_F(Footage, ThatIsScaledKeepsItsMasksAndCanBeCheckedAndReplayed) {
  make({.ending = ".mkv", .making = "from -vf scale=128:72 -c:v ffv1 $out"});
  const Outcome checked = run("voxwatch check site.yaml --json");
  EXPECT_TRUE(mentions(checked.err, {"128 x 72", "scaled copy", "[256, 144]"}));
  const auto view_in = [](const Outcome& check) {
    return nlohmann::json::parse(check.out).at("cameras").at(0).at("field_of_view_deg");
  };
  EXPECT_EQ(view_in(checked), view_in(run("voxwatch check scene/site.yaml --json")));

  run("voxwatch track site.yaml --out tracks.csv --record run --set recording.pictures=everything");
  // So few pixels cost some recall, also with a site of their own size.
  run("voxwatch simulate scenario.yaml --width 128 --out small; sed s/.nut/.mkv/ small/site.yaml > own.yaml\n"
      "voxwatch track own.yaml --out own.csv");
  EXPECT_EQ(folder_.read("tracks.csv"), folder_.read("own.csv"));
  EXPECT_GT(score_of("tracks.csv")["recall"], 0.6);
  EXPECT_TRUE(mentions(run("voxwatch replay run --site site.yaml --out again.csv").err,
                       {"scaled copy", "bit for bit"}));
  run("voxwatch replay run --set motion.peak_sigma=6 --out pictures.csv");
  EXPECT_GT(score_of("pictures.csv")["recall"], 0.6);

  // Unscaled, the first would hide all of the picture and the second none of it.
  const auto masked = [&](const std::string& mask) {
    run("sed '/source:/a\\    masks: [" + mask +
        "]' site.yaml > masked.yaml; voxwatch track masked.yaml --out m.csv");
    return score_of("m.csv")["recall"].get<double>();
  };
  EXPECT_GT(masked("[[0, 0], [128, 0], [128, 72], [0, 72]]"), 0.2);
  EXPECT_LT(masked("[[0, 72], [256, 72], [256, 144], [0, 144]]"), 0.9);
}

TEST_F(Footage, ThatIsScaledGivesDetectionsThatFitTheSite) {
  make({.ending = ".mkv", .making = "from -vf scale=192:108 -c:v ffv1 $out"});
  run("for camera in 1 2 3; do voxwatch detect footage/cam$camera.mkv --out footage/cam$camera.csv; done\n"
      "sed s/.mkv/.csv/ site.yaml > tables.yaml");
  EXPECT_TRUE(mentions(run("voxwatch track tables.yaml --out tracks.csv").err,
                       {"cam1.csv", "192 x 108", "scaled copy"}));
  EXPECT_GT(score_of("tracks.csv")["recall"], 0.9);
  EXPECT_LT(score_of("tracks.csv")["mean_error_m"], 0.15);
}

TEST_F(Footage, ThatBeginsBetweenKeyFramesSaysHowMuchIsLost) {
  run("ffmpeg -v error -i scene/footage/cam1.nut -pix_fmt yuv420p t.y4m\n"
      "x265 t.y4m --keyint 25 --no-scenecut --no-open-gop --bframes 0 --repeat-headers --log-level none -o "
      "t.hevc\n"
      "ffmpeg -v error -r 50 -i t.hevc -c copy -bsf:v 'noise=drop=lt(n\\,5)' late.ts");
  EXPECT_TRUE(
      mentions(run("voxwatch detect late.ts --out found.csv").err, {"its first 0.400 s cannot be decoded"}));
}

TEST_F(Footage, WithOblongPixelsIsReplayedWithTheSiteThatRecordedIt) {
  make(*std::ranges::find(kKinds, "OblongPixels", &Kind::name));
  run("voxwatch track site.yaml --out tracks.csv --record run; voxwatch replay run --site site.yaml --out "
      "again.csv");
  EXPECT_EQ(folder_.read("again.csv"), folder_.read("tracks.csv"));
}

TEST_F(Footage, ThatIsInterlacedIsReplayedFromItsPicturesAsItWasTracked) {
  make(*std::ranges::find(kKinds, "TopFieldFirst", &Kind::name));
  run("voxwatch track site.yaml --out tracks.csv --record run --set recording.pictures=everything\n"
      "voxwatch replay run --set motion.max_lit_share=0.3 --out again.csv");
  EXPECT_EQ(folder_.read("again.csv"), folder_.read("tracks.csv"));
}

}  // namespace
}  // namespace voxwatch::testing
