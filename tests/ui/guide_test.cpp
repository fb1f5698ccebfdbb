// The New Site guide, with simulated videos, the real `voxwatch-calibrate` and the real engine.
#include <QComboBox>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QTabWidget>
#include <QTableWidget>
#include <format>

#include "core/site/scaled_camera.h"
#include "core/site/site_file.h"
#include "tests/support/program.h"
#include "tests/ui/desktop.h"
#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/guide/landmark_picture.h"
#include "ui/theme/theme.h"

namespace voxwatch::testing {

using namespace ui;
namespace fs = std::filesystem;

constexpr const char* kField =
    "scenario:demo,ring.stations=4,ring.size=[480,270],ring.distortion=[0,0,0,0,0],flyers.count=6,duration_s="
    "10,"
    "errors.aim_px=0";

class GuideTest : public QObject {
  Q_OBJECT

  template <typename Widget = QWidget>
  Widget& named(const char* name) {
    return desktop_->named<Widget>(name);
  }
  void click(const char* name) {
    Desktop::wait_for(name, [&] { return named(name).isVisible() && named(name).isEnabled(); });
    Desktop::click(named(name));
  }
  QString words(const char* label) { return named<QLabel>(label).text(); }
  QString cell(const char* table, int row, int column) {
    return named<QTableWidget>(table).model()->index(row, column).data().toString();
  }
  void show_way(int tab) { named<QTabWidget>("ways").setCurrentIndex(tab); }
  void choose_files(const char* button, const std::vector<fs::path>& files) {
    std::string names;
    for (const fs::path& file : files) names += '"' + file.string() + "\" ";
    click(button);
    desktop_->choose_file(names);
  }
  void add_videos(int count) {
    std::vector<fs::path> videos(count);
    for (int i = 0; i < count; ++i) videos[i] = truth_.cameras[i].source;
    choose_files("add_files", videos);
    Desktop::wait_for("their pictures", [&] { return named("guide_next").isEnabled(); });
  }
  Site save_and_open() {
    click("Coverage");
    click("guide_next");
    desktop_->open_by([&] { desktop_->choose_file(desktop_->folder / "field.yaml"); });
    return read_site(desktop_->folder / "field.yaml");
  }
  void wait_for_tracks(std::size_t count) {
    Desktop::wait_for("tracks",
                      [&] { return desktop_->window().run()->snapshot().fusion.tracks.size() == count; });
  }

  // As OpenCV would hold that camera: with no size, and in millimetres.
  fs::path write_opencv(int index, const std::string& more = "") {
    const SiteCamera& camera = truth_.cameras[index];
    const auto matrix = [](const char* key, std::initializer_list<Vec3> rows) {
      std::string data;
      for (const Vec3 row : rows)
        data += std::format("{}{}, {}, {}", data.empty() ? "" : ", ", row.x, row.y, row.z);
      return std::format("{}: !!opencv-matrix\n  rows: {}\n  cols: 3\n  dt: d\n  data: [{}]\n", key,
                         rows.size(), data);
    };
    const auto [right, down, ahead] = camera.camera_from_world->rows;
    const Vec2 focal = *camera.focal_px, centre = *camera.centre_px;
    return desktop_->folder.write(
        camera.name + ".yml", "%YAML:1.0\n---\n" +
                                  matrix("K", {{focal.x, 0, centre.x}, {0, focal.y, centre.y}, {0, 0, 1}}) +
                                  matrix("R", {right, down, ahead}) +
                                  matrix("T", {*camera.camera_from_world * *camera.position * -1000}) + more);
  }

