#include "ui/scene/offscreen_window.h"

#include <QOpenGLFunctions>
#include <algorithm>
#include <stdexcept>
#include <utility>

namespace voxwatch::ui {

vtkSmartPointer<OffscreenWindow> OffscreenWindow::open() {
  auto window = vtk::TakeSmartPointer(new OffscreenWindow);
  window->InitializeObjectBase();
  if (!window->IsCurrent() || window->context_.format().version() < std::pair(3, 2)) {
    throw std::runtime_error(
        "the console needs OpenGL 3.2, and this display does not offer it. Install the GPU's driver, or Mesa "
        "(libgl1-mesa-dri).");
  }
  window->SetOpenGLSymbolLoader(
      [](void* context, const char* name) {
        return static_cast<QOpenGLContext*>(context)->getProcAddress(name);
      },
      &window->context_);
  window->SetOwnContext(0);
  window->SetReadyForRendering(true);
  window->SetMultiSamples(0);  // smooth lines do as well, at a fraction of the cost in software
  window->SwapBuffersOff();    // the picture is read from where it was drawn
  window->OpenGLInitContext();
  window->OpenGLInitState();
  window->context_.functions()->glEnable(GL_LINE_SMOOTH);
  return window;
}

OffscreenWindow::OffscreenWindow() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 2);
  format.setProfile(QSurfaceFormat::CoreProfile);
  format.setOption(QSurfaceFormat::DeprecatedFunctions);  // lines wider than a pixel
  surface_.setFormat(format);
  surface_.create();
  context_.setFormat(format);
  if (context_.create()) context_.makeCurrent(&surface_);
}

// The base would release what it holds after the context has gone.
OffscreenWindow::~OffscreenWindow() {
  if (context_.isValid() && context_.makeCurrent(&surface_)) vtkGenericOpenGLRenderWindow::Finalize();
}

// VTK would ask the default framebuffer, which a context from EGL, as on Wayland, does not have.
int OffscreenWindow::GetColorBufferSizes(int* rgba) {
  std::fill_n(rgba, 4, 8);
  return 32;
}

QImage OffscreenWindow::draw(QSize size_px) {
  MakeCurrent();
  SetSize(size_px.width(), size_px.height());
  Render();
  QImage picture(size_px, QImage::Format_RGB32);
  ReadPixels({0, 0, size_px.width(), size_px.height()}, 0, GL_BGRA, GL_UNSIGNED_BYTE, picture.bits(), 0);
  picture.flip(Qt::Vertical);  // OpenGL's first row is the lowest
  return picture;
}

}  // namespace voxwatch::ui
