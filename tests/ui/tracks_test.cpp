// The table of tracks and the evidence for the chosen one.
#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <random>

#include "tests/ui/operator_desk.h"
#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/models/live_run.h"
#include "ui/scene/scene_view.h"
#include "ui/theme/theme.h"
#include "ui/tracks/evidence_view.h"
#include "ui/tracks/track_filter.h"

namespace voxwatch::testing {

using namespace ui;

class TracksTest : public QObject {
  Q_OBJECT

  static std::vector<TrackPoint> flock() {
    return {{.id = 2, .position = kAim, .velocity = {3, 4, 0}, .cameras = 3, .measured = true},
            {.id = 9, .position = {0, 18, 9}, .velocity = {0, 12, -5}, .cameras = 1},
            {.id = 10, .position = {0, -18, 30}, .velocity = {1, 0, 0}, .cameras = 2, .measured = true}};
  }

  static QImage show(OperatorDesk& desk, std::vector<TrackPoint> tracks) {
    Snapshot step = desk.next_step();
    step.fusion.tracks = std::move(tracks);
    return desk.show(step);
  }

  static QString ids_in(const QAbstractItemModel& model) {
    QStringList ids;
    for (int row = 0; row < model.rowCount(); ++row) ids.push_back(model.index(row, 0).data().toString());
    return ids.join(' ');
  }

  static QString selected_in(const QTableView& view) {
    const QModelIndexList rows = view.selectionModel()->selectedRows();
    return rows.isEmpty() ? QString() : rows.front().data().toString();
  }

  static void click_row(const OperatorDesk& desk, const QTableView& view, int row) {
    desk.click(desk.place_of(*view.viewport()).topLeft() +
               view.visualRect(view.model()->index(row, 1)).center());
  }

 private Q_SLOTS:
  void the_table_stays_sound_and_sorted_while_tracks_come_and_go() {
    TrackTable table;
    TrackFilter filter(table);
    const QAbstractItemModelTester table_tester(&table);
    const QAbstractItemModelTester filter_tester(&filter);
    filter.sort(TrackTable::kHeight);
    filter.set_terms("height >= 20");
    TrackHistory history;
    std::mt19937 random(1);
    for (int number = 0; number < 40; ++number) {
      FusionResult step{.time_s = number * 0.2};
      std::vector<double> expected;
      for (std::uint32_t id = 1; id <= 20 && number % 10 != 5; ++id) {
        if (random() % 4 == 0) continue;
        step.tracks.push_back({.id = id, .position = {0, 0, static_cast<double>(random() % 100)}});
        if (step.tracks.back().position.z >= 20) expected.push_back(step.tracks.back().position.z);
      }
      history.add(step);
      table.show(step, history);
      std::ranges::sort(expected);
      std::vector<double> shown(filter.rowCount());
      for (int row = 0; row < filter.rowCount(); ++row)
        shown[row] = filter.index(row, TrackTable::kHeight).data().toDouble();
      QCOMPARE(shown, expected);
    }
  }

  void the_filter_takes_ids_figures_and_states() {
    TrackTable table;
    TrackFilter filter(table);
    table.show({.tracks = flock()}, {});
    for (const auto& [terms, ids] : {std::pair{"10, 2", "2 10"},
                                     {"Speed = 13", "9"},
                                     {"climb<-1", "9"},
                                     {"coasting", "9"},
                                     {"measured cam > 2", "2"},
                                     {"height <= 20", "2 9"},
                                     {"height < 20", "9"},
                                     {"", "2 9 10"}}) {
      QVERIFY(filter.set_terms(terms).isEmpty());
      QCOMPARE(ids_in(filter), ids);
    }
    QCOMPARE(filter.set_terms("weight > 3 height >"), (QStringList{"weight>3", "height>"}));
    QCOMPARE(ids_in(filter), "2 9 10");
  }

  void the_history_is_bounded_and_ends_with_its_track() {
    TrackHistory history;
    for (int step = 0; step <= 3000; ++step) history.add({.time_s = 5 + step / 30.0, .tracks = flock()});
    const Flight& flight = history.of(9);
    QCOMPARE(flight.first_seen_s, 5.0);
    QCOMPARE_GE(flight.samples.front().time_s, 44.0);
    QCOMPARE_LE(flight.samples.size(), 401U);
    QCOMPARE(flight.samples.back().speed_mps, 13.0);
    history.add({.time_s = 106});
    QVERIFY(history.of(9).samples.empty());
  }

  void a_heading_sorts_and_typing_filters() {
    OperatorDesk desk(rig());
    desk.raise("tracks");
    show(desk, flock());
    const auto& view = desk.find<QTableView>("track_table");
    QCOMPARE(ids_in(*view.model()), "2 9 10");
    const QHeaderView& header = *view.horizontalHeader();
    desk.click(desk.place_of(header).topLeft() + QPoint(header.sectionPosition(TrackTable::kSpeed) + 20, 8));
    QCOMPARE(ids_in(*view.model()), "10 2 9");

    desk.workspace().choose_track(10);
    desk.click(desk.place_of(desk.find<QLineEdit>("track_filter")).center());
    desk.type("speed > 4");
    QCOMPARE(ids_in(*view.model()), "2 9");
    QCOMPARE(desk.find<QLabel>("track_count").text(), "2 of 3");
    QCOMPARE(desk.workspace().chosen_track(), 10U);  // hidden, but still chosen
    desk.press(Qt::Key_Escape);
    QCOMPARE(selected_in(view), "10");
  }

