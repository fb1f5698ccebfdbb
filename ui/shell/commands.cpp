#include "ui/shell/commands.h"

#include <QAction>
#include <QActionGroup>
#include <QWidget>

#include "ui/theme/icons.h"

namespace voxwatch::ui {

Commands make_commands(QWidget& window) {
  const auto add = [&](const char* name, const char* text, const char* keys, const QString& tip) {
    auto* action = new QAction(text, &window);
    action->setObjectName(name);
    action->setShortcut(QKeySequence(keys));
    const QString shown_keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(shown_keys.isEmpty() ? tip : tip + " (" + shown_keys + ")");
    action->setIconVisibleInMenu(false);
    return action;
  };
  const Commands commands{
      .start = add("start", "Start &page", "Ctrl+Shift+O", "Demos and recent sites"),
      .new_site = add("new_site", "&New site…", "Ctrl+N", "From your own cameras to a calibrated site"),
      .open = add("open", "&Open…", "Ctrl+O", "Open a site or a scenario"),
      .open_recording = add("open_recording", "Open a recor&ding…", "Ctrl+Alt+O", "Replay a recording"),
      .save = add("save", "&Save", "Ctrl+S", "Save the site with its settings, masks and zones"),
      .save_as = add("save_as", "Save &as…", "Ctrl+Shift+S", "Save the site under another name"),
      .reload = add("reload", "Re&load", "Ctrl+Shift+R", "Start again from what the site's file now says"),
      .close = add("close", "&Close site", "Ctrl+W", "End tracking, and let go of the sources"),
      .quit = add("quit", "&Quit", "Ctrl+Q", "End tracking, and close the console"),
      .attach = add("attach", "A&ttach…", "Ctrl+T", "Watch an engine that runs as a service"),
      .detach = add("detach", "D&etach", "Ctrl+Shift+T", "Leave that engine, which goes on tracking"),
      .undo = add("undo", "&Undo", "Ctrl+Z", "Take back the last change to a setting, a mask or a zone"),
      .redo = add("redo", "&Redo", "Ctrl+Shift+Z", "Make that change again"),
      .pause = add("pause", "&Pause view", "Space", "Freeze what is shown; tracking and alerts go on"),
      .hold = add("hold", "&Hold playback", "Shift+Space", "Hold the files where they are; no frame is lost"),
      .restart = add("restart", "&Restart", "Ctrl+R", "Start again, with every change that you have made"),
      .record = add("record", "Re&cord", "Ctrl+Shift+Space",
                    "Record this run, so that it can be rewound and replayed"),
      .operator_layout = add("operator_layout", "&Operator layout", "Ctrl+1", "Tracks and alerts in front"),
      .engineer_layout =
          add("engineer_layout", "&Engineer layout", "Ctrl+2", "Tuning in front, and wide feeds"),
      .lock = add("lock", "Loc&k panels", "", "Unlock them to move, stack or float them by their titles"),
      .dark = add("dark", "&Dark", "", "Colours for a dim room"),
      .light = add("light", "&Light", "", "Colours for daylight and print"),
      .full_screen = add("full_screen", "&Full screen", "F11", "Fill the screen")};

  for (QAction* action : {commands.open, commands.save, commands.pause, commands.restart, commands.record}) {
    action->setIcon(themed_icon(action->objectName()));
  }
  commands.open->setIconText("Open");
  for (QAction* action : {commands.pause, commands.hold, commands.record, commands.lock})
    action->setCheckable(true);
  for (const auto& choices :
       {QList{commands.operator_layout, commands.engineer_layout}, {commands.dark, commands.light}}) {
    auto* group = new QActionGroup(&window);
    for (QAction* action : choices) group->addAction(action)->setCheckable(true);
  }
  return commands;
}

void explain_refusal(QAction& command, const QString& reason) {
  if (!command.property("own_tip").isValid()) command.setProperty("own_tip", command.toolTip());
  command.setToolTip(reason.isEmpty() ? command.property("own_tip").toString() : reason);
}

}  // namespace voxwatch::ui
