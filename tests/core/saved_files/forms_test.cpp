// Sites, logs and calibrations as editors, loggers and spreadsheets save them.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/calibration/survey.h"
#include "core/importing/importer.h"
#include "core/importing/metadata.h"
#include "core/site/site_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

// Of ASCII text.
std::vector<std::string> saved_forms(std::string_view text) {
  std::string windows = "\xEF\xBB\xBF";
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : text) {
    for (const char part : letter == '\n' ? std::string("\r\n") : std::string(1, letter)) {
      windows += part;
      little += {part, '\0'};
      big += {'\0', part};
    }
  }
  return {windows, little, big, "\n" + std::string(text) + "\n \n"};
}

std::vector<std::string> seeds_of(std::string_view name) {
  static const std::vector<fuzz::Target> all = fuzz::all_targets();
  return std::ranges::find(all, name, &fuzz::Target::name)->seeds;
}

class SavedForms : public ::testing::Test {
 protected:
  fs::path write(const std::string& name, std::string_view text) const {
    return folder_.write("Büro (2)/" + name, text);
  }

  std::string imported(const std::vector<std::string>& texts) const {
    std::vector<fs::path> files;
    files.reserve(texts.size());
    for (const std::string& text : texts) files.push_back(write(files.empty() ? "intr é" : "extr é", text));
    ImportOptions options;
    options.sizes = {{640, 480}};
    options.metres_in_unit = 1;
    options.fisheye = true;
    return site_text(import_site(files, options).site, "site.yaml");
  }
  std::string import_refusal(const std::string& text) const {
    return refusal_of([&] { imported({text}); });
  }

  calibration::Survey survey_of(std::string_view log) const {
    calibration::SurveyRequest request;
    request.reference = write("log.csv", log);
    return calibration::read_survey(request, {});
  }

  ScratchFolder folder_;
};

TEST_F(SavedForms, OfASiteAreTheSameSite) {
  const std::string clean = seeds_of("site").front();
  const std::string expected = site_text(read_site(write("site.yaml", clean)), "site.yaml");
  for (const std::string& form : saved_forms(clean))
    EXPECT_EQ(site_text(read_site(write("site.yaml", form)), "site.yaml"), expected);
}

TEST_F(SavedForms, ADecimalCommaInASiteIsNamed) {
  const auto refusal = [](const std::string& keys) {
    return refusal_of([&] { parse_site("cameras:\n- name: a\n  " + keys, "site.yaml"); });
  };
  EXPECT_TRUE(
      mentions(refusal("distortion: [-0,1, 0, 0, 0]"), {"site.yaml:3", "'-0,1' may be one number or two"}));
  EXPECT_TRUE(mentions(refusal("fps: 29,97"), {"'29,97'", "decimal point"}));
  EXPECT_TRUE(mentions(refusal("clock: {offset: 1,5}"), {"clock", "decimal point"}));
  EXPECT_TRUE(mentions(refusal("position: [100,5, 0]"), {"'100,5' may be one number or two"}));
  EXPECT_EQ(refusal("position: [100,5,2]"), "(accepted)");
  EXPECT_EQ(refusal("distortion: [-0.1,0.06,0,0,0]"), "(accepted)");
}

TEST_F(SavedForms, OfEachCalibrationImportAlike) {
  for (const char* format : {"opencv", "ros", "kalibr", "colmap", "toml", "braid", "dlt"}) {
    for (const std::string& seed : seeds_of(format)) {
      const std::size_t gap = seed.find('\f');
      std::vector<std::string> texts{seed.substr(0, gap)};
      if (gap != std::string::npos) texts.push_back(seed.substr(gap + 1));
      const std::string expected = imported(texts);
      for (std::string& text : texts) {
        for (const std::string& form : saved_forms(text)) {
          text = form;
          EXPECT_EQ(imported(texts), expected) << format;
        }
      }
    }
  }
}

