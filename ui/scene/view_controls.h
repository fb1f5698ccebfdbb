// The 3D view's commands, and the strip of buttons that offers them on the view. GUI thread.
#pragma once

#include <QAction>
#include <QWidget>
#include <array>
#include <cstdint>
#include <functional>

namespace voxwatch::ui {

enum class View : std::uint8_t { kOrbit, kPlan, kSide, kCamera, kFollow };
enum class Shown : std::uint8_t {
  kVoxels,
  kHistory,
  kTrails,
  kLabels,
  kHeights,
  kUncertainty,
  kRays,
  kZones
};

class ViewControls : public QWidget {
 public:
  // Adds the commands to the panel's actions(), and repaints it when a layer is switched.
  ViewControls(QWidget& panel, const std::function<void(View)>& choose_view);

  bool shows(Shown layer) const { return layers_[static_cast<std::size_t>(layer)]->isChecked(); }
  QAction& action(View view) const { return *views_[static_cast<std::size_t>(view)]; }

 private:
  void add_views(QWidget& panel, const std::function<void(View)>& choose_view);
  void add_layers(QWidget& panel);

  std::array<QAction*, 5> views_{};
  std::array<QAction*, 8> layers_{};
};

}  // namespace voxwatch::ui
