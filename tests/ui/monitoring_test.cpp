// Charts, alerts and zones in the real window, by mouse and keys.
#include <QAbstractItemModelTester>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>
#include <QToolBar>
#include <QTreeView>
#include <optional>

#include "tests/support/scratch_folder.h"
#include "tests/ui/scripted_engine.h"
#include "tests/ui/suite.h"
#include "ui/alerts/alert_list.h"
#include "ui/alerts/alerts_panel.h"
#include "ui/charts/latency_table.h"
#include "ui/shell/main_window.h"
#include "ui/theme/time_chart.h"
#include "ui/zones/zone_plan.h"

namespace voxwatch::testing {

using namespace ui;

class MonitoringTest : public QObject {
  Q_OBJECT

  template <typename Widget = QWidget>
  Widget& find(const char* name) const {
    return dynamic_cast<Widget&>(*window_->findChild<QWidget*>(name));
  }
  void raise(const char* title) const {
    auto* dock = window_->findChild<QDockWidget*>(title);
    dock->raise();
    QTRY_VERIFY(!dock->widget()->visibleRegion().isEmpty());
    window_->screenshot();  // settles the layout
  }
  void click(const char* name) const { QTest::mouseClick(&find(name), Qt::LeftButton); }
  void type(const char* name, const QString& text) const {
    find(name).setFocus();
    QTest::keyClick(&find(name), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&find(name), text);
    QTest::keyClick(&find(name), Qt::Key_Return);
  }

  AlertsPanel& alerts() const { return find<AlertsPanel>("alerts"); }
  QTreeView& list() const { return find<QTreeView>("alert_list"); }
  int rows() const { return list().model()->rowCount(); }
  QString cell(int row, int column) const { return list().model()->index(row, column).data().toString(); }
  void click_row(int row) const {
    const QModelIndex index = list().model()->index(row, AlertList::kText);
    list().scrollTo(index);
    QTest::mouseClick(list().viewport(), Qt::LeftButton, {}, list().visualRect(index).center());
  }
  void click_command(const char* name) const {
    QTest::mouseClick(find<QToolBar>("alert_buttons").widgetForAction(alerts().findChild<QAction*>(name)),
                      Qt::LeftButton);
  }
  void report(const Alert& alert) {
    script_->events.push_back({EventKind::kAlert, alert.text, alert});
    session_->poll();
  }

  const std::vector<Zone>& zones() { return window_->workspace().site()->zones; }
  QPoint on_plan(Vec2 ground) const { return find<ZonePlan>("zone_plan").place_of(ground).toPoint(); }
  void drag(Vec2 from, Vec2 to) const {
    QWidget* plan = &find("zone_plan");
    QTest::mousePress(plan, Qt::LeftButton, {}, on_plan(from));
    QTest::mouseMove(plan, on_plan(to));
    QTest::mouseRelease(plan, Qt::LeftButton, {}, on_plan(to));
  }

  std::shared_ptr<Script> script_;
  std::optional<Session> session_;
  mutable std::optional<MainWindow> window_;

 private Q_SLOTS:
  void init() {
    script_ = std::make_shared<Script>(rig());
    session_.emplace([this](const SiteRequest& request) {
      return request.site == "rig.yaml" ? scripted_engine(script_) : open_live_engine(request);
    });
    window_.emplace(*session_);
    window_->resize(1366, 700);
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&*window_, 60'000));
    session_->open({"rig.yaml"});
    QTRY_COMPARE(script_->state.load(), EngineState::kRunning);
  }

  void cleanup() {
    window_.reset();
    session_.reset();
  }

  void a_zone_drawn_round_real_tracks_raises_an_alert_that_can_be_acknowledged() {
    const ScratchFolder folder;
    SiteRequest request;
    request.site =
        folder.write("small.yaml",
                     "scenario:\n  duration_s: 600\n  ring: {stations: 4, size: [320, 180], fps: 15}\n"
                     "  flyers: {count: 2}\nsystem: {backend: cpu, target_fps: 15}\n"
                     "alerts:\n  fps: {warning_threshold: 0, critical_threshold: 0}\n"
                     "  latency_ms: {warning_threshold: 100000, critical_threshold: 100000}\n"
                     "  camera_lost_s: 3600\n");
    session_->open(request);
    QTRY_VERIFY(!window_->run()->snapshot().fusion.tracks.empty());
    raise("Zones");
    click("add_cylinder_button");
    type("zone_name", "<b>all");
    type("zone_figure_2_0", "5000");
    raise("Alerts");
    QTRY_VERIFY(cell(0, AlertList::kState) == "Open" &&
                cell(0, AlertList::kText).endsWith("entered zone '<b>all'"));
    session_->set_paused(true);
    click_row(0);
    const auto chosen = window_->workspace().chosen_track();
    QVERIFY(chosen && cell(0, AlertList::kText).startsWith(QString("Track %1 ").arg(*chosen)));
    QCOMPARE(cell(0, AlertList::kState), "Open");
    click_command("acknowledge");
    QCOMPARE(cell(0, AlertList::kState), "Open ✓");

    session_->set_paused(false);
    click("remove_zone_button");
    QTRY_COMPARE(alerts().open_count(), 0);
    QTest::keyClick(&*window_, Qt::Key_K, Qt::ControlModifier | Qt::ShiftModifier);
    QCOMPARE(rows(), 0);
    click_command("alert_history");
    QCOMPARE(cell(0, AlertList::kState), "Over ✓");
  }

