#include "ui/guide/guide_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QTabWidget>
#include <algorithm>

#include "ui/guide/board_form.h"
#include "ui/guide/check_page.h"
#include "ui/guide/coverage_page.h"
#include "ui/guide/fields.h"
#include "ui/guide/import_form.h"
#include "ui/guide/landmark_form.h"
#include "ui/guide/motion_form.h"
#include "ui/guide/sources_page.h"
#include "ui/models/saving.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> kStepWords{{
    {"Sources",
     "Add two cameras or more that watch the same space and stand still. They need not start together."},
    {"Calibrate",
     "Each camera needs a lens and a pose. Motion finds both, and starts from whatever the other ways have "
     "given."},
    {"Check", "The cameras should stand as you set them down, with residuals of about a pixel or less."},
    {"Coverage", "How well would your object be seen, and where? Nothing is taken to stand in the way."},
}};

}  // namespace

GuideWindow::GuideWindow(QWidget& console, const std::string& backend, Saved saved)
    : QWidget(&console, Qt::Window),
      saved_(std::move(saved)),
      job_(errands_, backend),
      pages_(new QStackedWidget),
      title_(make_label("", "step")),
      lead_(make_paragraph("", "muted")),
      status_(make_paragraph("", "muted")),
      progress_(new QProgressBar),
      cancel_(make_push_button("cancel_calibration", "Cancel", [this] { job_.cancel(); })),
      back_(make_push_button("guide_back", "Back", [this] { go_to(pages_->currentIndex() - 1); })),
      next_(make_push_button("guide_next", "", [this] { go_to(pages_->currentIndex() + 1); })) {
  setObjectName("guide");
  setWindowTitle("New site – Voxwatch");
  pages_->addWidget(new SourcesPage(draft_, errands_));
  pages_->addWidget(make_calibrate_page());
  pages_->addWidget(new CheckPage(draft_));
  pages_->addWidget(new CoveragePage(draft_));

  auto* lines = new QVBoxLayout;
  lines->setContentsMargins(20, 14, 20, 12);
  lines->setSpacing(2);
  lines->addWidget(title_);
  lines->addWidget(lead_);
  lines->addSpacing(10);
  lines->addWidget(pages_, 1);
  lines->addSpacing(12);
  lines->addLayout(make_footer());
  auto* halves = new QHBoxLayout(this);
  halves->setContentsMargins({});
  halves->setSpacing(0);
  halves->addWidget(make_step_list());
  halves->addLayout(lines, 1);
  resize(QSize(1140, 700).boundedTo(screen()->availableSize()));

  for (const auto signal : {&SiteDraft::changed, &SiteDraft::surveyed})
    connect(&draft_, signal, this, &GuideWindow::update_controls);
  connect(&job_, &CalibrateJob::running_changed, this, &GuideWindow::update_controls);
  connect(&job_, &CalibrateJob::progressed, this, [this](int percent, const QString& stage) {
    progress_->setValue(percent);
    status_->setText(stage);
  });
  update_controls();
}

// Qt would destroy the pages after the draft and the threads to which they refer.
GuideWindow::~GuideWindow() {
  hide();
  draft_.disconnect();
  delete pages_;
}

QWidget* GuideWindow::make_calibrate_page() {
  const auto check = [this] { go_to(kCheck); };
  auto* ways = new QTabWidget;
  ways->setObjectName("ways");
  ways->addTab(new MotionForm(draft_, job_, check), "From motion");
  ways->addTab(new ImportForm(draft_, errands_, check), "Import");
  ways->addTab(new LandmarkForm(draft_, errands_, job_), "Landmarks");
  ways->addTab(new BoardForm(draft_, job_), "Lenses from a board");
  return ways;
}

QWidget* GuideWindow::make_step_list() {
  auto* list = new QFrame;
  list->setObjectName("guide_steps");
  list->setFixedWidth(150);
  auto* lines = new QVBoxLayout(list);
  lines->setContentsMargins(8, 14, 8, 8);
  lines->setSpacing(2);
  for (int step = 0; step < kSteps; ++step) {
    const char* name = kStepWords[step].first;
    steps_[step] =
        make_push_button(name, QString("%1   %2").arg(step + 1).arg(name), [this, step] { go_to(step); });
    steps_[step]->setCheckable(true);
    steps_[step]->setFocusPolicy(Qt::TabFocus);
    lines->addWidget(steps_[step]);
  }
  lines->addStretch();
  return list;
}

