#include "ui/theme/knob_row.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QSlider>
#include <QToolButton>

#include "core/remote/disclosure.h"
#include "ui/theme/icons.h"
#include "ui/theme/knob_words.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kEditorPx = 72;
constexpr int kUnitPx = 62;

}  // namespace

KnobRow::KnobRow(const Knob& knob, Workspace& workspace, const QString& title)
    : knob_(knob),
      workspace_(workspace),
      reset_(new QToolButton),
      differences_(make_paragraph("", "accent")),
      refusal_(make_paragraph("", "fault")) {
  setObjectName(QString::fromUtf8(knob.key));
  setToolTip(plain_tooltip(objectName() + ": " + QString::fromStdString(knob.allowed_values())));
  differences_->setObjectName("differences");
  refusal_->setObjectName("refusal");
  reset_->setObjectName("reset");
  reset_->setIcon(themed_icon("restart"));
  reset_->setIconSize({13, 13});
  reset_->setToolTip("Reset to the preset's value");
  connect(reset_, &QToolButton::clicked, this, [this] { apply(text_in(workspace_.preset().values)); });

  const bool number = knob.field.kind == KnobKind::kReal || knob.field.kind == KnobKind::kWhole;
  const bool path = knob.field.kind == KnobKind::kPath;
  QWidget* editor = number || path ? make_field() : make_choices();
  const bool wide = path || (!number && knob.field.kind != KnobKind::kBoolean);
  editor->setFixedWidth(wide ? kEditorPx + kUnitPx : kEditorPx);
  editor->setFocusPolicy(Qt::StrongFocus);
  editor->setAccessibleName(knob_title(knob));
  editor->installEventFilter(this);
  QLabel* unit = make_label(QString::fromUtf8(knob.unit), "muted");
  unit->setMinimumWidth(wide ? 0 : kUnitPx);

  auto* line = new QHBoxLayout;
  line->setSpacing(5);
  line->addWidget(make_paragraph(title.isEmpty() ? knob_title(knob) : title), 1);
  line->addWidget(reset_);
  line->addWidget(editor);
  line->addWidget(unit);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(10, 5, 6, 7);
  lines->setSpacing(2);
  lines->addLayout(line);
  if (number && !knob.needs_restart) lines->addWidget(make_slider());
  lines->addWidget(make_paragraph(knob_explanation(knob), "muted"));
  lines->addWidget(differences_);
  lines->addWidget(refusal_);
}

QWidget* KnobRow::make_field() {
  field_ = new QLineEdit;
  field_->setAlignment(Qt::AlignRight);
  field_->setAcceptDrops(false);  // a dropped file is for the window
  connect(field_, &QLineEdit::editingFinished, this, [this] {
    if (field_->isModified()) apply(field_->text());
  });
  return field_;
}

QWidget* KnobRow::make_choices() {
  choices_ = new QComboBox;
  if (knob_.field.kind == KnobKind::kBoolean) choices_->addItems({"false", "true"});
  for (const std::string& choice : knob_.choices) choices_->addItem(QString::fromStdString(choice));
  connect(choices_, &QComboBox::textActivated, this, &KnobRow::apply);
  return choices_;
}

QWidget* KnobRow::make_slider() {
  scale_.emplace(knob_);
  slider_ = new QSlider(Qt::Horizontal);
  slider_->setRange(0, scale_->last_position());
  slider_->setPageStep(scale_->last_position() / 20 + 1);
  slider_->setFocusPolicy(Qt::StrongFocus);
  slider_->setAccessibleName(knob_title(knob_));
  slider_->installEventFilter(this);
  connect(slider_, &QSlider::sliderPressed, this, [this] { workspace_.set_in_gesture(true); });
  connect(slider_, &QSlider::sliderReleased, this, [this] { workspace_.set_in_gesture(false); });
  connect(slider_, &QSlider::valueChanged, this, [this](int position) {
    Settings slid;
    knob_.field.write(slid, scale_->value_at(position));
    apply(text_in(slid));
  });
  return slider_;
}

// The knob itself reads the text, so the panel allows just what a file may say.
void KnobRow::apply(const QString& text) {
  QString refusal;
  if (field_ != nullptr) field_->setModified(false);
  try {
    Settings settings = workspace_.settings();
    knob_.set(settings, text.toStdString(), {});
    require_loadable(settings);
    workspace_.set_settings(settings);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  show_value();
  refusal_->setText(refusal);
  refusal_->setHidden(refusal.isEmpty());
}

void KnobRow::show_value() {
  const bool withheld = workspace_.is_remote() && is_private(knob_);
  const QString text = withheld ? "private" : text_in(workspace_.settings());
  if (choices_ != nullptr) choices_->setCurrentText(text);
  // What the user is typing outlives a redraw, and the demo's repeat.
  if (field_ != nullptr && !field_->isModified() && field_->text() != text) field_->setText(text);
  if (slider_ == nullptr) return;
  // Several positions may give one value, and an arrow key must get past them.
  const double value = knob_.field.read(workspace_.settings());
  const QSignalBlocker quiet(slider_);
  if (scale_->value_at(slider_->value()) != value) slider_->setValue(scale_->position_of(value));
}

void KnobRow::show_state(const Settings& running) {
  show_value();
  const auto differs_from = [&](const Settings& other) {
    return differs(knob_, workspace_.settings(), other);
  };
  const Settings& preset = workspace_.preset().values;
  const Settings& saved = workspace_.saved().settings;
  QStringList differences;
  if (differs_from(preset)) differences.append("Preset: " + text_in(preset));
  if (differs_from(saved)) differences.append("Saved: " + text_in(saved));
  if (knob_.needs_restart && differs_from(running))
    differences.append("Until a restart: " + text_in(running));
  differences_->setText(differences.join("  ·  "));
  differences_->setHidden(differences.isEmpty());
  reset_->setHidden(!differs_from(preset));
  refusal_->hide();
  const bool fixed = workspace_.is_locked() || (workspace_.is_remote() && !console_may_change(knob_));
  for (QWidget* editor : std::initializer_list<QWidget*>{field_, choices_, slider_, reset_}) {
    if (editor != nullptr) editor->setEnabled(!fixed);
  }
  update();
}

bool KnobRow::eventFilter(QObject* watched, QEvent* event) {
  // Scrolling the list past a knob must not turn it.
  if (event->type() == QEvent::Wheel) {
    event->ignore();
    return true;
  }
  if (watched != field_ || (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress))
    return false;
  const auto* key = static_cast<QKeyEvent*>(event);
  if (field_->isModified() && key->key() == Qt::Key_Escape) {
    if (event->type() == QEvent::KeyPress) apply(text_in(workspace_.settings()));
    event->accept();
    return true;
  }
  // Once the text has been taken, undoing is the window's business and not the field's.
  return !field_->isModified() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
}

void KnobRow::paintEvent(QPaintEvent*) {
  if (!differs(knob_, workspace_.settings(), workspace_.preset().values)) return;
  QPainter(this).fillRect(QRect(2, 6, 3, height() - 12), theme().accent);
}

QString KnobRow::text_in(const Settings& settings) const {
  return QString::fromStdString(knob_.get(settings));
}

}  // namespace voxwatch::ui
