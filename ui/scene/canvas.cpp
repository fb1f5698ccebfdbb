#include "ui/scene/canvas.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <array>
#include <numeric>

#include "ui/scene/offscreen_window.h"
#include "ui/scene/step_shapes.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

struct LayerStyle {
  int vertices;  // in each shape
  float width_px;
};

// In the order of Layer.
constexpr std::array<LayerStyle, 5> kStyles{{{2, 1}, {2, 1}, {3, 1}, {1, kLeastVoxelPx}, {2, 2}}};

vtkNew<vtkPoints> points_of(const Shapes& shapes, Vec3 origin) {
  vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(3);
  float* next = coordinates->WritePointer(0, 3 * std::ssize(shapes));
  for (const Vertex& vertex : shapes) {
    const Vec3f local = (vertex.position - origin).as<float>();
    for (const float value : {local.x, local.y, local.z}) *next++ = value;
  }
  vtkNew<vtkPoints> points;
  points->SetData(coordinates);
  return points;
}

// With four bytes a colour, VTK uploads the array as it is.
vtkNew<vtkUnsignedCharArray> colours_of(const Shapes& shapes) {
  vtkNew<vtkUnsignedCharArray> colours;
  colours->SetNumberOfComponents(4);
  unsigned char* next = colours->WritePointer(0, 4 * std::ssize(shapes));
  for (const Vertex& vertex : shapes) {
    for (const int value : {qRed(vertex.colour), qGreen(vertex.colour), qBlue(vertex.colour), 255})
      *next++ = value;
  }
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

struct Canvas::Parts {
  struct Drawn {
    vtkNew<vtkPolyData> data;
    vtkNew<vtkActor> actor;
  };

  vtkNew<vtkRenderer> renderer;
  std::array<Drawn, kStyles.size()> layers;
  vtkSmartPointer<OffscreenWindow> window = OffscreenWindow::open();
};

Canvas::Canvas() : parts_(std::make_unique<Parts>()) {
  parts_->window->AddRenderer(parts_->renderer);
  parts_->renderer->SetBackground(theme().well.redF(), theme().well.greenF(), theme().well.blueF());

  parts_->renderer->SetBackgroundAlpha(1);
  parts_->renderer->UseOITOff();

  for (std::size_t i = 0; i < kStyles.size(); ++i) {
    const Parts::Drawn& layer = parts_->layers[i];
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(layer.data);
    layer.actor->SetMapper(mapper);
    // What is translucent writes no depth. Otherwise a line's soft edge would cut a gap in the next.
    const bool lines = kStyles[i].vertices == 2;
    layer.actor->SetForceTranslucent(lines);
    layer.actor->SetForceOpaque(!lines);
    layer.actor->GetProperty()->LightingOff();
    layer.actor->VisibilityOff();
    parts_->renderer->AddActor(layer.actor);
  }
}

Canvas::~Canvas() = default;

void Canvas::set_shapes(Layer layer, const Shapes& shapes) {
  const LayerStyle style = kStyles[static_cast<std::size_t>(layer)];
  const auto& [data, actor] = parts_->layers[static_cast<std::size_t>(layer)];
  actor->SetVisibility(!shapes.empty());
  if (shapes.empty()) return;

  data->SetPoints(points_of(shapes, origin_));
  data->GetPointData()->SetScalars(colours_of(shapes));
  const vtkNew<vtkCellArray> cells = cells_of(std::ssize(shapes), style.vertices);
  if (style.vertices == 1) data->SetVerts(cells);
  if (style.vertices == 2) data->SetLines(cells);
  if (style.vertices == 3) data->SetPolys(cells);
}

QImage Canvas::draw(const Viewpoint& viewpoint, QSize size, double pixel_ratio) {
  for (std::size_t i = 0; i < kStyles.size(); ++i) {
    const auto width = static_cast<float>(kStyles[i].width_px * pixel_ratio);
    parts_->layers[i].actor->GetProperty()->SetPointSize(width);
    parts_->layers[i].actor->GetProperty()->SetLineWidth(width);
  }
  const Vec3 eye = viewpoint.pose().position - origin_;
  const Vec3 target = viewpoint.target() - origin_;
  const Vec3 down = viewpoint.pose().camera_from_world.rows[1];
  vtkCamera* camera = parts_->renderer->GetActiveCamera();
  camera->SetPosition(eye.x, eye.y, eye.z);
  camera->SetFocalPoint(target.x, target.y, target.z);
  camera->SetViewUp(-down.x, -down.y, -down.z);
  camera->SetViewAngle(Viewpoint::kVerticalAngleDeg);
  camera->SetClippingRange(viewpoint.near_m(), viewpoint.far_m());
  QImage picture = parts_->window->draw(size * pixel_ratio);
  picture.setDevicePixelRatio(pixel_ratio);
  return picture;
}

}  // namespace voxwatch::ui