  void a_critical_alert_calls_unless_muted_or_snoozed_and_leads_to_its_camera() {
    raise("Alerts");
    const QSignalSpy alarms(&alerts(), &AlertsPanel::alarmed);
    const QSignalSpy counts(&alerts(), &AlertsPanel::open_count_changed);
    const auto noon =
        std::chrono::system_clock::from_time_t(QDateTime({2026, 5, 1}, {12, 0, 7}).toSecsSinceEpoch());
    Alert lost{.level = AlertLevel::kCritical, .text = "lost", .time = noon, .camera = 2};
    for (const char* silencer : {"mute", "snooze"}) {
      click_command(silencer);
      ++lost.id;
      report(lost);
      click_command("acknowledge_all");
      click_command(silencer);
    }
    report({.id = 3, .text = "slow"});
    click_command("acknowledge_all");
    QCOMPARE(alarms.size(), 0);
    report({.id = 3, .level = AlertLevel::kCritical, .text = "slower"});
    QCOMPARE(alarms.size(), 1);
    QCOMPARE(cell(0, AlertList::kState), "Open");
    QCOMPARE(counts.back().front().toInt(), 3);

    QCOMPARE(cell(1, AlertList::kTime), "12:00:07");
    click_row(1);
    QCOMPARE(window_->workspace().chosen_camera(), 2);
    script_->state = EngineState::kFinished;
    QTRY_COMPARE(alerts().open_count(), 0);
  }

  void a_bumped_camera_is_corrected_from_its_alert_and_that_can_be_undone() {
    raise("Alerts");
    const auto* correct = alerts().findChild<QAction*>("correct_camera");
    QVERIFY(!correct->isVisible());
    const auto before = window_->workspace().site()->cameras[1].camera_from_world;
    report({.id = 1, .text = "turned", .camera = 1, .correction = CameraCorrection{Mat3::identity(), 0.25}});
    window_->screenshot();
    click_command("correct_camera");
    QVERIFY(script_->site->cameras[1].camera_from_world == Mat3::identity());
    QCOMPARE(script_->site->cameras[1].clock.offset_s, 0.25);
    QVERIFY(window_->run()->cameras()[1].pose().camera_from_world == Mat3::identity());
    QVERIFY(window_->workspace().has_unsaved_changes());
    window_->workspace().undo();
    QVERIFY(script_->site->cameras[1].camera_from_world == before);
    QVERIFY(window_->run()->cameras()[1].pose().camera_from_world == before);
  }

  void alarms_are_spaced_and_return_after_a_snooze() {
    AlarmPace pace;
    pace.note_new_alert();
    QVERIFY(pace.due(0, true));
    pace.note_new_alert();
    QVERIFY(!pace.due(2, true) && pace.due(3, true));
    QVERIFY(!pace.due(32, true) && pace.due(33, true) && !pace.due(99, false));
    pace.set_snoozed(true, 100);
    QVERIFY(!pace.due(699, true) && pace.due(700, true));
  }

  void the_history_is_bounded_and_keeps_what_is_open() {
    AlertList model;
    const QAbstractItemModelTester tester(&model);
    model.report({.id = 1, .text = "first"});
    for (std::uint64_t id = 2; id < 1010; ++id) {
      for (const bool open : {true, false}) model.report({.id = id, .open = open});
    }
    QCOMPARE(model.rowCount(), 1001);
    QCOMPARE(model.entries().back().alert.text, "first");
    model.begin_run();
    model.report({.id = 1009, .text = "of the next run"});
    QCOMPARE(model.entries().front().alert.text, "of the next run");
    QVERIFY(!model.entries()[1].alert.open);
  }

