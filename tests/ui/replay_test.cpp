// Recordings in the real window: scrubbing, looping, tracking again, edits, exports, and rewinding a live
// run.
#include <QInputDialog>
#include <QLabel>
#include <QTableView>
#include <QTreeView>
#include <algorithm>

#include "core/capture/file_source.h"
#include "core/engine/inputs.h"
#include "core/recording/recording.h"
#include "tests/support/program.h"
#include "tests/ui/desktop.h"
#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/models/moment.h"
#include "ui/shell/replay_desk.h"
#include "ui/theme/theme.h"
#include "ui/theme/time_chart.h"
#include "ui/timeline/banner.h"
#include "ui/timeline/timeline_bar.h"

namespace voxwatch::testing {

using namespace ui;
namespace fs = std::filesystem;

class ReplayTest : public QObject {
  Q_OBJECT

  static constexpr double kFps = 30;

  Replay& replay() { return desktop_->window().replay_desk().replay(); }
  const Retrial& retrial() { return desktop_->window().replay_desk().retrial(); }
  const Snapshot& shown() { return desktop_->window().run()->snapshot(); }
  std::int64_t shown_step() { return std::llround(shown().fusion.time_s * kFps); }
  fs::path recording() { return desktop_->folder / "monday"; }
  void trigger(const char* command) { desktop_->named<QAction>(command).trigger(); }
  template <typename Widget>
  Widget& widget(const char* name) {
    desktop_->window().screenshot();  // which brings it up to date
    return dynamic_cast<Widget&>(desktop_->named(name));
  }
  const BannerWords& banner() { return widget<Banner>("banner").words(); }
  QString figure(const char* name) { return widget<QLabel>(name).text(); }
  bool shows(std::uint32_t id) { return std::ranges::count(shown().fusion.tracks, id, &TrackPoint::id) > 0; }

  void settle() {
    Desktop::wait_for("the cursor's step", [&] { return replay().settled(); });
  }
  void open_recording() {
    fs::copy(original_ / "monday", recording(), fs::copy_options::recursive);
    desktop_->open({recording()});
    settle();
  }
  void go_to(double time_s) {
    replay().seek(time_s);
    settle();
  }
  void drag(double from_s, double until_s, Qt::KeyboardModifiers keys = {}) {
    auto& bar = widget<TimelineBar>("timeline_bar");
    const auto at = [&](double time_s) { return QPoint(qRound(bar.x_of(time_s)), bar.height() / 2); };
    QTest::mousePress(&bar, Qt::LeftButton, keys, at(from_s));
    for (int part = 1; part <= 10; ++part)
      QTest::mouseMove(&bar, at(from_s + (until_s - from_s) * part / 10));
    QTest::mouseRelease(&bar, Qt::LeftButton, keys, at(until_s));
    settle();
  }
  void answer(const QString& text) {
    Desktop::wait_for("a question", [&] { return desktop_->open_dialog<QInputDialog>() != nullptr; });
    desktop_->open_dialog<QInputDialog>()->setTextValue(text);
    desktop_->open_dialog<QInputDialog>()->accept();
    desktop_->activate();
  }
  void set_knob(const char* key, const QString& text) {
    desktop_->click_tab("Tuning");
    Desktop::type(*desktop_->named(key).findChild<QLineEdit*>(), text);
    desktop_->window().focusWidget()->clearFocus();
  }
  void wait_for_retrial(Retrial::State state) {
    Desktop::wait_for("the loop to be tracked again", [&] { return retrial().state() == state; });
    settle();
  }
  static int frames_in(const fs::path& video) {
    SiteCamera camera;
    camera.source = video;
    const auto source = open_file_source(camera);
    PicturePool pool(*source->info().format, 2);
    int frames = 0;
    while (source->next(&pool)) ++frames;
    return frames;
  }

  const ScratchFolder original_;
  std::map<std::int64_t, FusionResult> tracked_;  // as the engine gave them, by step
  std::optional<Desktop> desktop_;

