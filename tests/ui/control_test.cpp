// Adaptive control in the System panel, on a scripted engine.
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>

#include "tests/ui/operator_desk.h"
#include "tests/ui/suite.h"
#include "ui/system/worker_board.h"
#include "ui/theme/time_chart.h"

namespace voxwatch::testing {

class ControlTest : public QObject {
  Q_OBJECT

  void show() {
    Snapshot step = desk_->next_step();
    step.regime = std::make_shared<const Regime>(regime_);
    desk_->show(std::move(step));
  }
  ui::WorkerBoard& board() { return desk_->find<ui::WorkerBoard>("workers"); }
  QPoint in_window(const QRect& on_board) { return desk_->place_of(board()).topLeft() + on_board.center(); }
  std::string pins() { return desk_->script().settings.value_or(Settings{}).adaptive.balancing.pinned; }

  std::optional<OperatorDesk> desk_;
  Regime regime_;

 private Q_SLOTS:
  void init() {
    desk_.emplace(rig({"North", "west", "south"}));
    regime_ = {.cameras = {{}, {}, {.movable = false}}, .workers = {{"gpu0"}, {"cpu"}}};
    desk_->find<QDockWidget>("System").raise();
    desk_->find<QTabWidget>("system_pages").setCurrentIndex(1);
    show();
    QTRY_COMPARE(desk_->find<QLabel>("control_summary").text(), "Nothing is being given up.");
    desk_->look();
  }

  void cleanup() { desk_.reset(); }

  void a_decision_is_listed_once_with_its_reason_and_marked_on_the_charts() {
    regime_.scale = 0.5;
    regime_.given_up = "the scale is 0.50";
    regime_.decisions = {{1, 2.5, Lever::kScale, "Scale 0.50", "<b>cpu</b> is busy"}};
    const auto scale_shown = [&] {
      show();
      return desk_->find<ui::TimeChart>("Scale").reading();
    };
    QTRY_COMPARE(scale_shown(), "50 %");
    show();
    QCOMPARE(desk_->find<QPlainTextEdit>("decisions").toPlainText(), "2.5 s  Scale 0.50: <b>cpu</b> is busy");
    QVERIFY(desk_->find<QLabel>("control_summary").text().contains("the scale is 0.50"));
    QCOMPARE(desk_->find<ui::TimeChart>("Scale").flags().size(), 1);
  }

  void dragging_a_camera_pins_it_and_a_double_click_frees_it() {
    desk_->drag(in_window(board().place_of_camera(2)), in_window(board().place_of_worker(1)));
    QCOMPARE(pins(), "{}");
    desk_->drag(in_window(board().place_of_camera(0)), in_window(board().place_of_worker(1)));
    QCOMPARE(pins(), "{north: cpu}");

    regime_.cameras[0] = {.worker = 1, .pinned = true};
    show();
    QTRY_VERIFY(board().place_of_worker(1).contains(board().place_of_camera(0)));
    desk_->double_click(in_window(board().place_of_camera(0)));
    QCOMPARE(pins(), "{}");
  }

  void its_knobs_reach_the_engine() {
    desk_->find<QTabWidget>("system_pages").setCurrentIndex(2);
    desk_->find<QWidget>("control:adaptive.quality.min_scale").findChild<QLineEdit*>()->setFocus();
    desk_->press(Qt::Key_A, Qt::ControlModifier);
    desk_->type("0.25");
    desk_->press(Qt::Key_Return);
    QCOMPARE(desk_->script().settings.value_or(Settings{}).adaptive.quality.min_scale, 0.25);
  }
};

const bool kControlAdded = add_suite<ControlTest>("control");

}  // namespace voxwatch::testing

#include "control_test.moc"
