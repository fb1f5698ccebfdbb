// Draws voxels and layers of shapes from a viewpoint. The rest of the console sees VTK only through this
// header. GUI thread.
#pragma once

#include <QImage>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "ui/scene/shapes.h"
#include "ui/scene/viewpoint.h"
#include "ui/scene/voxel_shapes.h"

namespace voxwatch::ui {

enum class Layer : std::uint8_t { kHistory, kSite, kGuides, kTrails, kVoxelFaces, kVoxelDots };

class Canvas {
 public:
  // Throws std::runtime_error where the display has no OpenGL.
  Canvas();
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  // OpenGL's floats are taken from `origin`, so a site in map coordinates keeps its precision. With a CUDA
  // device it draws by interop, until that fails.
  void begin(Vec3 origin, std::optional<int> cuda_device);
  // For the layers other than the voxels'.
  void set_shapes(Layer layer, const Shapes& shapes);
  // `pixel_ratio` is the screen's pixels to one of `size`.
  QImage draw(const VoxelSet& voxels, const Viewpoint& viewpoint, QSize size, double pixel_ratio);

  // Both tell of the last drawing. The reason is empty unless interop was tried and failed.
  bool drew_by_interop() const { return drew_by_interop_; }
  const std::string& interop_failure() const { return interop_failure_; }

 private:
  struct Parts;

  void aim(const Viewpoint& viewpoint, double pixel_ratio);
  void make_room();
  bool write_by_interop(const VoxelSet& voxels, const Viewpoint& viewpoint);
  void upload(const VoxelSet& voxels, const Viewpoint& viewpoint);

  std::unique_ptr<Parts> parts_;
  Vec3 origin_;
  std::optional<int> cuda_device_;
  bool drew_by_interop_ = false;
  std::string interop_failure_;
};

}  // namespace voxwatch::ui