QLayout* GuideWindow::make_footer() {
  status_->setObjectName("guide_status");
  progress_->setObjectName("calibration_progress");
  progress_->setFixedWidth(240);
  auto* footer = new QHBoxLayout;
  footer->setSpacing(8);
  footer->addWidget(status_, 1);
  for (QWidget* control : std::initializer_list<QWidget*>{progress_, cancel_, back_, next_})
    footer->addWidget(control);
  return footer;
}

QString GuideWindow::obstacle_after(int step) const {
  const std::vector<SiteCamera>& cameras = draft_.site().cameras;
  if (cameras.size() < 2) return "A position in space takes two cameras or more.";
  for (int i = 0; i < draft_.count(); ++i) {
    if (!draft_.facts(i).readable) return draft_.names()[i] + " has given no picture yet.";
  }
  if (step == kSources) return "";
  if (std::ranges::count_if(cameras, [](const SiteCamera& one) { return one.missing_keys().empty(); }) < 2) {
    return QString("Lenses known: %2 of %1. Poses known: %3 of %1.")
        .arg(cameras.size())
        .arg(std::ranges::count_if(cameras, [](const SiteCamera& one) { return one.focal_px.has_value(); }))
        .arg(std::ranges::count_if(cameras, [](const SiteCamera& one) { return one.position.has_value(); }));
  }
  const bool apart = step == kCoverage && draft_.survey() && !draft_.survey()->volume;
  return apart ? "No two cameras see the same space. Calibrate again, or type a volume." : "";
}

void GuideWindow::go_to(int step) {
  // What has been typed counts, entered or not.
  if (QWidget* field = focusWidget()) field->clearFocus();
  const bool open = step == kSources || obstacle_after(step - 1).isEmpty();
  if (open && step < kSteps) pages_->setCurrentIndex(step);
  if (open && step == kSteps) {
    choose_file_to_save(this, "Save the site", "Sites", draft_.folder() / "site.yaml",
                        [this](const std::filesystem::path& file) { save(file); });
  }
  update_controls();
}

void GuideWindow::update_controls() {
  const int now = pages_->currentIndex();
  const bool busy = job_.running() || saving_;
  title_->setText(kStepWords[now].first);
  lead_->setText(kStepWords[now].second);
  for (int step = 0; step < kSteps; ++step) {
    steps_[step]->setChecked(step == now);
    steps_[step]->setEnabled(step == now ||
                             (!busy && (step == kSources || obstacle_after(step - 1).isEmpty())));
  }
  pages_->setEnabled(!busy);
  progress_->setVisible(job_.running());
  cancel_->setVisible(job_.running());
  back_->setEnabled(!busy && now > kSources);
  next_->setEnabled(!busy && obstacle_after(now).isEmpty());
  next_->setText(now == kCoverage ? "Save and open…" : "Next");
  if (!job_.running()) status_->setText(saving_ ? "Saving…" : obstacle_after(now));
}

void GuideWindow::save(const std::filesystem::path& file) {
  saving_ = true;
  update_controls();
  errands_.after_previews(
      [this, file, site = draft_.to_save()] {
        return [this, file, copy = save_site(site, file)] {
          may_close_ = true;
          close();
          saved_(file, copy);
        };
      },
      [this](const std::string& reason) {
        saving_ = false;
        update_controls();
        show_failure(this, "The site has not been saved.", reason);
      });
}

void GuideWindow::closeEvent(QCloseEvent* event) {
  if (may_close_ || draft_.count() == 0) {
    job_.cancel();
    hide();
    // A camera that does not answer may hold its preview for seconds, for which the console must not wait.
    errands_.after_previews([this] { return [this] { deleteLater(); }; }, [](const std::string&) {});
    return;
  }
  event->ignore();
  raise();
  QMessageBox* box =
      make_message_box(this, "Discard the new site?", "Its sources and calibration have not been saved.");
  box->setIcon(QMessageBox::Question);
  box->setStandardButtons(QMessageBox::Discard | QMessageBox::Cancel);
  box->setDefaultButton(QMessageBox::Cancel);
  connect(box, &QMessageBox::finished, this, [this](int answer) {
    may_close_ = answer == QMessageBox::Discard;
    if (may_close_) close();
  });
  box->open();
}

}  // namespace voxwatch::ui
