// Each format, from a recording of two tracks whose every figure is known.
#include "core/export/export.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/engine/run_tap.h"
#include "core/export/quoting.h"
#include "core/export/when_and_where.h"
#include "core/recording/database.h"
#include "core/recording/notes.h"
#include "core/recording/recorder.h"
#include "core/simulation/simulation.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

constexpr const char* kHostile = "=cmd|' /C calc'!A0,\"<script>&\n\xff";

class Export : public ::testing::Test {
 protected:
  Export() {
    site_.epoch = "2026-05-01T04:59:55.5Z";
    site_.origin = {0, 0, 100};
    site_.zones.push_back(
        {.name = "<b>gate", .min = {1.95, -1}, .max = {4.05, 1}, .floor_m = 0, .ceiling_m = 99});
  }

  // Ten seconds at ten steps a second. Track 1 flies east at 1 m/s, 40 m up. Track 2 hovers at 30 m from 6 s
  // on. The cameras are blind for the first 2 s.
  void record() {
    Settings settings;
    settings.system.target_fps = 10;
    settings.recording.reserve_gb = 0;
    const EngineDescription run{std::make_shared<const Site>(site_), settings, watched_volume(site_)};
    const auto shared_settings = std::make_shared<const Settings>(settings);
    const Recorder recorder(run, request_.recording, settings.recording);
    recorder.tap()->begin(false);
    for (int number = 0; number <= 100; ++number) {
      const double time_s = number / 10.0;
      Snapshot snapshot{number};
      snapshot.fusion.time_s = time_s;
      snapshot.fusion.tracks.push_back(
          {.id = 1, .position = {time_s, 0, 40}, .velocity = {1, 0, 0}, .measured = true});
      if (number >= 60) snapshot.fusion.tracks.push_back({.id = 2, .position = {0, 20, 30}});
      snapshot.cameras.assign(4, {.state = number > 20 ? CameraState::kWatching : CameraState::kLearning,
                                  .last_frame_time_s = time_s});
      recorder.tap()->take_step({Step{number}, snapshot, shared_settings, run.site});
    }
  }

  std::string exported(ExportFormat format) {
    request_.format = format;
    export_recording(request_);
    return scratch_.read("out");
  }

  std::string exported_with_label(ExportFormat format) {
    record();
    Notes(request_.recording).label(1, kHostile);
    return exported(format);
  }

  ScratchFolder scratch_;
  Site site_ = Simulation(Scenario{}).site();
  ExportRequest request_{scratch_ / "recording", scratch_ / "out"};
};

TEST_F(Export, PointsCarryLabelsUtcAndPlacesWithinTheSpan) {
  request_.span = {2, 2.1};
  const std::string table = exported_with_label(ExportFormat::kPoints);
  EXPECT_EQ(std::ranges::count(table, '\n'), 3);
  // On the equator, 2 m at 140 m up is 2 / (6378137 + 140) radians.
  EXPECT_TRUE(mentions(table, {"time,id,x,y,z,",
                               ",label,utc,latitude,longitude,altitude\n2.000000,1,2.00000,0.00000,40.00000,",
                               ",\"'=cmd|' /C calc'!A0,\"\"<script>& \uFFFD\",2026-05-01T04:59:57.500Z,",
                               "0.000000000,0.000017966,140.0000\n"}));
}

TEST_F(Export, TheSummaryAddsUpEachTrackWithOrWithoutItsEdits) {
  record();
  Notes(request_.recording).remove(2);
  const std::string edited = exported(ExportFormat::kSummary);
  EXPECT_TRUE(edited.ends_with(
      "\n1,,0.000000,10.000000,10.000000,101,101,10.00000,1.00000,1.00000,40.00000,40.00000,40.00000,0.00000,"
      "0.00000,40.00000,10.00000,0.00000,40.00000,<b>gate,2026-05-01T04:59:55.500Z,2026-05-01T05:00:05."
      "500Z\n"))
      << edited;
  request_.original = true;
  EXPECT_TRUE(mentions(exported(ExportFormat::kSummary), {"\n2,,6.000000,10.000000,4.000000,41,0,0.00000,"}));
}

