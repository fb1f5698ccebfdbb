#include "ui/scene/canvas.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCullerCollection.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "ui/scene/offscreen_window.h"
#include "ui/scene/vertex_mapper.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

struct LayerStyle {
  int vertices;  // in each shape
  float width_px;
};

// In the order of Layer.
constexpr std::array<LayerStyle, 6> kStyles{{{1, 2}, {2, 1}, {2, 1}, {2, 2}, {3, 1}, {1, kLeastVoxelPx}}};

constexpr std::size_t index_of(Layer layer) {
  return static_cast<std::size_t>(layer);
}

// OpenGL reads red from the first byte.
std::uint32_t gl_colour(QRgb colour) {
  return qRgb(qBlue(colour), qGreen(colour), qRed(colour));
}

cuda::VoxelJob voxel_job(const VoxelSet& voxels, const Viewpoint& viewpoint, Vec3 origin) {
  const double cube_px = kLeastCubePx;
  cuda::VoxelJob job{
      .dots_target = index_of(Layer::kVoxelDots),
      .faces_target = index_of(Layer::kVoxelFaces),
      .parts = {voxels.on_device.begin(), voxels.on_device.end()},
      .looks = voxel_looks(voxels.site_cameras),
      .grid_corner = (voxels.grid_corner - origin).as<float>(),
      .eye = (viewpoint.pose().position - origin).as<float>(),
      .ahead = viewpoint.pose().camera_from_world.rows[2].as<float>(),
      .least_edge_m = viewpoint.parallel() ? static_cast<float>(cube_px / viewpoint.pixels_per_m({})) : 0,
      .least_edge_by_depth = viewpoint.parallel() ? 0 : static_cast<float>(cube_px / viewpoint.focal_px()),
      .cubes = static_cast<std::uint32_t>(std::min(voxels.on_host.size(), kMostCubes))};
  for (VoxelLook& look : job.looks) std::ranges::transform(look.shades, look.shades.begin(), gl_colour);
  return job;
}

bool whole_on_device(const VoxelSet& voxels) {
  std::size_t count = 0;
  for (const auto& part : voxels.on_device) count += part->count;
  return count == voxels.on_host.size();
}

}  // namespace

struct Canvas::Parts {
  struct Drawn {
    vtkSmartPointer<VertexMapper> mapper;
    vtkNew<vtkActor> actor;
    std::vector<cuda::GlVertex> vertices;  // none where CUDA makes them
    std::size_t count = 0;
  };

  vtkNew<vtkRenderer> renderer;
  std::array<Drawn, kStyles.size()> layers;
  vtkSmartPointer<OffscreenWindow> window = OffscreenWindow::open();
  std::optional<cuda::GlWriter> writer;  // last, as it must let go of the buffers before the window does
};

Canvas::Canvas() : parts_(std::make_unique<Parts>()) {
  parts_->window->AddRenderer(parts_->renderer);
  parts_->renderer->SetBackgroundAlpha(1);
  parts_->renderer->UseOITOff();
  parts_->renderer->GetCullers()->RemoveAllItems();  // they would judge by the placeholders' bounds

  for (std::size_t i = 0; i < kStyles.size(); ++i) {
    Parts::Drawn& layer = parts_->layers[i];
    layer.mapper = VertexMapper::make(kStyles[i].vertices, i == index_of(Layer::kHistory));
    layer.actor->SetMapper(layer.mapper);
    // What is translucent writes no depth. Otherwise a line's soft edge would cut a gap in the next.
    const bool lines = kStyles[i].vertices == 2;
    layer.actor->SetForceTranslucent(lines);
    layer.actor->SetForceOpaque(!lines);
    layer.actor->GetProperty()->LightingOff();
    parts_->renderer->AddActor(layer.actor);
  }
}

Canvas::~Canvas() {
  parts_->window->MakeCurrent();
}

