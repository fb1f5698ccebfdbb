// What the console says of a running site that gives no tracks, on the real engine.
#include <QLabel>

#include "core/engine/inputs.h"
#include "core/geometry/rotation.h"
#include "core/site/correction.h"
#include "core/site/site_file.h"
#include "tests/ui/desktop.h"
#include "tests/ui/suite.h"

namespace voxwatch::testing {

class NoTracksTest : public QObject {
  Q_OBJECT

  // Two of the scenario's cameras; the site has the second turned about its own axes.
  void open(const std::string& changes, Vec3 turn) {
    Site site = open_site(desktop_->scenario.string() + changes);
    site.cameras.pop_back();
    rotation_ = *site.cameras[1].camera_from_world;
    site.cameras[1].camera_from_world = rotation_about(turn) * rotation_;
    write_site(site, desktop_->folder / "site.yaml");
    desktop_->open({desktop_->folder / "site.yaml", {.backend = "cpu"}});
  }
  QString finding() {
    const auto& label = desktop_->named<QLabel>("no_tracks_finding");
    return label.isVisible() ? label.text() : "";
  }

  std::optional<Desktop> desktop_;
  Mat3 rotation_;

 private Q_SLOTS:
  void init() { desktop_.emplace(); }

  void cleanup() { desktop_.reset(); }

  void an_empty_sky_is_no_motion_however_short_its_footage() {
    open(",flyers.count=0,duration_s=1", {});
    QTRY_COMPARE(finding(), "No tracks: no motion");
  }

  void a_camera_that_looks_away_is_no_overlap() {
    open(",duration_s=1", {0, 3, 0});
    QTRY_COMPARE(finding(), "No tracks: no overlap");
  }

  void a_wrong_aim_is_told_in_pixels_until_it_is_mended() {
    open(",flyers.count=1", {0.08, 0, 0});  // 20 px, with a lens of 251 px
    QTRY_VERIFY(finding().startsWith("No tracks: rays miss by"));
    // Only that part counts which is across the plane of both cameras.
    const double miss_px = finding().section(' ', -2, -2).toDouble();
    QVERIFY2(miss_px > 12 && miss_px < 22, qPrintable(finding()));
    QVERIFY(desktop_->named<QLabel>("no_tracks_advice").text().contains("'cam1' and 'cam2'"));

    desktop_->workspace().correct_camera(1, {rotation_});
    QTRY_VERIFY(!desktop_->window().run()->snapshot().fusion.tracks.empty() && finding().isEmpty());
  }
};

const bool kNoTracksAdded = add_suite<NoTracksTest>("no_tracks");

}  // namespace voxwatch::testing

#include "no_tracks_test.moc"
