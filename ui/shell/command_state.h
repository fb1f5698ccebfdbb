// Which of the window's commands apply just now, and why the others do not. GUI thread.
#pragma once

#include "ui/models/session.h"
#include "ui/shell/commands.h"

namespace voxwatch::ui {

struct WindowState {
  bool open = false;      // a site or a recording
  bool own_site = false;  // neither a recording nor another process's
  bool view_paused = false;
  bool replaying = false;
  bool can_hold = false;  // a live camera cannot be held
  bool can_undo = false, can_redo = false;
};

void enable_commands(const Commands& commands, const Session& session, const WindowState& window);

}  // namespace voxwatch::ui