TEST_F(SavedForms, ACalibrationGivesNoKeyOrNameTwice) {
  const std::string lens =
      "matrix = [[700, 0, 320], [0, 700, 240], [0, 0, 1]]\ndistortions = [0, 0, 0, 0, 0]\n";
  EXPECT_TRUE(mentions(import_refusal("[cam_0]\nname = 'a'\n" + lens + "[cam_1]\nname = 'a'\n" + lens),
                       {":5", "line 1 is also named 'a'"}));
  EXPECT_TRUE(mentions(import_refusal("[cam_0]\nMatrix = [1]\n" + lens), {":3", "duplicate key 'matrix'"}));
  const std::string matrix = "<K>700 0 320 0 700 240 0 0 1</K>\n";
  EXPECT_TRUE(mentions(import_refusal("<opencv_storage>" + matrix + matrix + "</opencv_storage>"),
                       {":2", "duplicate key 'k'"}));
}

TEST_F(SavedForms, TomlTakesAccentsWithinQuotesAndNamesOthers) {
  EXPECT_TRUE(mentions(imported({"[cam_0] # é\nport = 0\nname = 'Süd `1'\n"}), {"name: \"Süd `1\""}));
  for (const char* line : {"name = Süd", "name = é", "größe = 1", "name =\u00A0'a'"})
    EXPECT_NE(import_refusal("[cam_0]\nport = 0\n" + std::string(line)).find(":3:"), std::string::npos)
        << line;
  EXPECT_TRUE(mentions(import_refusal("[cam_0]\nport = 0\ngröße = 1"), {"outside quotes"}));
}

TEST_F(SavedForms, OfMetadataAreTheSamePose) {
  // A quarter turn of yaw takes the picture's right from +x to +y.
  for (const char* text :
       {R"([{"camera_position": [1, 2, 3], "yaw": 90, "image_file": "a"}])",
        R"([{"Image_File": "a", "YAW": "90", "Camera_Position": [1, "2", 3], "note": []}])",
        "// by hand\n[{\"camera_position\": [1, 2, 3], \"yaw\": 90.0, \"image_file\": \"a\"}]"}) {
    ASSERT_TRUE(is_metadata(text));
    const Pose pose = parse_metadata(text, "m.json").at(0).images.at(0).pose;
    EXPECT_EQ(pose.position, (Vec3{1, 2, 3}));
    EXPECT_NEAR(pose.camera_from_world.rows[0].y, 1, 1e-12) << text;
  }
}

TEST_F(SavedForms, ASlipInMetadataNeverPassesForADefault) {
  const auto refusal = [](const std::string& keys) {
    return refusal_of([&] {
      parse_metadata(R"([{"camera_position": [1, 2, 3], "image_file": "a", )" + keys + "}]", "m.json");
    });
  };
  EXPECT_TRUE(mentions(refusal(R"("ptich": 9)"), {"m.json: entry 1", "did you mean 'pitch'"}));
  EXPECT_TRUE(mentions(refusal(R"("fov": 9)"), {"did you mean 'fov_degrees'"}));
  EXPECT_TRUE(mentions(refusal(R"("yaw": 9, "Yaw": 8)"), {"duplicate key 'yaw'"}));
  EXPECT_TRUE(mentions(refusal(R"("fov_degrees": 180)"), {"fov_degrees", "179"}));
  EXPECT_EQ(refusal(R"("object_name": "bird", "row": 1, "roll": 0)"), "(accepted)");
}

TEST_F(SavedForms, OfAGpsLogAreTheSameFlight) {
  for (const char* log : {"time,latitude,longitude,altitude\n2026-05-01T04:30:00.5Z,0.5,8,40\n2026-05-01T04:"
                          "30:02Z,0.501,8,42\n",
                          "Flight time log\n\nEle,Lon,Lat,Timestamp\n40,8,0.5,2026-05-01 "
                          "06:30:00.5+02:00\n42,8,0.501,2026-05-01 06:30:02+02:00\n",
                          "Date;Time (UTC);Lat (°);Long (°);Altitude "
                          "(m)\n2026/05/01;04:30:00,5;0,5;8;40\n;;;;\n2026/05/01;04:30:02;0,501;8;42\n"}) {
    const calibration::Survey survey = survey_of(log);
    EXPECT_EQ(survey.epoch, "2026-05-01T04:30:00Z");
    const auto& curve = survey.reference.at(0);
    EXPECT_EQ(curve.at(0).time_s, 0.5);
    EXPECT_EQ(curve.at(1).time_s, 2);
    // At the equator a degree of latitude is 110.574 km.
    EXPECT_LT(norm(curve.at(1).at - Vec3{0, 110.574, 2}), 0.01) << log;
  }
}

