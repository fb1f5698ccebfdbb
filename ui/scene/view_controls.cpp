#include "ui/scene/view_controls.h"

#include <QActionGroup>
#include <QHBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

struct Wording {
  const char* name;
  const char* text;
  const char* help;
};

// In the order of View, whose keys count from 1.
constexpr std::array<Wording, 5> kViews{
    {{"view_orbit", "Orbit", "The whole site; drag to turn it"},
     {"view_plan", "Plan", "From above, with north up"},
     {"view_side", "Side", "From the south, with heights"},
     {"view_camera", "Camera", "Through a camera; again for the next one"},
     {"view_follow", "Follow", "Keeps the chosen track in the middle; click a track first"}}};

// In the order of Shown.
constexpr std::array<Wording, 8> kLayers{
    {{"show_voxels", "Voxels", "Where the cameras agree on motion now"},
     {"show_history", "Voxel history", "Where they have lately agreed"},
     {"show_trails", "Trails", "The last seconds of each track"},
     {"show_labels", "Labels", "The tracks' ids, and the names of cameras and zones"},
     {"show_heights", "Height lines", "From each track down to the ground"},
     {"show_uncertainty", "Uncertainty", "The outline that holds each track with a chance of 95%"},
     {"show_rays", "Rays", "From each camera that sees the chosen track"},
     {"show_zones", "Zones", "The site's zones"}}};

QAction* add_switch(QWidget& panel, const Wording& wording) {
  QAction* action = panel.addAction(wording.text);
  action->setObjectName(wording.name);
  action->setToolTip(wording.help);
  action->setCheckable(true);
  return action;
}

// The style's own buttons are too heavy to lie on a picture, and hardly show which one is checked.
class StripButton : public QToolButton {
 public:
  StripButton() {
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::NoFocus);  // the keyboard has the same commands in the menu
  }

  QSize sizeHint() const override { return {fontMetrics().horizontalAdvance(text()) + 18, 24}; }
  QSize minimumSizeHint() const override { return sizeHint(); }

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool lit = isEnabled() && (underMouse() || isDown());
    const QColor rest = lit ? theme().raised : theme().window;
    painter.setBrush(isChecked() ? mixed(theme().window, theme().accent, 0.3) : rest);
    painter.setPen(theme().border);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.setPen(isEnabled() ? theme().text : mixed(theme().window, theme().muted, 0.6));
    painter.drawText(rect(), Qt::AlignCenter, text());
  }
};

}  // namespace

ViewControls::ViewControls(QWidget& panel, const std::function<void(View)>& choose_view) : QWidget(&panel) {
  setObjectName("view_controls");
  setAttribute(Qt::WA_NoMousePropagation);  // a click on a disabled button is none on the view
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(3);
  row->setSizeConstraint(QLayout::SetFixedSize);
  add_views(panel, choose_view);
  row->addSpacing(8);
  panel.addAction(QString())->setSeparator(true);
  add_layers(panel);
  panel.addAction(QString())->setSeparator(true);
  move(10, 10);
}

void ViewControls::add_views(QWidget& panel, const std::function<void(View)>& choose_view) {
  auto* group = new QActionGroup(this);
  for (std::size_t i = 0; i < kViews.size(); ++i) {
    QAction* view = group->addAction(add_switch(panel, kViews[i]));
    view->setShortcut(QKeySequence(QString::number(i + 1)));
    view->setToolTip(QString("%1 (%2)").arg(kViews[i].help).arg(i + 1));
    connect(view, &QAction::triggered, this, [choose_view, i] { choose_view(static_cast<View>(i)); });
    views_[i] = view;
    auto* button = new StripButton;
    button->setDefaultAction(view);
    layout()->addWidget(button);
  }
}

void ViewControls::add_layers(QWidget& panel) {
  auto* menu = new QMenu(this);
  menu->setToolTipsVisible(true);
  for (std::size_t i = 0; i < kLayers.size(); ++i) {
    layers_[i] = add_switch(panel, kLayers[i]);
    layers_[i]->setChecked(true);
    connect(layers_[i], &QAction::toggled, &panel, qOverload<>(&QWidget::update));
    menu->addAction(layers_[i]);
  }
  auto* button = new StripButton;
  button->setObjectName("layers");
  button->setText("Layers");
  button->setToolTip("What the view shows");
  connect(button, &QToolButton::clicked, menu,
          [menu, button] { menu->popup(button->mapToGlobal(QPoint(0, button->height() + 2))); });
  layout()->addWidget(button);
}

}  // namespace voxwatch::ui
