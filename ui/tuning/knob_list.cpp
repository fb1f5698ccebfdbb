#include "ui/tuning/knob_list.h"

#include <QBoxLayout>
#include <QSlider>
#include <algorithm>

#include "core/settings/knobs.h"
#include "ui/theme/knob_row.h"
#include "ui/theme/knob_words.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

QString group_of(const Knob& knob) {
  return knob.essential ? "Start with these" : section_title(knob);
}

// A section that has an essential knob is one that is tuned; the others are set once, and come last.
std::vector<const Knob*> in_order_of_use() {
  std::vector<const Knob*> order;
  QStringList tuned;
  for (const Knob& knob : knobs()) {
    order.push_back(&knob);
    if (knob.essential) tuned.append(section_title(knob));
  }
  std::ranges::stable_sort(order, {}, [&](const Knob* knob) {
    if (knob->essential) return 0;
    return tuned.contains(section_title(*knob)) ? 1 : 2;
  });
  return order;
}

bool is_being_dragged(const KnobRow& row) {
  const auto* slider = row.findChild<QSlider*>();
  return slider != nullptr && slider->isSliderDown();
}

}  // namespace

KnobList::KnobList(Workspace& workspace) : workspace_(workspace), nothing_(make_paragraph("", "muted")) {
  auto* sheet = new QWidget;
  auto* lines = new QVBoxLayout(sheet);
  lines->setContentsMargins(0, 0, 0, 6);
  lines->setSpacing(0);
  for (const Knob* knob : in_order_of_use()) {
    if (groups_.empty() || groups_.back().heading->text() != group_of(*knob)) {
      groups_.push_back({make_label(group_of(*knob), "heading")});
      groups_.back().heading->setIndent(10);
      lines->addWidget(groups_.back().heading);
    }
    groups_.back().rows.push_back(new KnobRow(*knob, workspace));
    lines->addWidget(groups_.back().rows.back());
  }
  nothing_->setAlignment(Qt::AlignCenter);
  nothing_->setMargin(16);
  lines->addWidget(nothing_);
  lines->addStretch();

  setObjectName("knobs");
  setWidget(sheet);
  setWidgetResizable(true);
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void KnobList::show_state(const Settings& running) {
  for (const Group& group : groups_) {
    for (KnobRow* row : group.rows) row->show_state(running);
  }
  apply_filter();
}

void KnobList::set_filter(const QString& search, KnobFilter filter) {
  search_ = search;
  filter_ = filter;
  apply_filter();
}

bool KnobList::passes(const Knob& knob) const {
  if (!search_.isEmpty() && !matches(knob, search_)) return false;
  if (filter_ == KnobFilter::kAll) return true;
  const Settings& other =
      filter_ == KnobFilter::kUnsaved ? workspace_.saved().settings : workspace_.preset().values;
  return differs(knob, workspace_.settings(), other);
}

void KnobList::apply_filter() {
  bool any = false;
  for (const Group& group : groups_) {
    for (KnobRow* row : group.rows) row->setHidden(!passes(row->knob()) && !is_being_dragged(*row));
    group.heading->setHidden(std::ranges::all_of(group.rows, &QWidget::isHidden));
    any = any || !group.heading->isHidden();
  }
  const char* unchanged = filter_ == KnobFilter::kUnsaved ? "Every setting is as it was saved."
                                                          : "Every setting is as in the preset.";
  nothing_->setText(search_.isEmpty() ? unchanged : "No setting matches.");
  nothing_->setHidden(any);
}

}  // namespace voxwatch::ui
