// A VTK window that draws into a picture, on an OpenGL context of its own. GUI thread.
//
// With an OpenGL widget in it, Qt would compose the whole console through OpenGL, in several passes over
// every pixel. Without a GPU those passes cost several times what the scene does; one read of the result is
// cheap.
#pragma once

#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkSmartPointer.h>

#include <QImage>
#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace voxwatch::ui {

// NOLINTNEXTLINE(cppcoreguidelines-virtual-class-destructor): VTK counts references, and deletes it itself
class OffscreenWindow : public vtkGenericOpenGLRenderWindow {
 public:
  // Throws std::runtime_error where the display has no OpenGL 3.2, on which VTK would crash.
  static vtkSmartPointer<OffscreenWindow> open();

  QImage draw(QSize size_px);

  void MakeCurrent() override { context_.makeCurrent(&surface_); }
  bool IsCurrent() override { return QOpenGLContext::currentContext() == &context_; }
  int GetColorBufferSizes(int* rgba) override;

 private:
  OffscreenWindow();
  ~OffscreenWindow() override;

  QOffscreenSurface surface_;
  QOpenGLContext context_;
};

}  // namespace voxwatch::ui
