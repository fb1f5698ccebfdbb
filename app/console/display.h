// Connects to the display, and says in plain words where that cannot be done. Main thread, once.
#pragma once

#include <memory>

class QApplication;

namespace voxwatch::console {

// Where there is no display Qt cannot return, so the program ends with a message and status 1: call this
// before anything that needs cleaning up.
std::unique_ptr<QApplication> open_display();

}  // namespace voxwatch::console
