// Draws layers of shapes from a viewpoint. All of the console's VTK is behind this header. GUI thread.
#pragma once

#include <cstdint>
#include <memory>

#include "ui/scene/shapes.h"
#include "ui/scene/viewpoint.h"

class QWidget;

namespace voxwatch::ui {

// Call before the application is made.
void choose_opengl_format();
// Whether the display offers that format. VTK would crash where it does not.
bool opengl_is_usable();

enum class Layer : std::uint8_t { kSite, kGuides, kVoxelFaces, kVoxelDots, kTrails };

class Canvas {
 public:
  // The widget belongs to the parent, and takes no input.
  explicit Canvas(QWidget* parent);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  QWidget* widget() const;

  // OpenGL's floats are taken from here, so a site in map coordinates keeps its precision. Set it first.
  void set_origin(Vec3 origin) { origin_ = origin; }
  void set_shapes(Layer layer, const Shapes& shapes);
  void draw(const Viewpoint& viewpoint);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  Vec3 origin_;
};

}  // namespace voxwatch::ui