  // A board with 7 x 5 inner corners, from many sides, through the first camera's lens.
  fs::path film_board() {
    const fs::path folder = desktop_->folder / "board";
    fs::create_directory(folder);
    for (int view = 0; view < 16; ++view) {
      const Vec3 from{4 + 8 * std::cos(view * 2.4), -13.0 - view % 3, 3 + 6 * std::sin(view * 2.4)};
      const Camera camera = truth_.cameras[0].calibrated().moved_to(
          pose_looking_at(from, {4 + 3 * std::sin(view * 1.7), 0, 3 + 0.6 * std::cos(view * 1.3)}));
      QImage picture(480, 270, QImage::Format_RGB32);
      picture.fill(Qt::white);
      QPainter painter(&picture);
      painter.setRenderHint(QPainter::Antialiasing);
      painter.setPen(Qt::NoPen);
      painter.setBrush(Qt::black);
      for (int square = 0; square < 48; ++square) {
        const int column = square % 8, row = square / 8;
        QPolygonF outline;
        for (const Vec2 corner : {Vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
          const Vec2 pixel = camera.project({column + corner.x, 0, row + corner.y}).value_or(Vec2{});
          outline.append(QPointF(pixel.x + 0.5, pixel.y + 0.5));
        }
        if ((column + row) % 2 == 0) painter.drawPolygon(outline);
      }
      picture.save((folder / std::format("{}.png", view)).c_str());
    }
    return folder;
  }

  void click_landmark(int camera, Vec3 place, Vec2 slip = {}) {
    auto& picture = dynamic_cast<LandmarkPicture&>(named("landmark_picture"));
    Desktop::wait_for("the picture", [&] { return picture.has_picture(); });
    const Vec2 pixel = truth_.cameras[camera].calibrated().project(place).value() + slip;
    QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.point_of(pixel).toPoint());
  }
  void type_place(Vec3 place) {
    auto& table = named<QTableWidget>("landmarks");
    for (int axis = 0; axis < 3; ++axis) {
      QTest::keyClick(&table, Qt::Key_F2);
      auto* editor = qobject_cast<QLineEdit*>(table.indexWidget(table.currentIndex()));
      QVERIFY(editor);
      QTest::keyClicks(editor, QString::number(place[axis]));
      QTest::keyClick(editor, Qt::Key_Tab);
    }
  }

  const ScratchFolder footage_;
  Site truth_;
  std::optional<Desktop> desktop_;

 private Q_SLOTS:
  void initTestCase() {
    QCOMPARE(run_voxwatch({"simulate", kField, "--out", footage_.path()}).status, 0);
    truth_ = read_site(footage_ / "site.yaml");
  }

  void init() {
    desktop_.emplace();
    click("start_guide");
  }

  void cleanup() { desktop_.reset(); }

  void it_leads_from_videos_to_tracks() {
    QVERIFY(!named("guide_next").isEnabled());
    add_videos(4);
    QVERIFY(words("source_facts").startsWith("480 × 270 · 30 fps"));
    const QImage first = named("source_card").grab().toImage();
    QTRY_VERIFY(named("source_card").grab().toImage().copy(20, 20, 200, 100) != first.copy(20, 20, 200, 100));
    Desktop::type(named<QLineEdit>("source_name"), "east, \"<b>1");
    click("guide_next");
    QVERIFY(!named("guide_next").isEnabled());
    click("calibrate");
    QVERIFY(words("motion_outcome").contains("Type the distance"));
    named<QLineEdit>("distance_m").setText("141,42");  // neighbours on a ring of 100 m
    click("calibrate");
    QTRY_VERIFY(named<QProgressBar>("calibration_progress").value() > 0);
    QTRY_VERIFY(!named("cancel_calibration").isVisible());
    QCOMPARE(words("motion_outcome"), "");

    QTRY_COMPARE(cell("verdicts", 0, 0), "east, \"<b>1");
    for (int camera = 0; camera < 4; ++camera) {
      QCOMPARE(cell("verdicts", camera, 1), "good");
      QCOMPARE_LT(cell("verdicts", camera, 2).chopped(3).toDouble(), 0.5);
      QVERIFY(cell("overlaps", camera, (camera + 1) % 4).endsWith(" s"));
    }
    const QImage rig = named("rig_view").grab().toImage();
    QCOMPARE_GT(count_colour(rig, rig.rect(), theme().camera), 200);
    click("guide_next");
    QTRY_VERIFY(words("coverage_summary").contains("px wide"));

    const Site site = save_and_open();
    QCOMPARE(site.cameras.size(), 4U);
    QCOMPARE_LT(std::abs(norm(*site.cameras[0].position - *site.cameras[2].position) - 200), 1);
    wait_for_tracks(6);
    QTRY_VERIFY(desktop_->window().findChild<QWidget*>("guide") == nullptr);
  }

