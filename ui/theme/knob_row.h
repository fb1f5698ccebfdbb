// One knob in the tuning panel: its value, to type, choose or slide; what it means; and how it differs from
// the preset, the saved site and the running engine. Its object name is the knob's key. GUI thread.
#pragma once

#include <QWidget>
#include <optional>

#include "core/settings/knob.h"
#include "ui/models/workspace.h"
#include "ui/theme/slider_scale.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;
class QToolButton;

namespace voxwatch::ui {

class KnobRow : public QWidget {
 public:
  // With no `title` it has the knob's full one.
  KnobRow(const Knob& knob, Workspace& workspace, const QString& title = {});

  const Knob& knob() const { return knob_; }
  // `running` is what the engine was opened with.
  void show_state(const Settings& running);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* make_field();
  QWidget* make_choices();
  QWidget* make_slider();
  void apply(const QString& text);
  void show_value();
  QString text_in(const Settings& settings) const;

  const Knob& knob_;
  Workspace& workspace_;
  QLineEdit* field_ = nullptr;  // for a number; otherwise there are choices
  QComboBox* choices_ = nullptr;
  QSlider* slider_ = nullptr;  // only where its effect can be seen at once
  std::optional<SliderScale> scale_;
  QToolButton* reset_;
  QLabel* differences_;
  QLabel* refusal_;
};

}  // namespace voxwatch::ui
