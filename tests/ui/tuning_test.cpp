// The tuning panel in the real window, on the real engine.
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QToolButton>
#include <QWindow>

#include "core/settings/knobs.h"
#include "tests/ui/desktop.h"
#include "tests/ui/suite.h"
#include "ui/theme/slider_scale.h"

namespace voxwatch::testing {

using namespace ui;

class TuningTest : public QObject {
  Q_OBJECT

  template <typename Part>
  Part& part(const char* key, const char* name = nullptr) {
    return *desktop_->named(key).findChild<Part*>(name == nullptr ? QString() : QString(name));
  }
  void set(const char* key, const QString& text) { Desktop::type(part<QLineEdit>(key), text); }
  QString differences(const char* key) { return part<QLabel>(key, "differences").text(); }
  const Settings& settings() { return desktop_->workspace().settings(); }

  QStringList listed_keys() {
    QStringList keys;
    for (const Knob& knob : knobs()) {
      const QString key = QString::fromUtf8(knob.key);
      if (desktop_->named(key).isVisible()) keys.append(key);
    }
    return keys;
  }

  // -1 unless every camera is watching.
  int blobs() {
    int count = 0;
    for (const CameraStatus& camera : desktop_->window().run()->snapshot().cameras) {
      if (camera.state != CameraState::kWatching) return -1;
      count += static_cast<int>(camera.motion->blobs.size());
    }
    return count;
  }

  std::optional<Desktop> desktop_;

 private Q_SLOTS:
  void init() {
    desktop_.emplace();
    desktop_->open({desktop_->scenario});
    desktop_->click_tab("Tuning");
  }

  void cleanup() { desktop_.reset(); }

  void a_threshold_changes_the_detections_and_undo_and_redo_follow() {
    QTRY_VERIFY(blobs() >= 3);
    set("motion.peak_sigma", "900");
    QTRY_COMPARE(blobs(), 0);
    QTRY_VERIFY(desktop_->window().run()->snapshot().fusion.tracks.empty());
    QCOMPARE(differences("motion.peak_sigma"), "Preset: 7  ·  Saved: 7");

    desktop_->press("Ctrl+Z");
    QCOMPARE(part<QLineEdit>("motion.peak_sigma").text(), "7");
    QVERIFY(!desktop_->window().isWindowModified());
    QTRY_VERIFY(blobs() >= 3);
    desktop_->press("Ctrl+Shift+Z");
    QCOMPARE(settings().motion.peak_sigma, 900.0);
    QTRY_COMPARE(blobs(), 0);
  }

  void a_drag_applies_as_it_goes_and_is_undone_in_one_step() {
    set("motion.min_noise", "3");
    auto& slider = part<QSlider>("motion.peak_sigma");
    const int handle_x = 6 + (slider.width() - 12) * slider.value() / slider.maximum();
    const QPoint handle = slider.mapTo(&desktop_->window(), QPoint(handle_x, slider.height() / 2));
    QWindow* window = desktop_->window().windowHandle();
    QTest::mousePress(window, Qt::LeftButton, {}, handle);
    QTest::mouseMove(window, handle + QPoint(30, 0));
    const double midway = settings().motion.peak_sigma;
    QTest::mouseMove(window, handle + QPoint(60, 0));
    QTest::mouseRelease(window, Qt::LeftButton, {}, handle + QPoint(60, 0));
    QCOMPARE_GT(midway, 7.0);
    QCOMPARE_GT(settings().motion.peak_sigma, midway);

    Desktop::click(desktop_->named("undo_button"));
    QCOMPARE(settings().motion.peak_sigma, 7.0);
    QCOMPARE(settings().motion.min_noise, 3.0);
  }

  void the_wheel_scrolls_the_list_and_turns_no_knob() {
    const auto& slider = part<QSlider>("motion.peak_sigma");
    const QPoint before = slider.mapTo(&desktop_->window(), slider.rect().center());
    QTest::wheelEvent(desktop_->window().windowHandle(), before, {0, -120});
    QTRY_COMPARE_LT(slider.mapTo(&desktop_->window(), slider.rect().center()).y(), before.y());
    QCOMPARE(settings().motion.peak_sigma, 7.0);
  }

  void what_a_file_may_not_say_is_refused_with_the_reason() {
    set("motion.peak_sigma", "0.1");
    QVERIFY(part<QLabel>("motion.peak_sigma", "refusal").text().contains("from 0.5 to 1000"));
    QCOMPARE(part<QLineEdit>("motion.peak_sigma").text(), "7");
    set("carving.min_cameras", "9");
    QVERIFY(part<QLabel>("carving.min_cameras", "refusal").text().contains("enough_cameras"));
    QVERIFY(!desktop_->workspace().can_undo());
  }

