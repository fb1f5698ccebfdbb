// A row for every knob in the table of settings: the essential ones first, and the others by section. GUI
// thread.
#pragma once

#include <QScrollArea>
#include <cstdint>
#include <vector>

#include "ui/models/workspace.h"

class QLabel;

namespace voxwatch::ui {

class KnobRow;

enum class KnobFilter : std::uint8_t { kAll, kOffPreset, kUnsaved };

class KnobList : public QScrollArea {
 public:
  explicit KnobList(Workspace& workspace);

  // `running` is what the engine was opened with.
  void show_state(const Settings& running);
  void set_filter(const QString& search, KnobFilter filter);

 private:
  struct Group {
    QLabel* heading;
    std::vector<KnobRow*> rows;
  };

  bool passes(const Knob& knob) const;
  void apply_filter();

  Workspace& workspace_;
  std::vector<Group> groups_;
  QLabel* nothing_;
  QString search_;
  KnobFilter filter_ = KnobFilter::kAll;
};

}  // namespace voxwatch::ui