 private Q_SLOTS:
  // Six seconds of three flyers, all in a zone.
  void initTestCase() {
    const QString scenario = QString(kSmallScenario).replace("duration_s: 600", "duration_s: 6");
    Site site = open_site(original_.write("flock.yaml", scenario.toStdString()));
    site.zones = {{.name = "yard", .min = {-99, -99}, .max = {99, 99}, .ceiling_m = 99}};
    EngineOptions options{.preview_side_px = kRecordedPreviewSidePx};
    options.on_step = [&](const Snapshot& step) {
      tracked_[std::llround(step.fusion.time_s * kFps)] = step.fusion;
    };
    const Settings settings = load_settings({.backend = "cpu"}, site.settings);
    const auto engine = open_engine(std::make_shared<const Site>(site), settings, std::move(options));
    Recorder recorder(engine->description(), original_ / "monday", {.reserve_gb = 0});
    engine->attach(recorder.tap());
    engine->start();
    QVERIFY(engine->wait(120));
    QCOMPARE(tracked_.at(120).tracks.size(), 3U);
  }

  void init() { desktop_.emplace(); }
  void cleanup() { desktop_.reset(); }

  void scrubbing_takes_feeds_voxels_tracks_and_charts_along() {
    open_recording();
    QCOMPARE(banner().state, "REPLAY");
    QVERIFY(shown().fusion.tracks.empty());
    for (const auto& [from_s, until_s] : {std::pair{1.0, 5.0}, {5.5, 3.0}}) {
      drag(from_s, until_s);
      QCOMPARE_LE(std::abs(shown().fusion.time_s - until_s), 1.5 / kFps);
      const FusionResult& tracked = tracked_.at(shown_step());
      QVERIFY(std::ranges::equal(shown().fusion.tracks, tracked.tracks, {}, &TrackPoint::position,
                                 &TrackPoint::position));
      QVERIFY(!shown().fusion.voxels.empty());
      QVERIFY(shown().cameras[0].preview && shown().cameras[0].motion);
      const Trail& trail = desktop_->window().run()->trails().of(1);
      QCOMPARE_GT(trail.size(), 10U);
      QCOMPARE(trail.back().time_s, shown().fusion.time_s);
      const QList<QPointF> latencies = widget<TimeChart>("Latency").points();
      QCOMPARE_LE(std::abs(latencies.front().x() + shown().fusion.time_s), 0.1);  // back to the beginning
      QCOMPARE(latencies.back().y(), shown().timing.latency_ms);
    }
    const QWidget& feeds = desktop_->named("feeds");
    const QRect wall(feeds.mapTo(&desktop_->window(), QPoint()), feeds.size());
    QCOMPARE_GT(count_colour(desktop_->window().screenshot(), wall, track_colour(2)), 10);
  }

  void keys_step_either_way_and_leap_to_tracks_and_alerts() {
    open_recording();
    go_to(2);
    for (const char* key : {".", ".", ".", ","}) desktop_->press(key);
    settle();
    QCOMPARE(shown_step(), 62);

    go_to(0);
    const auto& alerts = widget<QTreeView>("alert_list");
    QCOMPARE(alerts.model()->rowCount(), 0);
    for (std::uint32_t id = 1; id <= 3; ++id) {
      desktop_->press("T");
      settle();
      QCOMPARE(desktop_->workspace().chosen_track(), id);
      QVERIFY(shows(id));
      QCOMPARE(std::ranges::count(tracked_.at(shown_step() - 1).tracks, id, &TrackPoint::id), 0);
    }
    go_to(0);
    desktop_->press("A");
    settle();
    QCOMPARE_GT(widget<QTreeView>("alert_list").model()->rowCount(), 0);
    trigger("acknowledge_all");
    QTRY_VERIFY(Recording(recording()).alerts().front().acknowledged);
  }

  void a_loop_repeats_its_span_and_playing_otherwise_ends_with_the_recording() {
    open_recording();
    drag(2, 3, Qt::ShiftModifier);
    const TimeSpan loop = replay().loop().value();
    QVERIFY(std::abs(loop.from_s - 2) < 0.02 && std::abs(loop.until_s - 3) < 0.02);
    desktop_->press("]");
    QCOMPARE(replay().speed(), 2.0);
    desktop_->press("Space");
    int rounds = 0;
    bool strayed = false;
    double last_s = 0;
    Desktop::wait_for("two rounds", [&] {
      const double now_s = shown().fusion.time_s;
      strayed = strayed || now_s < loop.from_s - 1 / kFps || now_s > loop.until_s;
      rounds += now_s < std::exchange(last_s, now_s) ? 1 : 0;
      return rounds >= 2;
    });
    QVERIFY(!strayed);

    desktop_->press("L");
    for (int i = 0; i < 9; ++i) desktop_->press("]");
    QCOMPARE(replay().speed(), 16.0);
    Desktop::wait_for("the end", [&] { return !replay().playing() && replay().settled(); });
    QCOMPARE(shown_step(), tracked_.rbegin()->first);
    for (int i = 0; i < 9; ++i) desktop_->press("[");
    QCOMPARE(replay().speed(), 0.1);
  }