  void every_knob_is_listed_with_the_essential_first_and_can_be_found_or_compared() {
    QCOMPARE(listed_keys().size(), std::ssize(knobs()));
    QCOMPARE_LT(desktop_->named("tracking.confirm_steps").y(), desktop_->named("motion.binning").y());
    auto& search = desktop_->named<QLineEdit>("knob_search");
    Desktop::type(search, "CALIBRATION off");
    QCOMPARE(listed_keys(), QStringList{"carving.tolerance_px"});
    search.clear();

    set("motion.min_noise", "3");
    QTest::keyClick(&desktop_->named("knob_filter"), Qt::Key_End);
    QCOMPARE(listed_keys(), QStringList{"motion.min_noise"});
    Desktop::click(part<QToolButton>("motion.min_noise", "reset"));
    QCOMPARE(settings().motion.min_noise, 2.0);
    QCOMPARE(listed_keys(), QStringList{});
  }

  void a_restart_brings_in_the_knobs_that_need_it_and_keeps_every_edit() {
    const std::vector<Polygon> masks{{{0, 0}, {50, 0}, {0, 50}}};
    desktop_->workspace().set_masks(1, masks);
    set("motion.binning", "2");
    QVERIFY(differences("motion.binning").endsWith("Until a restart: 1"));
    QWidget& notice = desktop_->named("restart_notice");
    QVERIFY(notice.isVisible());

    desktop_->open_by([&] { Desktop::click(*notice.findChild<QPushButton*>()); });
    QTRY_VERIFY(blobs() >= 0);
    QCOMPARE(desktop_->window().run()->snapshot().cameras[0].motion->binning, 2);
    QVERIFY(desktop_->window().run()->description().site->cameras[1].masks == masks);
    QVERIFY(!notice.isVisible());
    QVERIFY(desktop_->window().isWindowModified());
    desktop_->press("Ctrl+Z");
    desktop_->press("Ctrl+Z");
    QVERIFY(desktop_->workspace().site()->cameras[1].masks.empty());
  }

  void a_demo_repeats_with_the_edits() {
    const auto brief =
        desktop_->folder.write("brief.yaml", QString(kSmallScenario).replace("600", "1").toStdString());
    desktop_->open({.site = brief, .repeat = true});
    desktop_->open_by([&] { set("motion.peak_sigma", "11"); });
    QCOMPARE(desktop_->window().run()->description().settings.motion.peak_sigma, 11.0);
    QCOMPARE(differences("motion.peak_sigma"), "Preset: 7  ·  Saved: 7");
  }

  void a_saved_preset_is_read_by_config_and_by_the_panel() {
    auto& presets = desktop_->named<QComboBox>("preset");
    QTest::keyClick(&presets, Qt::Key_C);
    QCOMPARE(settings().motion.merge_px, 24);
    QCOMPARE(differences("motion.merge_px"), "Saved: 2");
    set("motion.peak_sigma", "12");
    const auto file = desktop_->folder / "dusk.yaml";
    desktop_->named<QAction>("save_preset").trigger();
    desktop_->choose_file(file);
    QTRY_COMPARE(presets.currentText(), "dusk.yaml");
    QVERIFY(differing_knobs(load_settings({.config_files = {file}}), settings()).empty());

    desktop_->named<QAction>("revert_settings").trigger();
    QCOMPARE(settings().motion.peak_sigma, 7.0);
    desktop_->named<QAction>("reset_settings").trigger();
    QCOMPARE(settings().motion.peak_sigma, 12.0);

    desktop_->named<QAction>("load_preset").trigger();
    desktop_->choose_file(desktop_->folder.write("dawn.yaml", "motion.peak_sigma: 9\n"));
    QTRY_COMPARE(settings().motion.peak_sigma, 9.0);
    QCOMPARE(settings().motion.merge_px, 2);
    desktop_->named<QAction>("load_preset").trigger();
    desktop_->choose_file(desktop_->folder.write("wrong.yaml", "motion.peek_sigma: 9\n"));
    QVERIFY(desktop_->answer(QMessageBox::Ok).contains("wrong.yaml:1"));
  }

  void a_preset_leaves_the_limits_on_recordings() {
    const Settings limited = load_settings({.sets = {"recording.max_size_gb=7"}});
    QCOMPARE(with_preset(limited, built_in_preset("close")).recording.max_size_gb,
             limited.recording.max_size_gb);
  }

  void a_slider_runs_through_its_knobs_range_by_values_that_the_knob_takes() {
    for (const Knob& knob : knobs()) {
      if (knob.field.kind != KnobKind::kReal && knob.field.kind != KnobKind::kWhole) continue;
      const SliderScale scale(knob);
      QCOMPARE(scale.position_of(knob.range.least), 0);
      QCOMPARE(scale.position_of(knob.range.most), scale.last_position());
      for (int position = 1; position <= scale.last_position(); ++position) {
        QCOMPARE_GE(scale.value_at(position), scale.value_at(position - 1));
        Settings slid;
        knob.field.write(slid, scale.value_at(position));
        QVERIFY_THROWS_NO_EXCEPTION(knob.set(slid, knob.get(slid), {}));
      }
    }
  }
};

const bool kTuningAdded = add_suite<TuningTest>("tuning");

}  // namespace voxwatch::testing

#include "tuning_test.moc"
