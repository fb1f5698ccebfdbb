#include "ui/guide/source_card.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>

#include "core/site/scaled_camera.h"
#include "core/site/source_address.h"
#include "ui/guide/fields.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kMarginPx = 8;
constexpr QRect kPicture(kMarginPx, kMarginPx, SourceCard::kWidthPx - 2 * kMarginPx, 160);

}  // namespace

SourceCard::SourceCard(SiteDraft& draft, Errands& errands, int camera_id)
    : draft_(draft),
      errands_(errands),
      id_(camera_id),
      name_(new QLineEdit(QString::fromStdString(camera().name))),
      size_(make_field("source_size", camera().size ? size_words(*camera().size) : "", "width x height")),
      fps_(make_field("source_fps", camera().fps ? QString::number(*camera().fps) : "")),
      size_label_(make_label("Picture size", "muted")),
      fps_label_(make_label("Frames a second", "muted")),
      facts_(make_label("", "muted")),
      complaint_(make_outcome("source_complaint")),
      retry_(make_push_button("retry_source", "Try again", [this] { read_again(); })) {
  setObjectName("source_card");
  setFixedWidth(kWidthPx);
  name_->setObjectName("source_name");
  name_->setAccessibleName("The camera's name");
  facts_->setObjectName("source_facts");
  const QString source = QString::fromStdString(shown_source(camera().source));
  QLabel* address = make_label(fontMetrics().elidedText(source, Qt::ElideLeft, kPicture.width()), "muted");
  address->setToolTip(plain_tooltip(source));

  auto* title = new QHBoxLayout;
  title->addWidget(name_, 1);
  title->addWidget(make_push_button("remove_source", "Remove", [this] { draft_.remove(index()); }));
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(kMarginPx, kPicture.bottom() + kMarginPx, kMarginPx, kMarginPx);
  lines->setSpacing(4);
  lines->addLayout(title);
  lines->addWidget(address);
  lines->addWidget(facts_);
  lines->addLayout(make_row({size_label_, size_, fps_label_, fps_}));
  lines->addWidget(complaint_);
  lines->addLayout(make_row({retry_}));
  lines->addStretch();
  for (QWidget* asked : std::initializer_list<QWidget*>{size_label_, size_, fps_label_, fps_}) asked->hide();
  connect_fields();
  read_again();
}

void SourceCard::connect_fields() {
  const auto when_typed = [this](QLineEdit* field, const std::function<QString()>& take_text) {
    connect(field, &QLineEdit::editingFinished, this, [this, field, take_text] {
      if (!field->isModified() || index() < 0) return;
      field->setModified(false);
      const QString complaint = take_text();
      tell(*complaint_, complaint.isEmpty() && look_ ? look_->failure : complaint, true);
    });
  };
  when_typed(name_, [this] {
    QString complaint = draft_.rename(index(), name_->text());
    name_->setText(QString::fromStdString(camera().name));
    return complaint;
  });
  when_typed(size_, [this]() -> QString {
    const auto size = size_in(size_->text());
    if (!size) return "Give the width and the height in pixels, as in 1920x1080.";
    draft_.edit(index(), [&](SiteCamera& own, CameraFacts&) { own.size = size; });
    read_again();
    return "";
  });
  when_typed(fps_, [this]() -> QString {
    const double fps = number_in(fps_->text()).value_or(0);
    if (fps < 1e-4 || fps > 1e6) return "Give the frames a second, as in 29.97.";
    draft_.edit(index(), [&](SiteCamera& own, CameraFacts&) { own.fps = fps; });
    read_again();
    return "";
  });
}

void SourceCard::read_again() {
  look_.reset();
  retry_->hide();
  tell(*complaint_, "");
  update();
  facts_->setText("Opening…");
  preview_.emplace(errands_.previews, camera(), 2 * kPicture.width());
}

void SourceCard::poll() {
  if (const auto look = preview_->poll(!visibleRegion().isEmpty())) take(*look);
}

void SourceCard::take(const Look& look) {
  const bool first = !look_;
  look_ = look;
  update(kPicture);
  if (!first) return;
  const bool failed = !look.failure.isEmpty();
  const bool table = !failed && !look.size;
  facts_->setText(look.facts);
  retry_->setVisible(failed);
  // The card has the source's name already.
  const QString place = QString::fromStdString(shown_source(camera().source)) + ": ";
  if (look.failure.startsWith(place)) look_->failure = "Not opened: " + look.failure.mid(place.size());
  tell(*complaint_,
       table && !camera().size ? "A table cannot tell the size of its pictures." : look_->failure, failed);
  for (QWidget* asked : std::initializer_list<QWidget*>{size_label_, size_}) asked->setVisible(table);
  for (QWidget* asked : std::initializer_list<QWidget*>{fps_label_, fps_})
    asked->setVisible(!table && (camera().fps || look.failure.contains("fps")));
  if (const auto& given = camera().size; look.size && given && given != look.size && camera().focal_px)
    tell(*complaint_, QString::fromStdString(scaled_copy_notice(camera().name, *look.size, *given)));
  draft_.edit(index(), [&](SiteCamera& own, CameraFacts& facts) {
    if (look.size) own = scaled_to(own, *look.size);
    facts.readable = !look.picture.isNull();
  });
}

void SourceCard::paintEvent(QPaintEvent* event) {
  QFrame::paintEvent(event);
  QPainter painter(this);
  painter.fillRect(kPicture, theme().well);
  if (!look_ || look_->picture.isNull()) {
    painter.setPen(theme().muted);
    painter.drawText(kPicture, Qt::AlignCenter, look_ ? "No picture" : "Opening…");
    return;
  }
  QRect place({}, look_->picture.size().scaled(kPicture.size(), Qt::KeepAspectRatio));
  place.moveCenter(kPicture.center());
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(place, look_->picture);
}

}  // namespace voxwatch::ui