void Canvas::begin(Vec3 origin, std::optional<int> cuda_device) {
  origin_ = origin;
  parts_->window->MakeCurrent();
  if (cuda_device != cuda_device_) parts_->writer.reset();
  cuda_device_ = cuda_device;
  interop_failure_.clear();
}

void Canvas::set_shapes(Layer layer, const Shapes& shapes) {
  Parts::Drawn& drawn = parts_->layers[index_of(layer)];
  drawn.count = shapes.size();
  drawn.vertices.resize(shapes.size());
  std::ranges::transform(shapes, drawn.vertices.begin(), [&](const Vertex& vertex) {
    return cuda::GlVertex{(vertex.position - origin_).as<float>(), gl_colour(vertex.colour)};
  });
}

QImage Canvas::draw(const VoxelSet& voxels, const Viewpoint& viewpoint, QSize size, double pixel_ratio) {
  parts_->window->MakeCurrent();
  aim(viewpoint, pixel_ratio);
  drew_by_interop_ = cuda_device_ && whole_on_device(voxels) && write_by_interop(voxels, viewpoint);
  if (!drew_by_interop_) upload(voxels, viewpoint);
  for (const Parts::Drawn& layer : parts_->layers) layer.mapper->set_count(layer.count);
  QImage picture = parts_->window->draw(size * pixel_ratio);
  picture.setDevicePixelRatio(pixel_ratio);
  return picture;
}

void Canvas::aim(const Viewpoint& viewpoint, double pixel_ratio) {
  parts_->renderer->SetBackground(theme().well.redF(), theme().well.greenF(), theme().well.blueF());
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
  camera->SetViewAngle(viewpoint.vertical_angle_deg());
  camera->SetParallelProjection(viewpoint.parallel() ? 1 : 0);
  camera->SetParallelScale(viewpoint.size_px().y / 2 / viewpoint.pixels_per_m(viewpoint.target()));
  camera->SetClippingRange(viewpoint.near_m(), viewpoint.far_m());
}

void Canvas::make_room() {
  const auto too_small = [](const Parts::Drawn& layer) {
    return layer.mapper->capacity() < std::max<std::size_t>(layer.count, 1);
  };
  if (std::ranges::none_of(parts_->layers, too_small)) return;
  parts_->writer.reset();
  for (const Parts::Drawn& layer : parts_->layers) {
    if (too_small(layer)) layer.mapper->grow(layer.count);
  }
  parts_->window->Render();  // VTK makes buffers only as it draws
}

bool Canvas::write_by_interop(const VoxelSet& voxels, const Viewpoint& viewpoint) {
  const cuda::VoxelJob job = voxel_job(voxels, viewpoint, origin_);
  for (const Layer layer : {Layer::kVoxelDots, Layer::kVoxelFaces}) set_shapes(layer, {});
  parts_->layers[job.dots_target].count = voxels.on_host.size();
  parts_->layers[job.faces_target].count = std::size_t{job.cubes} * kVerticesInCube;
  make_room();

  std::vector<cuda::GlTarget> targets;
  std::vector<cuda::VertexJob> made_on_host;
  for (const Parts::Drawn& layer : parts_->layers) {
    made_on_host.push_back({targets.size(), layer.vertices});
    targets.push_back(layer.mapper->target());
  }
  try {
    if (!parts_->writer) parts_->writer.emplace(*cuda_device_, targets);
    parts_->writer->write(made_on_host, job);
    return true;
  } catch (const std::runtime_error& error) {
    parts_->writer.reset();
    cuda_device_.reset();
    interop_failure_ = error.what();
    return false;
  }
}

void Canvas::upload(const VoxelSet& voxels, const Viewpoint& viewpoint) {
  const VoxelShapes shapes = voxel_shapes(voxels.on_host, voxels.site_cameras, viewpoint);
  set_shapes(Layer::kVoxelDots, shapes.dots);
  set_shapes(Layer::kVoxelFaces, shapes.faces);
  make_room();
  for (const Parts::Drawn& layer : parts_->layers) layer.mapper->upload(layer.vertices);
}

}  // namespace voxwatch::ui
