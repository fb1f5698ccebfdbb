// The window's own commands, which its menus and its toolbar share. Each is a child of the window, with its
// member's name. What they do is the window's business. GUI thread.
#pragma once

class QAction;
class QString;
class QWidget;

namespace voxwatch::ui {

struct Commands {
  QAction *start, *new_site, *open, *open_recording, *save, *save_as, *reload, *close, *quit;
  QAction *attach, *detach;
  QAction *undo, *redo;
  QAction *pause, *hold, *restart, *record;
  QAction *operator_layout, *engineer_layout, *lock, *dark, *light, *full_screen;
};

Commands make_commands(QWidget& window);

// Its tooltip gives the reason in place of what it does. An empty reason brings that back.
void explain_refusal(QAction& command, const QString& reason);

}  // namespace voxwatch::ui
