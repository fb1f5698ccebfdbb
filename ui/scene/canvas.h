// Draws layers of shapes from a viewpoint. The rest of the console sees VTK only through this header. GUI
// thread.
#pragma once

#include <QImage>
#include <cstdint>
#include <memory>

#include "ui/scene/shapes.h"
#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

enum class Layer : std::uint8_t { kSite, kGuides, kVoxelFaces, kVoxelDots, kTrails };

class Canvas {
 public:
  // Throws std::runtime_error where the display has no OpenGL.
  Canvas();
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  // OpenGL's floats are taken from here, so a site in map coordinates keeps its precision. Set it first.
  void set_origin(Vec3 origin) { origin_ = origin; }
  void set_shapes(Layer layer, const Shapes& shapes);
  // `pixel_ratio` is the screen's pixels to one of `size`.
  QImage draw(const Viewpoint& viewpoint, QSize size, double pixel_ratio);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  Vec3 origin_;
};

}  // namespace voxwatch::ui