  void a_knob_tracks_the_loop_again_beside_the_original() {
    open_recording();
    drag(1, 5, Qt::ShiftModifier);
    go_to(4);
    set_knob("tracking.max_speed_mps", "60");
    wait_for_retrial(Retrial::State::kDone);
    QCOMPARE(figure("again: Tracks"), "3");
    QVERIFY(figure("again: Residual").endsWith(" px"));
    // That knob leaves these tracks as they were, so the two rows must agree.
    QCOMPARE_LT(std::abs(retrial().result()->again.residual_px.value() -
                         retrial().result()->original.residual_px.value()),
                0.01);
    QCOMPARE(replay().moment()->again.value().tracks.size(), 3U);

    // The second change supersedes the first. No track is confirmed in so short a recording.
    set_knob("tracking.confirm_steps", "17");
    QVERIFY(retrial().result() == nullptr);
    set_knob("tracking.confirm_steps", "900");
    wait_for_retrial(Retrial::State::kDone);
    QCOMPARE(figure("recorded: Tracks"), "3");
    QCOMPARE(figure("again: Tracks"), "0");
    QCOMPARE_GT(figure("recorded: Recall").chopped(1).toDouble(), 80);
    QCOMPARE(figure("again: Recall"), "0.0%");
    QVERIFY(replay().moment()->again.value().tracks.empty());
    QCOMPARE(shown().fusion.tracks.size(), 3U);

    set_knob("motion.peak_sigma", "9");
    wait_for_retrial(Retrial::State::kFailed);
    QVERIFY(figure("tried_state").contains("pictures"));
    Desktop::click(desktop_->named("put_back"));
    QVERIFY(widget<QWidget>("comparison").isHidden());
    QVERIFY(!desktop_->window().isWindowModified());
  }

  void edits_are_stored_beside_the_original_and_undone_also_after_a_restart() {
    open_recording();
    go_to(4);
    desktop_->workspace().choose_track(2);
    desktop_->press("F2");
    answer("<b>Red kite");
    QTRY_COMPARE(replay().moment()->tracks.at(2).label, "<b>Red kite");
    trigger("split_track");
    QTRY_VERIFY(shows(kFirstSplitId) && !shows(2));
    QCOMPARE(desktop_->workspace().chosen_track(), kFirstSplitId);
    const auto& table = widget<QTableView>("track_table");
    QCOMPARE_GT(table.columnWidth(0), table.fontMetrics().horizontalAdvance(QString::number(kFirstSplitId)) +
                                          table.iconSize().width());
    desktop_->workspace().choose_track(2);
    trigger("merge_track");
    answer(QString::number(kFirstSplitId));
    QTRY_VERIFY(shows(2) && !shows(kFirstSplitId));
    desktop_->press("Ctrl+Del");
    QTRY_VERIFY(!shows(2));
    desktop_->press("Ctrl+Z");
    QTRY_VERIFY(shows(2));
    desktop_->press("Ctrl+Shift+Z");
    QTRY_VERIFY(!shows(2));
    QCOMPARE(Recording(recording()).tracks_at(120).value().tracks.size(), 3U);

    desktop_->start();
    desktop_->open({recording()});
    settle();
    go_to(4);
    QVERIFY(shows(1) && !shows(2));
    desktop_->press("Ctrl+Z");
    QTRY_VERIFY(shows(2));
    QCOMPARE(replay().moment()->tracks.at(2).label, "<b>Red kite");
  }

  void a_bookmark_is_found_again() {
    open_recording();
    go_to(3);
    desktop_->press("Ctrl+B");
    answer("two cross");
    go_to(0);
    QTRY_COMPARE(replay().outline().bookmarks.size(), 1U);
    desktop_->press("B");
    settle();
    QCOMPARE(shown_step(), 90);
    QVERIFY(banner().detail.contains("two cross"));
  }

