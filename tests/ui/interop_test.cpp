// Needs a GPU that both carves and draws: the voxels in the 3D view must come from its memory.
#include "core/engine/local_engine.h"
#include "kernels/cuda/device.h"
#include "tests/ui/pixels.h"
#include "tests/ui/scene_window.h"
#include "tests/ui/suite.h"
#include "ui/theme/theme.h"

namespace voxwatch::testing {

using namespace ui;

class InteropTest : public QObject {
  Q_OBJECT

  static void skip_or_fail(const QString& reason) {
    if (qEnvironmentVariableIsSet("VOXWATCH_REQUIRE_GPU"))
      QFAIL(qPrintable("VOXWATCH_REQUIRE_GPU is set, but: " + reason));
    QSKIP(qPrintable(reason));
  }

  // Rounding may move an edge by a pixel, so a pixel counts only where no neighbour has its colour.
  static int differences(const QImage& a, const QImage& b) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        if (a.pixel(x, y) != b.pixel(x, y) && count_colour(b, around({x, y}, 1), a.pixelColor(x, y)) == 0)
          ++count;
      }
    }
    return count;
  }

  static void compare_paths(SceneWindow& console, const Snapshot& carved) {
    Snapshot empty = carved;
    empty.fusion.voxels.clear();
    empty.fusion.device_voxels.clear();
    const QImage no_voxels = console.show(empty);

    Snapshot on_host = carved;
    on_host.fusion.device_voxels.clear();
    const QImage uploaded = console.show(on_host);
    QCOMPARE(console.scene().drawing_path(), "upload");

    // The host's voxels are spoilt, so any that show have come from the device.
    Snapshot on_device = carved;
    for (Voxel& voxel : on_device.fusion.voxels) voxel = {.centre = {0, 0, -1e6}};
    const QImage written = console.show(on_device);
    QCOMPARE(console.scene().drawing_path(), "CUDA-GL interop");

    const int voxel_pixels = differences(uploaded, no_voxels);
    const int wrong_pixels = differences(uploaded, written) + differences(written, uploaded);
    qInfo("%zu voxels in %d pixels; the paths differ in %d", carved.fusion.voxels.size(), voxel_pixels,
          wrong_pixels);
    QCOMPARE_GT(voxel_pixels, 50);
    QCOMPARE_LT(wrong_pixels, voxel_pixels / 10);
  }

 private Q_SLOTS:
  void voxels_go_from_the_carving_kernel_to_the_screen() {
    const cuda::DeviceSearch device = cuda::find_device(0);
    if (!device.found) return skip_or_fail("no CUDA device: " + QString::fromStdString(device.text));

    const auto engine = open_live_engine({.site = "scenario:demo", .settings = {.backend = "cuda"}});
    engine->start();
    std::shared_ptr<const Snapshot> carved;
    const auto take_busy_step = [&] {
      carved = engine->newest();
      return carved && carved->fusion.tracks.size() >= 10 && carved->fusion.voxels.size() >= 100;
    };
    QVERIFY(QTest::qWaitFor(take_busy_step, 60'000));
    engine->stop();

    SceneWindow console(engine->description());
    QVERIFY(console.open());
    console.action("show_history").trigger();
    console.show(*carved);
    if (const QString failure = console.scene().interop_failure(); !failure.isEmpty())
      return skip_or_fail("this display's OpenGL is not drawn by the GPU: " + failure);

    compare_paths(console, *carved);  // from afar, as dots
    console.click(console.place_of(carved->fusion.tracks.front().position));
    console.press(Qt::Key_5);
    QVERIFY(console.action("view_follow").isChecked());
    QTest::wheelEvent(console.window().windowHandle(),
                      console.scene().mapTo(&console.window(), console.scene().rect().center()), {0, 1440});
    compare_paths(console, *carved);  // from close by, as cubes
    console.press(Qt::Key_2);
    compare_paths(console, *carved);  // with no perspective
  }
};

const bool kInteropAdded = add_suite<InteropTest>("interop");

}  // namespace voxwatch::testing

#include "interop_test.moc"