TEST_F(SavedForms, WhatIsAmbiguousInAGpsLogIsNamed) {
  const auto refusal = [&](const char* log) { return refusal_of([&] { survey_of(log); }); };
  EXPECT_TRUE(mentions(refusal("time,x,y,z\n01/05/2026 04:30:00,1,2,3\n"), {"log.csv:2:1", "year first"}));
  EXPECT_TRUE(mentions(refusal("time,x,y,z\n2026-02-30T04:30:00Z,1,2,3\n"), {"log.csv:2:1", "2026-02-30"}));
  EXPECT_TRUE(mentions(refusal("time,lat,lon,alt (ft)\n0,1,2,3\n"), {"'alt (ft)' must be in m"}));
}

TEST_F(SavedForms, AGpsLogMayGiveItsHemispheresAsLetters) {
  const calibration::Survey survey =
      survey_of("time,lat,N/S,lon,E/W,alt\n0,33,S,70,W,500\n1,33.001,S,70,W,500\n");
  EXPECT_EQ(survey.origin->latitude_deg, -33);
  EXPECT_EQ(survey.origin->longitude_deg, -70);
  EXPECT_LT(survey.reference.at(0).at(1).at.y, -100);
}

TEST_F(SavedForms, AGpsLogThatCannotBeUsedSaysWhy) {
  const auto refusal = [&](const char* log) { return refusal_of([&] { survey_of(log); }); };
  EXPECT_TRUE(mentions(refusal("id,time,x,y,z\n1,0,1,2,3\n2,1,2,2,3\n"), {"2 flyers", "'id'"}));
  EXPECT_TRUE(mentions(refusal("time,lat,lon,alt,x,y,z\n0,1,2,3,0,0,9\n1,2,2,3,0,0,9\n"), {"rename those"}));
  EXPECT_TRUE(mentions(refusal("time,x,y,z\n1777640327400,1,2,3\n"), {"milliseconds"}));
  EXPECT_TRUE(mentions(refusal("time (UTC+2),x,y,z\n2026-05-01T06:30:00,1,2,3\n"), {"time zone"}));
}

TEST_F(SavedForms, ADltColumnWithANameAndNoNumbersIsNoted) {
  std::string table = "east,west\n";
  for (const char* term : {"70", "0", "32", "320", "0", "70", "24", "240", "0", "0", "0.1"})
    table += std::string(term) + ",\n";
  ImportOptions options;
  options.sizes = {{640, 480}};
  options.metres_in_unit = 1;
  const std::vector<fs::path> files{write("dlt.csv", table)};
  std::string notes;
  for (const std::string& note : import_site(files, options).notes) notes += note;
  EXPECT_TRUE(mentions(notes, {"no numbers below 'west'"}));
}

TEST_F(SavedForms, ASlipInACalibrationsKeySuggestsTheKey) {
  const std::string matrix =
      "[cam_0]\nname = 'a'\nsize = [640, 480]\nmatrix = [[700, 0, 320], [0, 700, 240], [0, 0, 1]]\n";
  EXPECT_TRUE(mentions(import_refusal(matrix + "distortions = [0, 0, 0, 0]\nfishey = true\n"),
                       {":6", "did you mean 'fisheye'"}));
  EXPECT_TRUE(mentions(import_refusal(matrix + "distortion = [0, 0, 0, 0]\n"),
                       {"'distortions' is missing", "'distortion'"}));
  const std::string chain =
      "cam0:\n  camera_model: pinhole\n  distortion_model: none\n  intrinsics: [700, 700, 320, 240]\n  "
      "resolution: [640, 480]\n";
  EXPECT_TRUE(
      mentions(import_refusal(chain + "  timeshift_cam_imo: 0.5\n"), {"did you mean 'timeshift_cam_imu'"}));
}

}  // namespace
}  // namespace voxwatch::testing
