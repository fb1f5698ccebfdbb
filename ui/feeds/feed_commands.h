// The feeds' commands, for their menu and their toolbars. Those of the look act on it here; the wall and
// the enlarged feed connect the rest. GUI thread.
#pragma once

#include "ui/feeds/feed_look.h"

class QAction;
class QToolBar;
class QWidget;

namespace voxwatch::ui {

struct FeedCommands {
  static constexpr const char* kEditMasksTip = "Draw where motion is to be ignored (M)";

  // The panel owns all that this makes, and is repainted when the look changes.
  FeedCommands(QWidget& panel, FeedLook& look);

  QToolBar* look_bar;
  QToolBar* enlarged_bar;
  QToolBar* mask_bar;
  QAction* show_masks;
  QAction* thermal;
  QAction* next_camera;
  QAction* all_cameras;
  QAction* fit;
  QAction* actual_size;
  QAction* edit_masks;
  QAction* remove_mask;
  QAction* undo_mask;
};

}  // namespace voxwatch::ui
