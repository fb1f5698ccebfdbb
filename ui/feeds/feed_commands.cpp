#include "ui/feeds/feed_commands.h"

#include <QActionGroup>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <utility>

namespace voxwatch::ui {
namespace {

struct Wording {
  const char* name;
  const char* in_menu;
  const char* on_button;
  const char* tip;
};

QToolBar* make_bar(QWidget& panel, const char* name) {
  auto* bar = new QToolBar(&panel);
  bar->setObjectName(name);
  bar->setToolButtonStyle(Qt::ToolButtonTextOnly);
  bar->setStyleSheet(
      "QToolBar { border: none; padding: 2px 6px; spacing: 3px; }"
      "QToolButton { padding: 2px 1px; font-size: 12px; }"
      "QToolButton:checked { background: palette(highlight); }"
      "QToolButton::menu-indicator { image: none; }");
  return bar;
}

QAction* add_command(QWidget& panel, QToolBar& bar, const Wording& wording) {
  QAction* action = panel.addAction(wording.in_menu);
  action->setObjectName(wording.name);
  action->setIconText(wording.on_button);
  action->setToolTip(wording.tip);
  bar.addAction(action);
  return action;
}

QAction* make_switch(QWidget& panel, QAction* action, bool& state) {
  action->setCheckable(true);
  action->setChecked(state);
  QObject::connect(action, &QAction::toggled, &panel, [&panel, &state](bool on) {
    state = on;
    panel.update();
  });
  return action;
}

QAction* add_thermal_menu(QWidget& panel, QToolBar& bar, ThermalLook& look) {
  auto* menu = new QMenu("Thermal pictures", &panel);
  auto* maps = new QActionGroup(menu);
  for (const auto& [text, map] : {std::pair{"Colour", ColourMap::kViridis},
                                  {"White hot", ColourMap::kWhiteHot},
                                  {"Black hot", ColourMap::kBlackHot}}) {
    QAction* action = maps->addAction(menu->addAction(text, &panel, [&panel, &look, colours = map] {
      look.colours = colours;
      panel.update();
    }));
    action->setObjectName(text);
    action->setCheckable(true);
    action->setChecked(map == look.colours);
  }
  menu->addSeparator();
  make_switch(panel, menu->addAction("Keep the hottest and coldest spots in range"), look.whole_range);

  QAction* action = menu->menuAction();
  action->setIconText("Thermal…");
  action->setToolTip("How pictures of more than 8 bits are shown. Tracking is not affected.");
  panel.addAction(action);
  bar.addAction(action);
  static_cast<QToolButton*>(bar.widgetForAction(action))->setPopupMode(QToolButton::InstantPopup);
  return action;
}

void add_separator(QWidget& panel) {
  panel.addAction(QString())->setSeparator(true);
}

}  // namespace

FeedCommands::FeedCommands(QWidget& panel, FeedLook& look)
    : look_bar(make_bar(panel, "feed_look_bar")),
      enlarged_bar(make_bar(panel, "enlarged_feed_bar")),
      mask_bar(make_bar(panel, "mask_bar")) {
  const auto overlay = [&](const Wording& wording, bool& state) {
    return make_switch(panel, add_command(panel, *look_bar, wording), state);
  };
  overlay({"feed_motion", "Show motion", "Motion", "Fills the pixels that moved"}, look.motion);
  overlay({"feed_blobs", "Show blobs", "Blobs", "Boxes each patch of motion"}, look.blobs);
  overlay({"feed_tracks", "Show tracks", "Tracks", "Rings each track where this camera should see it"},
          look.tracks);
  show_masks = overlay({"feed_masks", "Show masks", "Masks", "Hatches where motion is ignored"}, look.masks);
  thermal = add_thermal_menu(panel, *look_bar, look.thermal);

  const auto command = [&](const Wording& wording) { return add_command(panel, *enlarged_bar, wording); };
  add_separator(panel);
  all_cameras = command({"all_cameras", "Show all cameras", "‹ All", "Back to the wall (Esc)"});
  next_camera = command({"next_camera", "Enlarge the next camera", "Next", "The next camera (Page Down)"});
  fit = command({"fit_feed", "Fit the picture", "Fit", "The whole picture (0)"});
  actual_size = command({"actual_size", "Zoom to 1:1", "1:1", "One camera pixel to one screen pixel (1)"});
  add_separator(panel);
  edit_masks = command({"edit_masks", "Edit masks", "Edit masks", kEditMasksTip});
  edit_masks->setCheckable(true);
  remove_mask =
      add_command(panel, *mask_bar,
                  {"remove_mask", "Delete the mask", "Delete the mask", "Deletes the chosen mask (Delete)"});
  undo_mask = add_command(panel, *mask_bar,
                          {"undo_mask", "Undo the last edit", "Undo", "Takes back the last edit (Ctrl+Z)"});
}

}  // namespace voxwatch::ui
