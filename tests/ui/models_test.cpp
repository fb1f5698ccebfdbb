#include <QAbstractItemModelTester>
#include <cmath>

#include "tests/ui/scripted_engine.h"
#include "tests/ui/suite.h"
#include "ui/feeds/feed_health.h"
#include "ui/feeds/preview_image.h"
#include "ui/feeds/wall_layout.h"
#include "ui/models/live_run.h"
#include "ui/models/message_log.h"
#include "ui/models/redraw_pace.h"
#include "ui/scene/voxel_shapes.h"

namespace voxwatch::testing {
namespace {

using namespace ui;

std::shared_ptr<const Snapshot> shared(Snapshot snapshot) {
  return std::make_shared<const Snapshot>(std::move(snapshot));
}

// The reader sees every third step, as a window that is slower than its engine does.
void play(LiveRun& run, int first_step, int last_step, double paused_s = 0) {
  for (int step = first_step; step <= last_step; step += 3) {
    Snapshot snapshot = quiet_step(run.description(), step);
    snapshot.timing.wall_s += paused_s;
    run.observe(shared(snapshot), snapshot.timing.wall_s);
  }
}

}  // namespace

class ModelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void the_log_keeps_its_newest_messages_first() {
    MessageLog log;
    const QAbstractItemModelTester tester(&log);
    for (int i = 1; i <= 205; ++i) log.add({EventKind::kFault, std::to_string(i)}, QTime(4, 30, 7));
    QCOMPARE(log.rowCount(), 200);
    QCOMPARE(log.index(0).data().toString(), "04:30:07  205");
    QCOMPARE(log.index(199).data().toString(), "04:30:07  6");
  }

  void the_rate_counts_the_steps_that_the_window_missed() {
    LiveRun run(rig());
    QVERIFY(!run.rates(0).frames.per_s());
    play(run, 0, 90);
    QCOMPARE(*run.rates(0).frames.per_s(), 30.0);
  }

  void the_rate_falls_to_zero_when_the_engine_stalls() {
    LiveRun run(rig());
    play(run, 0, 90);
    const auto last = shared(quiet_step(run.description(), 90));
    for (int tenth = 31; tenth < 60; ++tenth) run.observe(last, tenth / 10.0);
    QCOMPARE(*run.rates(0).frames.per_s(), 0.0);
  }

  void a_pause_is_no_stall() {
    LiveRun run(rig());
    play(run, 0, 90);
    run.rest(nullptr);
    run.observe(nullptr, 103);  // resumed, but with no new step yet
    play(run, 93, 135, 100);
    QCOMPARE(*run.rates(0).frames.per_s(), 30.0);
  }

  void a_trail_is_bounded_and_ends_with_its_track() {
    Trails trails;
    for (int step = 0; step <= 2000; ++step) {
      trails.add({.time_s = step / 100.0, .tracks = {{.id = 7, .position = {step / 10.0, 0, 0}}}});
    }
    QCOMPARE(trails.of(7).back().position.x, 200.0);
    QCOMPARE_GE(trails.of(7).front().time_s, 14.0);
    QCOMPARE_LT(trails.of(7).front().time_s, 14.2);
    QCOMPARE_LT(trails.of(7).size(), 70U);
    trails.add({.time_s = 20.01, .tracks = {{.id = 8}}});
    QVERIFY(trails.of(7).empty());
  }

  void costly_frames_are_drawn_less_often() {
    const auto settled_interval_ms = [](double cost_ms, int cores = 2) {
      RedrawPace pace(cores);
      double interval_ms = 0;
      for (int frame = 0; frame < 100; ++frame) {
        pace.spend(cost_ms);
        interval_ms = pace.next_interval_ms();
      }
      return qRound(interval_ms);
    };
    QCOMPARE(settled_interval_ms(1), 30);
    QCOMPARE(settled_interval_ms(30), 100);
    QCOMPARE(settled_interval_ms(28, 16), 30);
    QCOMPARE(settled_interval_ms(5000), 500);
  }

