#include "ui/guide/sources_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QScrollArea>
#include <algorithm>

#include "core/engine/inputs.h"
#include "core/site/source_address.h"
#include "ui/guide/fields.h"
#include "ui/guide/source_card.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

constexpr int kGapPx = 10;

}  // namespace

SourcesPage::SourcesPage(SiteDraft& draft, Errands& errands)
    : draft_(draft),
      errands_(errands),
      address_(new QLineEdit),
      outcome_(make_outcome("sources_outcome")),
      empty_(make_label("Drop videos, folders of images or tables of detections here.\n"
                        "A site file brings its cameras, calibrated or not.",
                        "muted")),
      scroll_(new QScrollArea),
      grid_(new QGridLayout) {
  constexpr int kPollMs = 40;
  setAcceptDrops(true);
  empty_->setAlignment(Qt::AlignCenter);
  grid_->setSpacing(kGapPx);
  grid_->setAlignment(Qt::AlignLeft);
  auto* wall = new QWidget;
  auto* over_space = new QVBoxLayout(wall);
  over_space->setContentsMargins({});
  over_space->addLayout(grid_);
  over_space->addStretch();
  scroll_->setWidget(wall);
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  QComboBox* preset = make_choice("guide_preset", {});
  preset->addItem("A few pixels wide, as birds and drones are", "sky");
  preset->addItem("Tens or hundreds of pixels wide, as people are", "close");
  connect(preset, &QComboBox::currentIndexChanged, this,
          [this, preset] { draft_.set_preset(preset->currentData().toString().toStdString()); });

  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins({});
  lines->setSpacing(kGapPx);
  lines->addLayout(make_buttons());
  lines->addWidget(outcome_);
  lines->addWidget(empty_, 1);
  lines->addWidget(scroll_, 1);
  lines->addLayout(make_row({make_label("What you watch is"), preset}));

  connect(&draft, &SiteDraft::changed, this, &SourcesPage::follow_draft);
  timer_.setInterval(kPollMs);
  timer_.callOnTimeout(this, [this] {
    for (const auto& [id, card] : cards_) card->poll();
  });
  follow_draft();
}

QLayout* SourcesPage::make_buttons() {
  const auto add_address = [this] {
    if (address_->text().trimmed().isEmpty()) return;
    add({to_path(address_->text().trimmed())});
    address_->clear();
  };
  address_->setObjectName("source_address");
  address_->setPlaceholderText("A live camera: rtsp://… or /dev/video0");
  connect(address_, &QLineEdit::returnPressed, this, add_address);
  auto* row = new QHBoxLayout;
  row->addWidget(make_push_button("add_files", "Add files…", [this] {
    choose_files(this, "Add sources",
                 "Videos, detections and sites (*.mp4 *.mov *.mkv *.avi *.m4v *.mts *.ts *.webm *.nut *.csv "
                 "*.yaml *.yml)",
                 draft_.folder(), [this](const Files& files) { add(files); });
  }));
  row->addWidget(make_push_button("add_folder", "Add a folder of images…", [this] {
    choose_folder(this, "Add a folder of images", draft_.folder(),
                  [this](const auto& folder) { add({folder}); });
  }));
  row->addSpacing(kGapPx);
  row->addWidget(address_, 1);
  row->addWidget(make_push_button("add_address", "Add", add_address));
  return row;
}

void SourcesPage::add(const std::vector<std::filesystem::path>& sources) {
  tell(*outcome_, "");
  for (const std::filesystem::path& source : sources) {
    errands_.files.run(
        [this, source]() -> FileWorker::Sequel {
          if (is_live_source(source)) return [this, source] { add_source(source, false); };
          const std::filesystem::path file = source.has_filename() ? source : source.parent_path();
          if (std::error_code missing; file.extension() != ".yaml" && file.extension() != ".yml") {
            return [this, whole = std::filesystem::absolute(file), folder = is_directory(file, missing)] {
              add_source(whole, folder);
            };
          }
          return [this, site = open_site(file)] {
            if (draft_.count() == 0) return draft_.begin_with(site);
            tell(*outcome_, "A site file must come first: remove the other sources, and add them after it.",
                 true);
          };
        },
        [this](const std::string& reason) { tell(*outcome_, QString::fromStdString(reason), true); });
  }
}

void SourcesPage::add_source(const std::string& source, bool folder) {
  constexpr double kImagesFps = 30;
  if (std::ranges::count(draft_.site().cameras, source, &SiteCamera::source) > 0)
    return tell(*outcome_, QString::fromStdString(shown_source(source)) + " has been added already.");
  if (draft_.count() == kMaxCameras)
    return tell(*outcome_, QString("A site holds %1 cameras at most.").arg(kMaxCameras), true);
  draft_.add_source(source, folder ? std::optional(kImagesFps) : std::nullopt);
}

void SourcesPage::follow_draft() {
  std::erase_if(cards_, [this](const auto& entry) {
    if (draft_.index_of(entry.first) >= 0) return false;
    entry.second->stop();
    entry.second->hide();
    entry.second->deleteLater();  // its own button may have asked
    return true;
  });
  const int columns = std::max(1, width() / (SourceCard::kWidthPx + kGapPx));
  while (grid_->count() > 0) delete grid_->takeAt(0);
  for (int i = 0; i < draft_.count(); ++i) {
    SourceCard*& card = cards_[draft_.facts(i).id];
    if (card == nullptr) card = new SourceCard(draft_, errands_, draft_.facts(i).id);
    grid_->addWidget(card, i / columns, i % columns);
  }
  empty_->setHidden(!cards_.empty());
  scroll_->setHidden(cards_.empty());
}

void SourcesPage::showEvent(QShowEvent*) {
  timer_.start();
}

void SourcesPage::hideEvent(QHideEvent*) {
  timer_.stop();
  for (const auto& [id, card] : cards_) card->stop();
}

void SourcesPage::resizeEvent(QResizeEvent*) {
  follow_draft();
}

void SourcesPage::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  if (urls.isEmpty() || !std::ranges::all_of(urls, &QUrl::isLocalFile)) return;
  event->setDropAction(Qt::CopyAction);  // after a move, their source would delete the files
  event->accept();
}

void SourcesPage::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  Files files;
  for (const QUrl& url : event->mimeData()->urls()) files.push_back(to_path(url.toLocalFile()));
  add(files);
}

}  // namespace voxwatch::ui
