#include "ui/scene/vertex_mapper.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkOpenGLIndexBufferObject.h>
#include <vtkOpenGLRenderer.h>
#include <vtkOpenGLState.h>
#include <vtkOpenGLVertexBufferObject.h>
#include <vtkOpenGLVertexBufferObjectGroup.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace voxwatch::ui {
namespace {

// VTK's names for them.
constexpr const char* kPositions = "vertexMC";
constexpr const char* kColours = "scalarColor";

constexpr std::size_t kLeastCapacity = 6 * 1024;  // a whole number of any shape

// VTK leaves out a triangle whose corners coincide, so each vertex lies on another axis than the last.
vtkNew<vtkPoints> placeholder_points(vtkIdType count) {
  vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(3);
  float* values = coordinates->WritePointer(0, 3 * count);
  for (vtkIdType i = 0; i < 3 * count; ++i) values[i] = i % 3 == i / 3 % 3 ? 1 : 0;
  vtkNew<vtkPoints> points;
  points->SetData(coordinates);
  return points;
}

// With four bytes a colour, VTK takes the array as it is.
vtkNew<vtkUnsignedCharArray> placeholder_colours(vtkIdType count) {
  vtkNew<vtkUnsignedCharArray> colours;
  colours->SetNumberOfComponents(4);
  std::fill_n(colours->WritePointer(0, 4 * count), 4 * count, 255);
  return colours;
}

vtkNew<vtkCellArray> cells_of(vtkIdType vertices, int vertices_in_each) {
  vtkNew<vtkIdTypeArray> indices;
  vtkIdType* first = indices->WritePointer(0, vertices);
  std::iota(first, first + vertices, 0);
  vtkNew<vtkCellArray> cells;
  cells->SetData(vertices_in_each, indices);
  return cells;
}

}  // namespace

vtkSmartPointer<VertexMapper> VertexMapper::make(int vertices_in_shape, bool backdrop) {
  auto mapper = vtk::TakeSmartPointer(new VertexMapper(vertices_in_shape, backdrop));
  mapper->InitializeObjectBase();
  mapper->SetVBOShiftScaleMethod(DISABLE_SHIFT_SCALE);
  return mapper;
}

void VertexMapper::grow(std::size_t vertices) {
  capacity_ = std::max(capacity_, kLeastCapacity);
  while (capacity_ < vertices) capacity_ *= 2;
  const auto count = static_cast<vtkIdType>(capacity_);
  vtkNew<vtkPolyData> placeholder;
  placeholder->SetPoints(placeholder_points(count));
  placeholder->GetPointData()->SetScalars(placeholder_colours(count));
  const vtkNew<vtkCellArray> cells = cells_of(count, vertices_in_shape_);
  if (vertices_in_shape_ == 1) placeholder->SetVerts(cells);
  if (vertices_in_shape_ == 2) placeholder->SetLines(cells);
  if (vertices_in_shape_ == 3) placeholder->SetPolys(cells);
  SetInputData(placeholder);
  built_ = false;
  count_ = 0;
}

cuda::GlTarget VertexMapper::target() {
  return {static_cast<unsigned>(VBOs->GetVBO(kPositions)->GetHandle()),
          static_cast<unsigned>(VBOs->GetVBO(kColours)->GetHandle())};
}

void VertexMapper::upload(std::span<const cuda::GlVertex> vertices) {
  if (vertices.empty()) return;
  std::vector<Vec3f> positions(vertices.size());
  std::vector<std::uint32_t> colours(vertices.size());
  std::ranges::transform(vertices, positions.begin(), &cuda::GlVertex::position);
  std::ranges::transform(vertices, colours.begin(), &cuda::GlVertex::colour);
  VBOs->GetVBO(kPositions)->UploadRange(positions, 0, vtkOpenGLBufferObject::ArrayBuffer);
  VBOs->GetVBO(kColours)->UploadRange(colours, 0, vtkOpenGLBufferObject::ArrayBuffer);
}

void VertexMapper::BuildBufferObjects(vtkRenderer* renderer, vtkActor* actor) {
  vtkOpenGLPolyDataMapper::BuildBufferObjects(renderer, actor);
  built_ = true;
}

void VertexMapper::RenderPieceDraw(vtkRenderer* renderer, vtkActor* actor) {
  Primitives[PrimitivePoints + vertices_in_shape_ - 1].IBO->IndexCount = count_;
  vtkOpenGLState* state = vtkOpenGLRenderer::SafeDownCast(renderer)->GetState();
  const vtkOpenGLState::ScopedglDepthMask restorer(state);
  if (backdrop_) state->vtkglDepthMask(0);
  vtkOpenGLPolyDataMapper::RenderPieceDraw(renderer, actor);
}

}  // namespace voxwatch::ui
