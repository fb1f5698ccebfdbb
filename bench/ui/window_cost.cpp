// What the window costs the engine, on the standard scene: `voxwatch-console-benchmark [WIDTH
// [PICTURE.png]]`. Each run plays the same prepared frames, and is timed from its second second to shortly
// before its end.
#include <QApplication>
#include <QScreen>
#include <atomic>
#include <format>
#include <iostream>

#include "core/benchmark/pipeline_run.h"
#include "core/compute/backend.h"
#include "core/engine/local_engine.h"
#include "core/simulation/scenario_file.h"
#include "ui/scene/scene_view.h"
#include "ui/shell/main_window.h"
#include "ui/theme/theme.h"

namespace voxwatch {
namespace {

constexpr double kDurationS = 4;
constexpr double kLastTimedS = 3.8;

enum class Window : std::uint8_t { kNone, kOpen, kBlocked };

// The engine's thread writes it; only `redraws` is touched by another before the run is over.
struct Tally : QObject {
  struct Mark {
    std::int64_t step = 0;
    double wall_s = 0;
    int redraws = 0;
  };

  void note(const Snapshot& snapshot) {
    const Mark now{snapshot.step, snapshot.timing.wall_s, redraws};
    if (snapshot.fusion.time_s <= kWarmUpS) first = now;
    if (snapshot.fusion.time_s <= kLastTimedS) last = now;
    tracks = snapshot.fusion.tracks.size();
    dropped = 0;
    for (const CameraStatus& camera : snapshot.cameras) dropped += camera.dropped;
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    if (event->type() == QEvent::Paint) ++redraws;
    return false;
  }

  std::atomic<int> redraws = 0;
  Mark first, last;
  std::size_t tracks = 0;
  std::int64_t dropped = 0;
};

struct Stage {
  std::shared_ptr<const Site> site;
  const PreparedFootage& footage;
  QString picture;

  std::unique_ptr<Engine> engine(bool paced, Window window, Tally& tally) const {
    EngineOptions options = window == Window::kNone ? EngineOptions{} : ui::console_engine_options();
    options.live = paced;
    options.on_step = [&tally](const Snapshot& snapshot) { tally.note(snapshot); };
    options.sources = footage.sources();
    return open_engine(site, {}, std::move(options));
  }

  // Returns how the 3D view was drawn.
  std::string run_in_window(bool paced, Window kind, Tally& tally) const {
    Engine* running = nullptr;
    ui::Session session([&](const ui::SiteRequest&) {
      auto opened = engine(paced, kind, tally);
      running = opened.get();
      return opened;
    });
    ui::MainWindow window(session);
    auto* scene = dynamic_cast<ui::SceneView*>(window.findChild<QWidget*>("scene"));
    scene->installEventFilter(&tally);
    window.setGeometry(window.screen()->availableGeometry());
    window.show();
    session.open({.site = "scenario:standard"});
    bool wants_picture = paced && !picture.isEmpty();
    while (session.phase() != ui::Phase::kFinished) {
      if (session.phase() == ui::Phase::kFailed) throw std::runtime_error("the engine failed");
      if (kind == Window::kBlocked && session.phase() == ui::Phase::kRunning) running->wait(3600);
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
      if (const auto newest = session.newest();
          wants_picture && newest && newest->fusion.time_s > kLastTimedS) {
        window.screenshot().save(picture);
        wants_picture = false;
      }
    }
    return kind == Window::kOpen ? scene->drawing_path().toStdString() : "";
  }

  void measure(std::string_view name, bool paced, Window window) const {
    Tally tally;
    std::string path;
    if (window == Window::kNone) {
      const auto alone = engine(paced, window, tally);
      alone->start();
      alone->wait(3600);
    } else {
      path = run_in_window(paced, window, tally);
    }
    const double seconds = tally.last.wall_s - tally.first.wall_s;
    std::cout << std::format("{:<30}{:7.1f} steps/s{:7.1f} redraws/s{:5} tracks{:5} dropped  {}\n", name,
                             static_cast<double>(tally.last.step - tally.first.step) / seconds,
                             (tally.last.redraws - tally.first.redraws) / seconds, tally.tracks,
                             tally.dropped, path)
              << std::flush;
  }
};

void measure_all(const QStringList& arguments) {
  ScenarioOverrides overrides{.duration_s = kDurationS};
  if (arguments.size() > 1) overrides.width = arguments[1].toInt();
  const Simulation simulation(overridden(read_scenario("scenario:standard"), overrides));
  const auto backend = open_backend({});
  std::cout << std::format("Back end: {} ({})\n", backend->name(), backend->detail());
  const PreparedFootage footage(simulation, backend->picture_allocator(), [](double) {});
  const Stage stage{std::make_shared<const Site>(simulation.site()), footage, arguments.value(2)};
  for (int repeat = 0; repeat < 2; ++repeat) {
    stage.measure("Paced, window open", true, Window::kOpen);
    stage.measure("Flat out, no window", false, Window::kNone);
    stage.measure("Flat out, window open", false, Window::kOpen);
    stage.measure("Flat out, GUI thread blocked", false, Window::kBlocked);
  }
}

}  // namespace
}  // namespace voxwatch

int main(int argc, char** argv) {
  QApplication application(argc, argv);
  voxwatch::ui::apply_theme(application);
  try {
    voxwatch::measure_all(QApplication::arguments());
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
