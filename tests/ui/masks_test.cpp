// Drawing masks with the mouse, in the real window.
#include <algorithm>

#include "tests/support/scratch_folder.h"
#include "tests/ui/operator_desk.h"
#include "tests/ui/suite.h"
#include "ui/feeds/enlarged_feed.h"

namespace voxwatch::testing {

using namespace ui;

class MasksTest : public QObject {
  Q_OBJECT

  // The flyer keeps to the middle of every picture.
  static constexpr const char* kOneFlyer = R"(version: 1
scenario:
  duration_s: 280
  ring: {stations: 3, size: [320, 180], fps: 30}
  flyers:
    count: 1
    region: {min: [-15, -15, 32], max: [15, 15, 48]}
    contrast: 90
)";

  static void begin_editing(OperatorDesk& desk, int camera) {
    desk.double_click(desk.tile(camera).topLeft() + QPoint(3, 3));
    desk.click_button("edit_masks");
  }

  static const std::vector<Polygon>& sent(const OperatorDesk& desk, int camera) {
    return desk.script().site->cameras[camera].masks;
  }

  // A point on the screen covers a few of the camera's pixels, and each stroke rounds again.
  static bool is_about(const Polygon& drawn, const Polygon& meant) {
    return std::ranges::equal(drawn, meant, [](Vec2 a, Vec2 b) { return norm(a - b) < 8; });
  }

 private Q_SLOTS:
  void a_box_is_drawn_reshaped_moved_deleted_and_brought_back() {
    OperatorDesk desk(rig());
    desk.show(desk.next_step());
    begin_editing(desk, 1);
    const auto drag = [&](Vec2 from, Vec2 to) { desk.drag(desk.in_enlarged(from), desk.in_enlarged(to)); };
    drag({100, 50}, {300, 200});
    QVERIFY(is_about(sent(desk, 1).at(0), {{100, 50}, {300, 50}, {300, 200}, {100, 200}}));
    drag({300, 200}, {400, 300});
    drag({200, 100}, {250, 100});
    const std::vector<Polygon> moved = sent(desk, 1);
    QCOMPARE(moved.size(), 1U);
    QVERIFY(is_about(moved[0], {{150, 50}, {350, 50}, {450, 300}, {150, 200}}));
    desk.press(Qt::Key_Delete);
    QVERIFY(sent(desk, 1).empty());
    desk.press(Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(sent(desk, 1) == moved);
    QVERIFY(sent(desk, 0).empty());
  }

  void an_outline_is_clicked_out_and_only_a_finished_one_counts() {
    OperatorDesk desk(rig());
    desk.show(desk.next_step());
    begin_editing(desk, 0);
    const Polygon triangle{{100, 300}, {320, 40}, {540, 300}};
    for (const Vec2 corner : triangle) desk.click(desk.in_enlarged(corner));
    desk.press(Qt::Key_Escape);
    desk.drag(desk.in_enlarged({100, 100}), desk.in_enlarged({300, 100}));  // a box with no height
    QVERIFY(!desk.script().site);

    desk.click(desk.in_enlarged(triangle[0]));
    desk.click(desk.in_enlarged(triangle[1]));
    desk.double_click(desk.in_enlarged(triangle[2]));
    QVERIFY(is_about(sent(desk, 0).at(0), triangle));
    QCOMPARE(desk.workspace().chosen_camera(), 0);
  }

  void a_mask_ends_at_the_edge_of_the_picture() {
    OperatorDesk desk(rig());
    desk.show(desk.next_step());
    begin_editing(desk, 0);
    desk.drag(desk.in_enlarged({320, 180}), desk.in_enlarged({900, 500}));
    QVERIFY(sent(desk, 0).at(0).at(2) == (Vec2{639.5, 359.5}));
  }

  void masks_end_a_real_track_and_it_returns_without_them() {
    const ScratchFolder folder;
    OperatorDesk desk(folder.write("one_flyer.yaml", kOneFlyer));
    const auto now = [&]() -> const Snapshot& { return desk.run().snapshot(); };
    QTRY_VERIFY(!now().fusion.tracks.empty());

    begin_editing(desk, 0);
    for (int camera = 0; camera < 3; ++camera) {
      desk.drag(desk.in_enlarged({10, 10}), desk.in_enlarged({310, 170}));
      desk.press(Qt::Key_PageDown);
    }
    QTRY_VERIFY(now().fusion.tracks.empty());
    const std::int64_t frames = now().cameras[0].frames;
    QTRY_COMPARE_GT(now().cameras[0].frames, frames + 30);
    QVERIFY(now().fusion.tracks.empty());
    for (const CameraStatus& camera : now().cameras) QVERIFY(camera.motion->blobs.empty());

    for (int camera = 0; camera < 3; ++camera) {
      desk.click(desk.in_enlarged({160, 90}));
      desk.click_button("remove_mask");
      desk.press(Qt::Key_PageDown);
    }
    QTRY_VERIFY(!now().fusion.tracks.empty());
  }
};

const bool kMasksAdded = add_suite<MasksTest>("masks");

}  // namespace voxwatch::testing

#include "masks_test.moc"
