// A VTK mapper whose vertices are written straight into its OpenGL buffers, by upload or by CUDA. VTK makes
// the buffers from a placeholder, and then leaves them alone. GUI thread, with the window's context current.
#pragma once

#include <vtkOpenGLPolyDataMapper.h>
#include <vtkSmartPointer.h>

#include <span>

#include "kernels/cuda/gl_writer.h"

namespace voxwatch::ui {

// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): VTK counts references, and deletes it itself
class VertexMapper : public vtkOpenGLPolyDataMapper {
 public:
  // For points, lines or triangles. A backdrop hides nothing that is drawn after it.
  static vtkSmartPointer<VertexMapper> make(int vertices_in_shape, bool backdrop);

  std::size_t capacity() const { return capacity_; }
  // The next rendering makes new, empty buffers with room for at least so many vertices.
  void grow(std::size_t vertices);

  cuda::GlTarget target();
  void upload(std::span<const cuda::GlVertex> vertices);
  // How many of the buffers' vertices are drawn.
  void set_count(std::size_t vertices) { count_ = vertices; }

  void RenderPieceDraw(vtkRenderer* renderer, vtkActor* actor) override;

 private:
  VertexMapper(int vertices_in_shape, bool backdrop)
      : vertices_in_shape_(vertices_in_shape), backdrop_(backdrop) {}
  ~VertexMapper() override = default;

  bool GetNeedToRebuildBufferObjects(vtkRenderer*, vtkActor*) override { return !built_; }
  void BuildBufferObjects(vtkRenderer* renderer, vtkActor* actor) override;

  int vertices_in_shape_;
  bool backdrop_;
  bool built_ = false;
  std::size_t capacity_ = 0;
  std::size_t count_ = 0;
};

}  // namespace voxwatch::ui