  void the_table_and_the_feeds_share_one_selection() {
    OperatorDesk desk(rig());
    desk.raise("tracks");
    const auto& view = desk.find<QTableView>("track_table");
    const auto ring_pixels = [&] {
      return count_colour(show(desk, flock()), around(desk.tile(1).center(), 14), track_colour(2));
    };
    const int unchosen = ring_pixels();
    click_row(desk, view, 0);
    QCOMPARE(desk.script().inspection.track, 2U);
    QCOMPARE_GT(ring_pixels(), unchosen + 20);
    desk.press(Qt::Key_Down);
    QCOMPARE(desk.workspace().chosen_track(), 9U);
    desk.press(Qt::Key_Escape);
    QVERIFY(!desk.workspace().chosen_track());

    show(desk, flock());
    desk.click(desk.tile(0).center());
    QCOMPARE(selected_in(view), "2");
    QCOMPARE(desk.find<EvidenceView>("evidence").evidence().value().track.id, 2U);
  }

  void a_track_picked_in_3d_is_chosen_everywhere() {
    OperatorDesk desk(rig());
    desk.raise("tracks");
    const auto ring_pixels = [&] {
      return count_colour(show(desk, flock()), around(desk.tile(1).center(), 14), track_colour(2));
    };
    const int unchosen = ring_pixels();
    const auto& scene = desk.find<SceneView>("scene");
    const Vec2 drawn = scene.viewpoint().project(kAim).value();
    desk.click(desk.place_of(scene).topLeft() + QPointF(drawn.x, drawn.y).toPoint());
    QCOMPARE(selected_in(desk.find<QTableView>("track_table")), "2");
    QCOMPARE(desk.find<EvidenceView>("evidence").evidence().value().track.id, 2U);
    QCOMPARE(desk.script().inspection.track, 2U);
    QCOMPARE_GT(ring_pixels(), unchosen + 20);
  }

  void a_track_that_ends_keeps_its_evidence_and_passes_the_choice_to_no_other() {
    OperatorDesk desk(rig());
    desk.raise("tracks");
    const auto& view = desk.find<QTableView>("track_table");
    show(desk, flock());
    click_row(desk, view, 1);
    show(desk, {flock()[0], flock()[2]});
    QCOMPARE(desk.workspace().chosen_track(), 9U);
    QCOMPARE(selected_in(view), "");
    QVERIFY(desk.find<EvidenceView>("evidence").evidence().value().verdict().startsWith("ended"));
  }

  void the_evidence_has_each_cameras_crop_ray_and_residual() {
    OperatorDesk desk(rig({"north", "west", "south", "east"}));
    desk.raise("tracks");
    desk.workspace().choose_track(2);
    Snapshot step = desk.next_step();
    step.fusion.tracks = flock();
    step.fusion.tracks[0].blobs = {{.camera = 0, .pixel = {319.5, 179.5}, .residual_px = 0.25}};
    Preview spot{
        .size = {49, 49}, .pixels = std::vector<std::uint16_t>(49 * 49, 100), .left = 295, .top = 155};
    for (int y = 22; y < 27; ++y) std::fill_n(spot.pixels.begin() + y * 49 + 22, 5, 180);
    step.cameras[0].close_ups = {.track = std::make_shared<const Preview>(spot), .track_id = 2};
    step.cameras[1].close_ups = {.track = step.cameras[0].close_ups.track,
                                 .track_id = 9};  // an earlier choice
    step.cameras[2].state = CameraState::kOverflowed;
    step.cameras[3].state = CameraState::kFaulted;
    const QImage image = desk.show(step);

    const auto& view = desk.find<EvidenceView>("evidence");
    const Evidence evidence = view.evidence().value();
    QCOMPARE(evidence.verdict(), "measured, in 1 of 4 cameras");
    QStringList findings;
    for (const Testimony& each : evidence.cameras) findings.push_back(each.finding);
    QCOMPARE(findings, (QStringList{"0.25 px", "no blob", "blind", "silent"}));
    QCOMPARE_LT(norm(evidence.cameras[0].ray.value() - normalised(kAim - Vec3{60, 0, 2})), 1e-9);
    // Not the earlier choice's close-up, but a piece of the preview round this track.
    const auto& stand_in = evidence.cameras[1].crop;
    QVERIFY(stand_in && stand_in != step.cameras[1].close_ups.track);
    QCOMPARE(stand_in->pixels.front(), kSkyGrey);
    QCOMPARE_LE(std::abs(stand_in->left + stand_in->size.width * stand_in->binning / 2 - 320), 4);
    QCOMPARE(evidence.flight.samples.back().height_m, 20.0);
    const QPoint middle = desk.place_of(view).topLeft() + view.crop_place(0).center();
    QCOMPARE(image.pixelColor(middle), QColor(Qt::white));
    desk.click(middle);
    QCOMPARE(desk.workspace().chosen_camera(), 0);
  }
};

const bool kTracksAdded = add_suite<TracksTest>("tracks");

}  // namespace voxwatch::testing

#include "tracks_test.moc"
