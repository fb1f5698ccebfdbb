#include "ui/shell/no_tracks_note.h"

#include <QBoxLayout>
#include <QEvent>
#include <algorithm>
#include <utility>

#include "core/coverage/track_absence.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

constexpr double kPatienceS = 3, kIntervalS = 2;

}  // namespace

NoTracksNote::NoTracksNote(QWidget& view)
    : QFrame(&view), finding_(make_paragraph("", "strong")), advice_(make_paragraph("", "muted")) {
  setObjectName("no_tracks");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  finding_->setObjectName("no_tracks_finding");
  advice_->setObjectName("no_tracks_advice");
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(12, 8, 12, 8);
  lines->setSpacing(2);
  lines->addWidget(finding_);
  lines->addWidget(advice_);
  view.installEventFilter(this);
  hide();
}

void NoTracksNote::forget() {
  motion_ = {};
  due_s_.reset();
  step_ = -1;
  ++spell_;
  had_tracks_ = asked_ = false;
  finding_->clear();
  hide();
}

void NoTracksNote::observe(const LiveRun& run, const std::shared_ptr<const Site>& site, bool ended) {
  if (!run.has_stepped()) return;
  const Snapshot& snapshot = run.snapshot();
  if (!snapshot.fusion.tracks.empty()) {
    if (due_s_) forget();
    had_tracks_ = true;
    return;
  }
  // Files that run out one by one are no reason; what was found while they played is.
  const bool running_out =
      std::ranges::count(snapshot.cameras, CameraState::kEnded, &CameraStatus::state) + 2 >
      std::ssize(snapshot.cameras);
  if (std::exchange(step_, snapshot.step) != snapshot.step && !running_out) motion_.add(snapshot);
  if (motion_.cameras().empty()) return;
  if (!due_s_) due_s_ = snapshot.fusion.time_s + kPatienceS;
  const bool due = ended || running_out ? !asked_ && !had_tracks_ : snapshot.fusion.time_s >= *due_s_;
  if (due && !asking_) explain(run, site);
}

void NoTracksNote::set_held_back(bool held_back) {
  held_back_ = held_back;
  setHidden(held_back || finding_->text().isEmpty());
}

bool NoTracksNote::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void NoTracksNote::explain(const LiveRun& run, const std::shared_ptr<const Site>& site) {
  asked_ = asking_ = true;
  due_s_ = run.snapshot().fusion.time_s + kIntervalS;
  worker_.run(
      [this, site, spell = spell_, motion = motion_, engine = run.description()] {
        return [this, spell, absence = explain_absence(*site, engine.volume, engine.settings, motion)] {
          asking_ = false;
          if (spell != spell_) return;
          finding_->setText("No tracks: " + QString::fromStdString(absence.finding));
          advice_->setText(QString::fromStdString(absence.advice));
          place();
          set_held_back(held_back_);
        };
      },
      [this](const std::string&) { asking_ = false; });
}

// Under the view's own buttons.
void NoTracksNote::place() {
  constexpr int kMarginPx = 10, kTopPx = 46, kWidestPx = 460;
  const int width = std::min(kWidestPx, parentWidget()->width() - 2 * kMarginPx);
  ensurePolished();
  setGeometry(kMarginPx, kTopPx, width, heightForWidth(width));
}

}  // namespace voxwatch::ui
