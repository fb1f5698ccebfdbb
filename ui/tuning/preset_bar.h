// The head of the tuning panel: the preset, undo and redo, and the commands on all settings at once. Those
// commands are its actions(). GUI thread.
#pragma once

#include <QWidget>
#include <filesystem>

#include "ui/models/file_worker.h"
#include "ui/models/workspace.h"

class QComboBox;
class QToolButton;

namespace voxwatch::ui {

class PresetBar : public QWidget {
 public:
  explicit PresetBar(Workspace& workspace);

 private:
  QAction* add_command(const char* name, const QString& text, const QString& tip,
                       const std::function<void()>& act);
  void load(const std::filesystem::path& file);
  void save(const std::filesystem::path& file);
  void show_state();

  Workspace& workspace_;
  std::vector<Preset> presets_;  // the built-in ones, then the files that have been loaded or saved
  std::filesystem::path folder_;
  QComboBox* choices_;
  QToolButton* undo_;
  QToolButton* redo_;
  QAction* reset_;
  QAction* revert_;
  FileWorker worker_;
};

}  // namespace voxwatch::ui