  void an_import_asks_for_what_its_files_cannot_tell_and_coverage_follows_the_object() {
    add_videos(3);
    click("guide_next");
    show_way(1);
    choose_files("import_files", {write_opencv(1), write_opencv(0)});
    QTRY_COMPARE(words("import_outcome"), "The files do not tell their unit of length.");
    QCOMPARE(named<QLineEdit>("import_sizes").text(), "480 × 270");
    QVERIFY(!named("apply_import").isVisible());
    named<QComboBox>("import_units").setCurrentText("Millimetres");
    click("apply_import");
    QTRY_COMPARE(cell("verdicts", 0, 1), "not measured");
    QVERIFY(words("check_notes").contains("cam3 will be left out"));
    named<QTableWidget>("verdicts").item(1, 7)->setText("0.02");

    click("guide_next");
    // A cube of 2 m, at 107 m from lenses of 377 px.
    QTRY_VERIFY(!named<QLineEdit>("x_min").text().isEmpty());
    const auto set_volume = [&](std::array<const char*, 6> bounds) {
      for (int i = 0; const char* field : {"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"})
        Desktop::type(named<QLineEdit>(field), bounds[i++]);
    };
    set_volume({"-1", "1", "-1", "1", "39", "41"});
    named<QLineEdit>("object_size").setText("2");
    QTRY_VERIFY(words("coverage_summary").contains("100% of the volume.\nIt is typically 7.0 px wide"));
    named<QLineEdit>("object_size").setText("0.1");
    QTRY_VERIFY(words("coverage_summary").startsWith("Nowhere"));
    set_volume({"-40", "40", "-40", "40", "20", "60"});

    const Site site = save_and_open();
    QCOMPARE(site.cameras.size(), 2U);
    QCOMPARE_LT(norm(*site.cameras[1].position - *truth_.cameras[1].position), 1e-6);
    QCOMPARE(site.cameras[1].clock.offset_s, 0.02);
    QVERIFY(site.volume == truth_.volume);
    wait_for_tracks(6);
  }

  void an_import_that_does_not_fit_the_footage_is_refused() {
    add_videos(2);
    click("guide_next");
    show_way(1);
    choose_files("import_files", {desktop_->folder.write("notes.txt", "bring tripods\n")});
    QTRY_VERIFY(words("import_outcome").contains("no calibration of a known format"));
    choose_files("import_files", {write_opencv(0, "image_width: 1920\nimage_height: 1200\n")});
    QTRY_VERIFY(named("import_units").isVisible());
    named<QComboBox>("import_units").setCurrentText("Millimetres");
    click("apply_import");
    QVERIFY(words("import_outcome")
                .contains("calibrated at 1920 × 1200, but the pictures of cam1 are 480 × 270"));
    QVERIFY(!named("guide_next").isEnabled());
  }

  void a_calibration_of_larger_pictures_is_scaled_to_the_footage() {
    add_videos(2);
    click("guide_next");
    show_way(1);
    const Site small = truth_;
    for (SiteCamera& camera : truth_.cameras) camera = scaled_to(camera, {1920, 1080});
    const std::string size = "image_width: 1920\nimage_height: 1080\n";
    const std::vector<fs::path> files{write_opencv(0, size), write_opencv(1, size)};
    truth_ = small;
    choose_files("import_files", files);
    QTRY_VERIFY(named("import_units").isVisible());
    named<QComboBox>("import_units").setCurrentText("Millimetres");
    click("apply_import");
    QTRY_VERIFY(words("check_notes").contains("scaled copy of the camera's size, [1920, 1080]"));
    click("guide_next");
    QTRY_VERIFY(!named<QLineEdit>("x_min").text().isEmpty());
    const Site site = save_and_open();
    QCOMPARE_LT(std::abs(site.cameras[0].focal_px->x - small.cameras[0].focal_px->x), 1e-3);
    QCOMPARE_LT(std::abs(site.cameras[0].centre_px->x - small.cameras[0].centre_px->x), 1e-3);
  }

  void clicked_landmarks_pose_cameras_and_a_slip_stands_out() {
    const std::vector<Vec3> places{{-30, -30, 20}, {35, -25, 55}, {-35, 30, 60}, {30, 30, 15}, {0, 0, 40},
                                   {-40, -5, 75},  {10, -40, 30}, {40, 5, 30},   {-10, 35, 35}};
    add_videos(2);
    click("guide_next");
    show_way(2);
    click_landmark(0, places[0]);
    click("find_poses");
    QVERIFY(words("landmark_outcome").contains("place of landmark '1'"));
    click("remove_landmark");
    for (const Vec3 place : places) {
      click_landmark(0, place);
      type_place(place);
    }
    named<QComboBox>("landmark_camera").setCurrentIndex(1);
    for (const Vec3 place : places) click_landmark(1, place, place == places[4] ? Vec2{12, 0} : Vec2{});
    click("find_poses");
    QTRY_VERIFY(!words("landmark_outcome").isEmpty());
    QCOMPARE(words("landmark_outcome").section('\n', 0, 0), "Posed cam1, cam2.");
    for (int row = 0; row < std::ssize(places); ++row) {
      QVERIFY(cell("landmarks", row, 4).endsWith(" px"));
      QCOMPARE_LT(std::abs(cell("landmarks", row, 4).chopped(3).toDouble() - (row == 4 ? 12 : 0)), 1.5);
    }
    const Site site = save_and_open();
    for (const int i : {0, 1}) QCOMPARE_LT(norm(*site.cameras[i].position - *truth_.cameras[i].position), 3);
  }

