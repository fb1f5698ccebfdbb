#include "ui/zones/zones_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "core/site/zone_check.h"
#include "ui/zones/zone_edits.h"
#include "ui/zones/zone_form.h"
#include "ui/zones/zone_plan.h"

namespace voxwatch::ui {
namespace {

QToolButton* button_for(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->objectName() + "_button");
  button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  return button;
}

QString hint_for(const Zone* zone) {
  if (zone == nullptr) return "A track that enters a zone raises an alert. Add one above.";
  if (zone->shape == ZoneShape::kPolygon)
    return "Drag it or its corners. Double-click to add a corner, or to remove one.";
  return "Drag it to move it, or drag a handle to resize it.";
}

}  // namespace

ZonesPanel::ZonesPanel(Workspace& workspace)
    : workspace_(workspace),
      names_(new QComboBox),
      plan_(new ZonePlan),
      form_(new ZoneForm),
      note_(new QLabel) {
  setObjectName("zones");
  make_actions();
  lay_out();
  connect(&workspace, &Workspace::site_edited, this, &ZonesPanel::show_zones);
  connect(&workspace, &Workspace::draft_changed, this, [this, lock = QString()]() mutable {
    if (std::exchange(lock, workspace_.lock()) != workspace_.lock()) show_zones();
  });
  connect(names_, &QComboBox::activated, this, [this](int zone) { choose(zone, 0); });
  connect(plan_, &ZonePlan::picked, this, &ZonesPanel::choose);
  connect(plan_, &ZonePlan::reshaped, this, &ZonesPanel::replace_chosen);
  connect(form_, &ZoneForm::edited, this, &ZonesPanel::replace_chosen);
  show_zones();
}

void ZonesPanel::set_run(std::shared_ptr<const LiveRun> run) {
  volume_ = run->description().volume;
  plan_->set_run(std::move(run));
  show_zones();
}

void ZonesPanel::refresh() {
  plan_->update();
}

void ZonesPanel::make_actions() {
  for (const ZoneShape shape : {ZoneShape::kBox, ZoneShape::kCylinder, ZoneShape::kPolygon}) {
    const QString word = QString::fromStdString(word_for(shape));
    QAction* action = addAction("Add &" + word, this, [this, shape] { add(shape); });
    action->setObjectName("add_" + word);
    adders_.append(action);
  }
  remove_ = addAction("&Remove zone", this, &ZonesPanel::remove_chosen);
  remove_->setObjectName("remove_zone");
  remove_->setIconText("Remove");
}

void ZonesPanel::lay_out() {
  names_->setObjectName("zone_names");
  names_->setPlaceholderText("No zones");
  names_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  note_->setObjectName("zone_note");
  note_->setTextFormat(Qt::PlainText);
  note_->setWordWrap(true);
  note_->setAlignment(Qt::AlignTop);
  note_->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
  note_->setMinimumWidth(1);

  auto* adding = new QHBoxLayout;
  for (QAction* action : adders_) adding->addWidget(button_for(action), 1);
  auto* choosing = new QHBoxLayout;
  choosing->addWidget(names_, 1);
  choosing->addWidget(button_for(remove_));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 6, 8, 4);
  layout->setSpacing(4);
  layout->addLayout(adding);
  layout->addLayout(choosing);
  layout->addWidget(plan_, 1);
  layout->addWidget(form_);
  layout->addWidget(note_);
}

std::vector<Zone> ZonesPanel::zones() const {
  return workspace_.site() ? workspace_.site()->zones : std::vector<Zone>();
}

void ZonesPanel::choose(int zone, int corner) {
  chosen_ = zone;
  corner_ = corner;
  show_zones();
}

void ZonesPanel::add(ZoneShape shape) {
  std::vector<Zone> all = zones();
  all.push_back(new_zone(shape, volume_, all));
  chosen_ = static_cast<int>(all.size()) - 1;
  workspace_.set_zones(std::move(all));
}

void ZonesPanel::replace_chosen(const Zone& zone) {
  if (chosen_ < 0) return;
  std::vector<Zone> all = zones();
  all[chosen_] = zone;
  const auto flaw = flaw_of(all, chosen_);
  if (!flaw) {
    workspace_.set_zones(std::move(all));
    return;
  }
  show_zones();
  note_->setText("Not changed: " + QString::fromStdString(*flaw) + ".");
  note_->setForegroundRole(QPalette::WindowText);
}

void ZonesPanel::remove_chosen() {
  std::vector<Zone> all = zones();
  all.erase(all.begin() + chosen_);
  workspace_.set_zones(std::move(all));
}

void ZonesPanel::show_zones() {
  const std::vector<Zone> all = zones();
  chosen_ = std::min(std::max(chosen_, 0), static_cast<int>(all.size()) - 1);
  const Zone* zone = chosen_ < 0 ? nullptr : &all[chosen_];
  if (zone == nullptr || corner_ >= std::ssize(zone->corners)) corner_ = 0;

  names_->clear();
  for (const Zone& each : all) names_->addItem(QString::fromStdString(each.name));
  names_->setCurrentIndex(chosen_);
  names_->setEnabled(zone != nullptr);
  const bool free = !workspace_.is_locked();
  remove_->setEnabled(free && zone != nullptr);
  plan_->setEnabled(free);
  form_->setEnabled(free);
  for (QAction* action : adders_) action->setEnabled(free && workspace_.site() && all.size() < kMaxZones);
  plan_->set_zones(all, chosen_, corner_);
  if (zone != nullptr) form_->set_zone(*zone, corner_);
  form_->setVisible(zone != nullptr);
  note_->setText(free ? hint_for(zone) : "Read-only. " + workspace_.lock());
  note_->setForegroundRole(QPalette::PlaceholderText);
}

}  // namespace voxwatch::ui
