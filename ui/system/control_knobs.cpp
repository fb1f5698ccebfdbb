#include "ui/system/control_knobs.h"

#include <QVBoxLayout>
#include <array>
#include <utility>

#include "core/settings/knobs.h"
#include "ui/theme/knob_row.h"
#include "ui/theme/knob_words.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {

QScrollArea* make_control_knobs(Session& session, Workspace& workspace) {
  static constexpr std::array kSections{
      std::pair{"adaptive.quality.", "Quality"}, std::pair{"pipeline.frame_dropping.", "Dropping frames"},
      std::pair{"pipeline.priority_scheduling.", "Priorities"}, std::pair{"adaptive.resources.", "Streams"},
      std::pair{"pipeline.load_balancing.", "Load balancing"}};
  auto* sheet = new QWidget;
  auto* lines = new QVBoxLayout(sheet);
  lines->setContentsMargins(0, 0, 0, 6);
  lines->setSpacing(0);
  std::vector<KnobRow*> rows;
  for (const auto& [prefix, title] : kSections) {
    QLabel* heading = make_label(title, "heading");
    heading->setIndent(10);
    lines->addWidget(heading);
    for (const Knob& knob : knobs()) {
      if (!knob.key.starts_with(prefix)) continue;
      lines->addWidget(rows.emplace_back(new KnobRow(knob, workspace, short_title(knob))));
      rows.back()->setObjectName("control:" + rows.back()->objectName());
    }
  }
  lines->addStretch();
  const auto show_state = [rows, &session, &workspace] {
    const EngineDescription* running = session.description();
    for (KnobRow* row : rows) row->show_state(running != nullptr ? running->settings : workspace.settings());
  };
  QObject::connect(&workspace, &Workspace::draft_changed, sheet, show_state);
  show_state();

  auto* area = new QScrollArea;
  area->setObjectName("control_knobs");
  area->setWidget(sheet);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return area;
}

}  // namespace voxwatch::ui