  void zones_are_dragged_on_the_plan_and_reach_the_engine() {
    raise("Zones");
    click("add_box_button");  // 10 m wide, in the middle
    window_->screenshot();
    drag({0, 0}, {-10, 10});
    drag({-5, 15}, {0, 18});
    QCOMPARE_LT(norm(zones().at(0).min - Vec2{-15, 5}), 0.8);
    QCOMPARE_LT(norm(zones().at(0).max - Vec2{0, 18}), 0.8);

    click("add_polygon_button");
    QTest::mouseDClick(&find("zone_plan"), Qt::LeftButton, {}, on_plan({2.5, -15}));
    QVERIFY(zones().at(1).contains({2.5, -13, 20}));
    QTest::mouseDClick(&find("zone_plan"), Qt::LeftButton, {}, on_plan({2.5, -15}));
    QCOMPARE(zones().at(1).corners.size(), 5U);
    QVERIFY(script_->site->zones == zones());
    QCOMPARE(window_->size(), QSize(1366, 700));
  }

  void an_edit_that_the_site_file_could_not_hold_is_refused_with_the_reason() {
    raise("Zones");
    click("add_box_button");
    click("add_cylinder_button");
    const std::vector<Zone> before = zones();
    type("zone_name", "Zone 1");
    QVERIFY(find<QLabel>("zone_note").text().contains("another zone is named 'Zone 1'"));
    type("zone_figure_0_0", "99");
    QVERIFY(find<QLabel>("zone_note").text().contains("the floor must be below the ceiling"));
    QCOMPARE(find<QDoubleSpinBox>("zone_figure_0_0").value(), 10);
    QVERIFY(zones() == before);
  }

  void what_cannot_be_read_is_unavailable_and_zero_is_zero() {
    raise("System");
    const auto& gpu = find<TimeChart>("GPU load");
    script_->load = {.gpu_percent = 0, .gpu_used_bytes = 1.5e9};
    QTRY_COMPARE(gpu.reading(), "0 %");
    QCOMPARE(find<TimeChart>("GPU memory").reading(), "1.50 GB");
    QCOMPARE(find<TimeChart>("GPU power").reading(), "unavailable");
    script_->load = {};
    QTRY_COMPARE(gpu.reading(), "unavailable");
    QVERIFY(gpu.points().empty());
  }

  void the_charts_stand_while_the_view_is_paused() {
    const auto& latency = find<TimeChart>("Latency");
    int step = 0;
    const auto reading_after = [&](double latency_ms) {
      Snapshot snapshot = quiet_step(script_->description, step++);
      snapshot.timing.latency_ms = latency_ms;
      script_->newest = std::make_shared<const Snapshot>(std::move(snapshot));
      window_->screenshot();
      return latency.reading();
    };
    QTRY_VERIFY(reading_after(12).startsWith("12.0 ms"));
    QTest::keyClick(&*window_, Qt::Key_Space);
    const auto& table = find<LatencyTable>("latency_table");
    QTRY_VERIFY((reading_after(34), table.percentile_ms(kLatencyStages[0], 0.5) == 34));
    QVERIFY(!latency.reading().startsWith("34.0 ms"));
    QTest::keyClick(&*window_, Qt::Key_Space);
    QTRY_VERIFY(reading_after(34).startsWith("34.0 ms"));
  }

  void a_chart_keeps_a_bounded_history_and_hides_no_spike() {
    TimeChart chart("Load", {.unit = "%"});
    chart.set_history({.update_rate_hz = 10, .history_size = 50'000});
    for (int i = 0; i < 60'000; ++i) chart.add(0, i / 10.0, i == 100 ? 99 : i == 30'001 ? 77 : 5);
    chart.redraw();
    QCOMPARE_LE(chart.points().size(), 800);
    QCOMPARE(std::ranges::max(chart.points(), {}, &QPointF::y).y(), 77);
  }

  void percentiles_are_of_each_stage_over_the_charts_span() {
    LatencyTable table;
    QVERIFY(!table.percentile_ms(kLatencyStages[0], 0.5));
    table.add({.latency_ms = 5000}, -100, 30);
    for (int i = 200; i > 0; --i) table.add({.motion_ms = i / 2.0, .latency_ms = 1.0 * i}, 0, 30);
    QCOMPARE(table.percentile_ms(kLatencyStages[0], 0.5), 100);
    QCOMPARE(table.percentile_ms(kLatencyStages[0], 0.99), 198);
    QCOMPARE(table.percentile_ms(kLatencyStages[1], 0.99), 99);
  }
};

const bool kMonitoringAdded = add_suite<MonitoringTest>("monitoring");

}  // namespace voxwatch::testing

#include "monitoring_test.moc"
