#include "ui/shell/start_page.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QMainWindow>
#include <QPainter>
#include <QPushButton>
#include <QStatusBar>
#include <algorithm>
#include <utility>

#include "core/files/built_in.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kSheetPx = 1080;

// A name, with a line about it underneath.
class Card : public QAbstractButton {
 public:
  Card(QString name, QString detail, Qt::TextElideMode elision)
      : name_(std::move(name)), detail_(std::move(detail)), elision_(elision) {
    setObjectName(name_);
    setAccessibleName(name_);
    setToolTip(plain_tooltip(detail_));
    setFixedHeight(46);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
  }

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? theme().accent : theme().border);
    painter.setBrush(underMouse() ? theme().raised : theme().well);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    const QRect room = rect().adjusted(12, 6, -12, -6);
    const auto put = [&](const QString& text, const QColor& colour, int alignment) {
      painter.setPen(colour);
      painter.drawText(room, alignment | Qt::TextSingleLine,
                       fontMetrics().elidedText(text, elision_, room.width()));
    };
    put(name_, theme().text, Qt::AlignTop);
    put(detail_, theme().muted, Qt::AlignBottom);
  }

 private:
  QString name_, detail_;
  Qt::TextElideMode elision_;
};

// The comment with which the scenario's file opens.
QString summary_of(const std::string& demo) {
  const std::string text(built_in_file("scenarios/" + demo + ".yaml").value_or(""));
  return text.starts_with("# ") ? QString::fromStdString(text.substr(2, text.find('\n') - 2)) : QString();
}

QHBoxLayout* make_masthead() {
  auto* mark = new QLabel;
  mark->setPixmap(QIcon(":/icons/voxwatch.svg").pixmap(64));
  auto* words = new QVBoxLayout;
  words->setSpacing(0);
  words->addWidget(make_label("Voxwatch", "title"));
  words->addWidget(make_label(
      "Set up your own cameras, open a site or drop its file here, attach to a service, or try a demo."));
  auto* masthead = new QHBoxLayout;
  masthead->setSpacing(16);
  masthead->addWidget(mark);
  masthead->addLayout(words, 1);
  return masthead;
}

}  // namespace

StartPage::StartPage(QMainWindow& window, SiteFiles& files)
    : QWidget(&window),
      window_(window),
      files_(files),
      recent_(new QVBoxLayout),
      failure_(make_paragraph("", "fault")),
      back_(new QPushButton("Back to the site")) {
  setObjectName("start_page");
  setAttribute(Qt::WA_NoMousePropagation);  // the docks' separators lie underneath
  setAttribute(Qt::WA_StyledBackground);
  setCursor(Qt::ArrowCursor);
  setFocusPolicy(Qt::ClickFocus);
  failure_->setObjectName("start_failure");
  back_->setObjectName("back");
  auto* guide = new QPushButton("New site…");
  guide->setObjectName("start_guide");
  connect(guide, &QPushButton::clicked, this, [this] { files_.start_guide(); });
  auto* open = new QPushButton("Open a site…");
  connect(open, &QPushButton::clicked, this, [this] { files_.choose_and_open(); });
  auto* replay = new QPushButton("Open a recording…");
  connect(replay, &QPushButton::clicked, this, [this] { files_.choose_recording(); });
  auto* attach = new QPushButton("Attach to an engine…");
  attach->setObjectName("start_attach");
  connect(attach, &QPushButton::clicked, this, [this] { files_.choose_and_attach(); });
  connect(back_, &QPushButton::clicked, this, &QWidget::hide);

  auto* buttons = new QHBoxLayout;
  buttons->addWidget(guide);
  buttons->addWidget(open);
  buttons->addWidget(replay);
  buttons->addWidget(attach);
  buttons->addWidget(back_);
  buttons->addStretch();
  auto* columns = new QHBoxLayout;
  columns->setSpacing(28);
  recent_->setSpacing(6);
  columns->addLayout(make_demos(), 3);
  columns->addLayout(recent_, 2);

  auto* sheet = new QWidget;
  sheet->setMaximumWidth(kSheetPx);
  auto* rows = new QVBoxLayout(sheet);
  rows->setSpacing(14);
  rows->addStretch(1);
  rows->addLayout(make_masthead());
  rows->addLayout(buttons);
  rows->addWidget(failure_);
  rows->addLayout(columns);
  rows->addStretch(2);
  (new QHBoxLayout(this))->addWidget(sheet);

  set_failure("");
  set_site_open(false);
  window.installEventFilter(this);
}

QVBoxLayout* StartPage::make_demos() {
  auto* demos = new QVBoxLayout;
  demos->setSpacing(6);
  demos->addWidget(make_label("Demos", "heading"));
  std::vector<std::string> names = built_in_names("scenarios");
  // The others take a GPU.
  std::ranges::stable_partition(names, [](const std::string& name) { return name == "demo"; });
  for (const std::string& name : names) {
    auto* card = new Card(QString::fromStdString(name), summary_of(name), Qt::ElideRight);
    connect(card, &Card::clicked, this, [this, name] { files_.open_demo(name); });
    demos->addWidget(card);
  }
  demos->addStretch();
  return demos;
}

void StartPage::set_recent_sites(const QStringList& sites) {
  while (const QLayoutItem* item = recent_->takeAt(0)) {
    delete item->widget();
    delete item;
  }
  recent_->addWidget(make_label("Recent sites", "heading"));
  if (sites.isEmpty())
    recent_->addWidget(make_label("The sites that you open will be listed here.", "muted"));
  for (const QString& site : sites) {
    auto* card = new Card(to_text(site_name(to_path(site))), site, Qt::ElideMiddle);
    connect(card, &Card::clicked, this, [this, site] { files_.open(to_path(site)); });
    recent_->addWidget(card);
  }
  recent_->addStretch();
}

void StartPage::set_failure(const QString& reason) {
  failure_->setText(reason);
  failure_->setHidden(reason.isEmpty());
}

void StartPage::set_site_open(bool open) {
  back_->setHidden(!open);
}

bool StartPage::eventFilter(QObject*, QEvent* event) {
  if (isVisible() && (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest))
    cover_panels();
  return false;
}

bool StartPage::event(QEvent* event) {
  if (event->type() == QEvent::Show) {
    cover_panels();
    setFocus();
  }
  // Escape goes back, whatever a panel would do with it.
  const bool key = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
  if (key && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape && !back_->isHidden()) {
    if (event->type() == QEvent::KeyPress) hide();
    event->accept();
    return true;
  }
  return QWidget::event(event);
}

// The toolbar and the link's strip stay in sight, as a site may be running or opening underneath.
void StartPage::cover_panels() {
  const auto* strip = window_.findChild<QWidget*>("link_strip");
  const int top =
      (strip->isHidden() ? window_.findChild<QWidget*>("toolbar") : strip)->geometry().bottom() + 1;
  setGeometry(0, top, window_.width(), window_.statusBar()->y() - top);
  raise();
}

}  // namespace voxwatch::ui