  void a_calibration_can_be_cancelled_and_a_failure_is_told() {
    add_videos(3);
    click("guide_next");
    named<QComboBox>("scale").setCurrentText("Nothing");
    click("calibrate");
    QVERIFY(!named("guide_back").isEnabled());
    QTRY_VERIFY(words("guide_status") != "Starting…");
    click("cancel_calibration");
    QTRY_COMPARE(words("guide_status"), "Lenses known: 0 of 3. Poses known: 0 of 3.");
    QCOMPARE(words("motion_outcome"), "");

    named<QComboBox>("scale").setCurrentText("The flyer's GPS log");
    named<QLineEdit>("scale_file")
        .setText(desktop_->folder.write("log.csv", "time,x,y,z\n0,1,2,high\n").c_str());
    click("calibrate");
    QTRY_VERIFY(words("motion_outcome").contains("log.csv:2"));

    show_way(3);
    named<QLineEdit>("board_size").setText("9x6");
    click("board_source");
    click("find_lenses");
    QTRY_VERIFY(words("board_outcome").contains("gave no camera a lens"));
  }

  void a_board_gives_a_lens() {
    add_videos(2);
    click("guide_next");
    show_way(3);
    named<QLineEdit>("board_size").setText("7x5");
    click("board_folder");
    desktop_->choose_file(film_board());
    click("find_lenses");
    QTRY_VERIFY(!named("cancel_calibration").isVisible());
    QVERIFY2(words("guide_status") == "Lenses known: 1 of 2. Poses known: 0 of 2.",
             qPrintable(words("board_outcome")));
    QCOMPARE_LT(
        std::abs(cell("board_footage", 0, 2).section(' ', 2, 2).toDouble() - truth_.cameras[0].focal_px->x),
        8);
  }

  void surveyed_positions_fix_the_frame() {
    add_videos(4);
    click("guide_next");
    named<QComboBox>("scale").setCurrentText("Surveyed camera positions");
    QAbstractItemModel& table = *named<QTableWidget>("positions").model();
    for (int i = 0; i < 9; ++i)
      table.setData(table.index(i / 3, 1 + i % 3), QString::number((*truth_.cameras[i / 3].position)[i % 3]));
    click("calibrate");
    QCOMPARE_LT(norm(*save_and_open().cameras[3].position - *truth_.cameras[3].position), 1);
  }

  void a_source_says_what_it_lacks_and_work_is_not_lost_unasked() {
    choose_files("add_files", {desktop_->folder.write("north.csv", "time,x,y\n0,10,10\n0.1,20,20\n"),
                               desktop_->folder.write("torn.mp4", "no video"), truth_.cameras[0].source});
    const auto cards = [&] { return named("guide").findChildren<QWidget*>("source_card"); };
    QTRY_COMPARE(cards().size(), 3);
    QTRY_VERIFY(named("source_size").isVisible());
    QTRY_VERIFY(cards()[1]->findChild<QLabel*>("source_complaint")->isVisible());
    Desktop::type(named<QLineEdit>("source_size"), "640x360");
    QTRY_COMPARE(words("guide_status"), "torn has given no picture yet.");
    Desktop::click(*cards()[1]->findChild<QWidget*>("remove_source"));
    QTRY_VERIFY(named("guide_next").isEnabled());
    Desktop::type(named<QLineEdit>("source_name"), "cam1");
    QCOMPARE(named<QLineEdit>("source_name").text(), "north");

    QVERIFY(!desktop_->window().close());
    desktop_->answer(QMessageBox::Cancel);
    QVERIFY(named("guide").isVisible());
    named("guide").close();
    desktop_->answer(QMessageBox::Discard);
    QTRY_VERIFY(desktop_->window().findChild<QWidget*>("guide") == nullptr);

    desktop_->activate();
    desktop_->press("Ctrl+N");
    choose_files("add_files", {footage_ / "site.yaml"});
    click("Check");
    QTRY_COMPARE(cell("verdicts", 3, 6), "site");
  }
};

const bool kGuideAdded = add_suite<GuideTest>("guide");

}  // namespace voxwatch::testing

#include "guide_test.moc"