  void a_camera_that_sends_nothing_is_stalled_but_a_table_is_not() {
    LiveRun run(rig());
    Snapshot step = quiet_step(run.description(), 300);
    step.cameras[1].last_frame_time_s = step.cameras[2].last_frame_time_s = 5;
    step.cameras[2].motion = std::make_shared<const MotionPacket>(MotionPacket{.sight = Sight::kPointsOnly});
    run.observe(shared(step), 10);
    QCOMPARE(feed_health(run, 0).state, "Watching");
    QCOMPARE(feed_health(run, 1).state, "Stalled");
    QCOMPARE(feed_health(run, 2).state, "No detections");
  }

  void a_narrow_thermal_range_is_stretched_and_eight_bits_are_not() {
    const auto shown = [](const Preview& preview) {
      return preview_image(preview, shading_of(preview, {.colours = ColourMap::kWhiteHot}));
    };
    const QImage thermal = shown({.size = {3, 1}, .bits = 16, .pixels = {7000, 7080, 7400}});
    QCOMPARE(qGray(thermal.pixel(0, 0)), 0);
    QCOMPARE(qGray(thermal.pixel(1, 0)), 51);
    QCOMPARE(qGray(thermal.pixel(2, 0)), 255);
    QCOMPARE(qGray(shown({.size = {2, 1}, .pixels = {100, 140}}).pixel(1, 0)), 140);
  }

  void the_wall_holds_every_picture_in_its_own_shape() {
    const QRect wall(0, 0, 520, 700);
    std::vector<double> aspects{16.0 / 9};
    while (aspects.size() < 32) {
      aspects.push_back(aspects.size() % 3 == 0 ? 9.0 / 16 : 4.0 / 3);
      const std::vector<QRect> places = arrange_wall(aspects, wall.size());
      QCOMPARE(places.size(), aspects.size());
      for (std::size_t i = 0; i < places.size(); ++i) {
        const QRect tile = places[i].adjusted(0, -kCaptionPx, 0, 0);
        QVERIFY(wall.contains(tile));
        QCOMPARE_LE(std::abs(places[i].width() - aspects[i] * places[i].height()), 1.0);
        for (std::size_t j = 0; j < i; ++j) QVERIFY(!places[j].intersects(tile));
      }
    }
  }

  void the_fitted_view_shows_a_site_in_map_coordinates_with_z_up() {
    const Vec3 foot{512'000, 5'400'000, 430};
    const std::vector<Vec3> points{foot, foot + Vec3{0, 0, 50}, foot + Vec3{900, 20, 0},
                                   foot + Vec3{300, 700, 5}};
    for (const QSizeF size : {QSizeF(1200, 300), QSizeF(420, 900)}) {
      Viewpoint viewpoint;
      viewpoint.set_size({size.width(), size.height()});
      viewpoint.frame(points);
      for (const Vec3 point : points) {
        QVERIFY(QRectF({}, size).contains(viewpoint.project(point)->x, viewpoint.project(point)->y));
      }
      QCOMPARE_LT(viewpoint.project(points[1])->y, viewpoint.project(points[0])->y);
    }
  }

  void a_voxel_too_small_to_see_becomes_a_dot() {
    Viewpoint viewpoint;
    viewpoint.set_size({800, 600});
    viewpoint.frame(std::vector<Vec3>{{-50, -50, 0}, {50, 50, 30}});
    const std::vector<Voxel> voxels{{.centre = kAim, .edge_m = 0.01F, .cameras = 2},
                                    {.centre = kAim, .edge_m = 5, .cameras = 3}};
    const VoxelShapes shapes = voxel_shapes(voxels, 3, viewpoint);
    QCOMPARE(shapes.dots.size(), 1U);
    QCOMPARE(shapes.faces.size(), 18U);  // three sides of two triangles
  }
};

const bool kModelsAdded = add_suite<ModelsTest>("models");

}  // namespace voxwatch::testing

#include "models_test.moc"