TEST_F(Export, GeoJsonHasALineForEachTrack) {
  const auto features = nlohmann::json::parse(exported_with_label(ExportFormat::kGeoJson)).at("features");
  ASSERT_EQ(features.size(), 2);
  EXPECT_EQ(features[0]["properties"]["label"], "=cmd|' /C calc'!A0,\"<script>&\n\uFFFD");
  EXPECT_EQ(features[1]["properties"]["start_utc"], "2026-05-01T05:00:01.500Z");
  const auto& line = features[1]["geometry"]["coordinates"];
  ASSERT_EQ(line.size(), 41);
  EXPECT_NEAR(line[0][0].get<double>(), 0, 1e-9);
  EXPECT_NEAR(line[0][1].get<double>(), 20 / 110'574.3, 1e-8);  // the metres in a degree of latitude there

  request_.span = {1, 1};
  EXPECT_EQ(nlohmann::json::parse(exported(ExportFormat::kGeoJson))["features"][0]["geometry"]["type"],
            "Point");
}

TEST_F(Export, KmlKeepsALabelAsText) {
  const std::string kml = exported_with_label(ExportFormat::kKml);
  EXPECT_TRUE(mentions(kml, {"&#60;script&#62;&#38;", "<begin>2026-05-01T04:59:55.500Z</begin>",
                             "absolute</altitudeMode><coordinates>0.000000000,0.000000000,140.0000 "}));
  EXPECT_EQ(kml.find("<script"), std::string::npos);
}

TEST_F(Export, AMapNeedsAnOriginWhichALaterSiteMayGive) {
  site_.origin.reset();
  record();
  EXPECT_TRUE(mentions(refusal_of([&] { exported(ExportFormat::kKml); }), {"KML", "'origin'", "--site"}));
  EXPECT_FALSE(exists(request_.out));
  site_.origin = {51.5, 4.25};
  request_.site = std::make_shared<const Site>(site_);
  EXPECT_TRUE(mentions(exported(ExportFormat::kKml), {"4.250000000,51.500000000,40.0000"}));
}

TEST_F(Export, VtpHasEveryPointAndALineForEachTrack) {
  EXPECT_TRUE(mentions(exported_with_label(ExportFormat::kVtp),
                       {R"(NumberOfPoints="142" NumberOfLines="2")", R"("offsets" format="ascii">101 142 <)",
                        ">0 0 40 0.1 0 40 ", ">1777611595.5 ", ">61 99 109 100 "}));
}

TEST_F(Export, TheReportCountsByHourHeightAndZoneAndSaysWhenItCouldSee) {
  const std::string page = exported_with_label(ExportFormat::kReport);
  EXPECT_TRUE(mentions(page, {"<td>8.0 s of 10.0 s (80.0%)</td>",
                              "<td>2026-05-01 04:00</td><td>1</td><td>1</td><td>2.4 s</td>",
                              "<td>2026-05-01 05:00</td><td>1</td><td>2</td><td>5.6 s</td>", "40 to 41 m",
                              "10.1 s (71%)", "<td>&#60;b&#62;gate</td><td>1</td><td>1</td>",
                              "<td>2026-05-01T04:59:57.500Z</td>", "<title>Track 2</title>"}));
  for (const char* markup : {"<script", "<b>", "src=", "href="})
    EXPECT_EQ(page.find(markup), std::string::npos) << markup;
}

TEST_F(Export, TheReportTellsOfDamageGapsAndAnEarlyEnd) {
  record();
  EXPECT_EQ(exported(ExportFormat::kReport).find("not complete"), std::string::npos);
  Database database(request_.recording / "recording.sqlite", "mode=rw");
  database.script(
      "UPDATE points SET crc=1 WHERE step BETWEEN 30 AND 32; DELETE FROM steps WHERE step IN (50, 70, 71);"
      "INSERT INTO gaps VALUES(1, 'steps', 7, 7.1); DELETE FROM facts WHERE key='ending'");
  EXPECT_TRUE(mentions(
      exported(ExportFormat::kReport),
      {"not complete", "4 steps are damaged and left out, from 3.00 to 3.20 s and from 4.90 to 5.10 s",
       "has a gap", "from 7.00 to 7.10 s", "was cut off, and ends at 10.00 s"}));

  database.script("UPDATE points SET crc=1");
  request_.out = scratch_ / "empty";
  EXPECT_TRUE(mentions(refusal_of([&] { export_recording(request_); }), {"none of the tracks", "replay"}));
  EXPECT_FALSE(exists(request_.out));
}

TEST_F(Export, SmoothingDoesNotDropEditsUnasked) {
  record();
  Notes(request_.recording).remove(2);
  request_.smooth = true;
  EXPECT_TRUE(mentions(refusal_of([&] { export_recording(request_); }), {"has edits", "--original"}));
}

TEST_F(Export, NeverReplacesTheRecordingAndSavesNothingWhenCancelled) {
  record();
  std::stop_source stop;
  EXPECT_TRUE(export_recording(request_, stop.get_token(), [&](double) { stop.request_stop(); }).cancelled);
  EXPECT_FALSE(exists(request_.out));
  request_.span = {50, 60};
  EXPECT_TRUE(mentions(refusal_of([&] { export_recording(request_); }), {"from 0.000 to 10.000 s"}));
  request_.span = {};
  request_.out = request_.recording / "recording.sqlite";
  EXPECT_TRUE(mentions(refusal_of([&] { export_recording(request_); }), {"is an input"}));
}

TEST(Quoting, NoCellOfATableBeginsAFormula) {
  EXPECT_EQ(csv_field("Möwe"), "Möwe");
  EXPECT_EQ(csv_field("-1+2"), "'-1+2");
  EXPECT_EQ(csv_field("\t@SUM(A1)"), "' @SUM(A1)");
  EXPECT_EQ(csv_field("a;=1"), "\"a;'=1\"");
}

TEST(Earth, TheHeadingTurnsTheSitesAxes) {
  const Earth earth({.heading_deg = 90});
  EXPECT_NEAR(earth.place_of({0, 111.3195, 0}).longitude_deg, 0.001, 1e-8);
  EXPECT_NEAR(earth.place_of({110.5743, 0, 0}).latitude_deg, -0.001, 1e-8);
}

}  // namespace
}  // namespace voxwatch::testing