  void the_loop_is_exported_as_a_table_and_as_a_video() {
    open_recording();
    replay().set_loop(TimeSpan{2, 2.5});
    for (const char* file : {"loop.csv", "loop.mp4"}) {
      trigger("export");
      desktop_->choose_file(desktop_->folder / file);
      Desktop::wait_for("the export", [&] {
        return fs::exists(desktop_->folder / file) && desktop_->window().findChild<QDialog*>() == nullptr;
      });
    }
    QCOMPARE(std::ranges::count(desktop_->folder.read("loop.csv"), '\n'), 1 + 16 * 3);
    QCOMPARE(frames_in(desktop_->folder / "loop.mp4"), 16);

    trigger("export");
    desktop_->choose_file(desktop_->folder / "map.kml");
    QVERIFY(desktop_->answer(QMessageBox::Ok).contains("origin"));
  }

  void the_program_opens_a_recording_and_exports_its_video() {
    const fs::path monday = original_ / "monday";
    const fs::path video = desktop_->folder / "view.mp4";
    const Outcome filmed = run_voxwatch({"export", monday, "--out", video, "--until", "4", "--speed", "8"});
    QVERIFY2(filmed.status == 0, filmed.err.c_str());
    QCOMPARE(frames_in(video), 16);
    QCOMPARE(run_voxwatch({"export", monday, "--out", video, "--from", "99"}).status, 2);
    const Outcome shot =
        run_voxwatch({"console", monday, "--screenshot", desktop_->folder / "shot.png", "--after", "0"});
    QVERIFY2(shot.status == 0, shot.err.c_str());
    QCOMPARE(run_voxwatch({"console", monday, "--set", "tracking.coast_s=2"}).status, 2);
  }

  void an_operator_rewinds_and_tries_a_knob_while_live_tracking_goes_on() {
    desktop_->open({desktop_->scenario, {.sets = {"recording.reserve_gb=0"}}});
    trigger("record");
    Desktop::wait_for("a few recorded seconds", [&] {
      const TimeSpan stored = replay().outline().span.value_or(TimeSpan{0, 0});
      return stored.until_s - stored.from_s > 2;
    });
    QCOMPARE(banner().state, "LIVE");
    QTRY_VERIFY(banner().recording.contains("left on the disk"));
    desktop_->press("J");
    settle();
    QCOMPARE(banner().state, "REPLAY");
    const double rewound_s = shown().fusion.time_s;
    QCOMPARE(rewound_s, replay().outline().span.value().from_s);

    set_knob("tracking.confirm_steps", "900");
    wait_for_retrial(Retrial::State::kDone);
    const double live_s = desktop_->session().newest()->fusion.time_s;
    Desktop::wait_for("more steps", [&] { return replay().outline().span.value().until_s > live_s + 0.5; });
    QCOMPARE(shown().fusion.time_s, rewound_s);

    Desktop::click(desktop_->named("back_to_live"));
    QCOMPARE(banner().state, "LIVE");
    QCOMPARE_GT(shown().fusion.time_s, live_s);
    QCOMPARE(desktop_->workspace().settings().tracking.confirm_steps, Settings{}.tracking.confirm_steps);
    trigger("record");
    Desktop::wait_for("the recording to close",
                      [&] { return replay().outline().ending == Ending::kStopped; });
    const Recording stored(replay().folder());
    QCOMPARE(stored.folder().parent_path(), desktop_->folder / "recordings");
    QCOMPARE(stored.revision(stored.extent().value().last.revision).settings.tracking.confirm_steps,
             Settings{}.tracking.confirm_steps);
    QVERIFY(stored.changes({rewound_s + 0.1, live_s + 0.4}).empty());
  }

  void a_recording_that_cannot_begin_says_why() {
    desktop_->folder.write("recordings", "a file is in the way");
    desktop_->open({desktop_->scenario});
    trigger("record");
    const QAbstractItemModel& messages = *desktop_->named<QAbstractItemView>("messages").model();
    QTRY_VERIFY(messages.index(0, 0).data().toString().contains("Nothing is being recorded"));
    QVERIFY(!desktop_->named<QAction>("record").isChecked());
    QVERIFY(!replay().is_open());
  }
};

const bool kReplayAdded = add_suite<ReplayTest>("replay");

}  // namespace voxwatch::testing

#include "replay_test.moc"
