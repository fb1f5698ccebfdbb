#include "ui/timeline/banner.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <utility>

#include "ui/models/moment.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/theme.h"
#include "ui/timeline/time_words.h"

namespace voxwatch::ui {
namespace {

constexpr int kHeightPx = 30;
constexpr int kBadgePx = 104;

QString stored_words(const Replay& replay) {
  QString name = to_text(replay.folder().filename());
  switch (replay.outline().ending) {
    case Ending::kGrowing:
      return name + (replay.outline().span ? " is still being recorded" : "");
    case Ending::kStopped:
      return name;
    case Ending::kReserve:
      return name + " ended when its disk was full";
    case Ending::kFailed:
      return name + " ended when a write failed";
    case Ending::kCutOff:
      break;
  }
  return name + " was cut off";
}

std::pair<QString, QColor> recording_words(const Replay& replay,
                                           const std::optional<RecorderStatus>& status) {
  constexpr double kSoonS = 600;
  if (!status && replay.beside_live())
    return {"Not recording. Recorded: " + stored_words(replay), theme().muted};
  if (!status) return {stored_words(replay), theme().muted};
  if (!status->cause.empty()) return {QString::fromStdString(status->cause), theme().fault};
  QString words = "● Recording, " + rough_size(static_cast<double>(status->bytes));
  if (status->time_left_s) words += ", " + rough_duration(*status->time_left_s) + " left on the disk";
  if (status->losing_steps) return {words + ". The disk is too slow: steps are lost", theme().fault};
  if (status->shedding_pictures)
    return {words + ". The disk is slow: pictures are left out", theme().warning};
  return {words, status->time_left_s.value_or(kSoonS) < kSoonS ? theme().warning : theme().text};
}

// Empty where the cursor is on no damage.
QString damage_words(const Replay& replay) {
  constexpr double kSameTimeS = 1e-4;
  const std::shared_ptr<const Moment>& moment = replay.moment();
  if (!moment) return {};
  if (moment->lost_tracks && moment->lost_motion) return "Damaged here: the tracks and the motion are lost.";
  if (moment->lost_tracks) return "Damaged here: the tracks are lost.";
  const double now_s = replay.cursor_s();
  const Gap* gap = replay.outline().gap_at(now_s);
  if (moment->lost_next_steps && now_s > moment->step.time_s + kSameTimeS &&
      (gap == nullptr || gap->kind != GapKind::kSteps))
    return "Damaged here: this is the last step before those that are lost.";
  return moment->lost_motion ? "Damaged here: the cameras' motion and states are lost." : "";
}

QString replay_detail(const Session& session, const Replay& replay) {
  const Outline& outline = replay.outline();
  const double now_s = replay.cursor_s();
  QStringList parts;
  const auto newest = session.newest();
  if (newest && session.phase() == Phase::kRunning)
    parts.append(rough_duration(newest->fusion.time_s - now_s) + " ago. Live tracking and alerts go on.");
  if (const Gap* gap = outline.gap_at(now_s)) {
    parts.append(gap->kind == GapKind::kSteps
                     ? "Nothing was recorded here: this is the last step before the gap."
                     : "Pictures were left out here.");
  }
  if (const Bookmark* mark = outline.bookmark_at(now_s))
    parts.append("Bookmark: " + QString::fromStdString(mark->text));
  return parts.join("   ");
}

}  // namespace

BannerWords banner_words(const Session& session, const Replay& replay, const RecordSwitch& recorder,
                         bool view_paused) {
  const auto [recording, colour] = recording_words(replay, recorder.status());
  BannerWords words{.recording = recording, .state_colour = theme().muted, .recording_colour = colour};
  if (replay.active()) {
    words.state = "REPLAY";
    words.detail = replay_detail(session, replay);
    words.state_colour = theme().accent;
    if (const QString damage = damage_words(replay); !damage.isEmpty()) {
      words.detail = (damage + "   " + words.detail).trimmed();
      words.state_colour = theme().warning;
    }
    words.loud = true;
  } else if (view_paused || session.phase() == Phase::kPaused) {
    words.state = "PAUSED";
  } else if (session.phase() != Phase::kRunning) {
    words.state = "ENDED";
    words.detail = "Click the timeline to replay.";
  } else {
    words.state = "LIVE";
    words.detail = "Click the timeline to rewind.";
    words.state_colour = theme().healthy;
  }
  return words;
}

Banner::Banner(QAction& go_live) : go_live_(new QPushButton("Back to live")) {
  setObjectName("banner");
  setFixedHeight(kHeightPx);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  go_live_->setObjectName("back_to_live");
  go_live_->setToolTip(go_live.toolTip());
  go_live_->setFocusPolicy(Qt::NoFocus);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 2, 6, 2);
  row->addStretch();
  row->addWidget(go_live_);
  go_live_->hide();
  connect(go_live_, &QPushButton::clicked, &go_live, &QAction::trigger);
  connect(&go_live, &QAction::enabledChanged, go_live_, &QWidget::setVisible);
}

void Banner::set_words(const BannerWords& words) {
  if (std::exchange(words_, words) == words) return;
  setToolTip(plain_tooltip((words.detail + '\n' + words.recording).trimmed()));
  update();
}

void Banner::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), mixed(theme().window, words_.state_colour, words_.loud ? 0.3 : 0.08));
  QRect room(kBadgePx + 12, 0, (go_live_->isHidden() ? width() : go_live_->x()) - kBadgePx - 24, height());
  const auto put = [&](const QString& text, const QColor& colour, Qt::Alignment side, Qt::TextElideMode cut) {
    const QString fitting = fontMetrics().elidedText(text.simplified(), cut, room.width());
    painter.setPen(colour);
    painter.drawText(room, side | Qt::AlignVCenter, fitting);
    room.adjust(0, 0, -fontMetrics().horizontalAdvance(fitting) - 24, 0);
  };
  put(words_.recording, words_.recording_colour, Qt::AlignRight, Qt::ElideMiddle);
  put(words_.detail, words_.loud ? theme().text : theme().muted, Qt::AlignLeft, Qt::ElideRight);

  const QRect badge(0, 0, kBadgePx, height());
  QFont bold = font();
  bold.setWeight(QFont::Bold);
  bold.setPixelSize(16);
  bold.setLetterSpacing(QFont::AbsoluteSpacing, 1.5);
  painter.fillRect(badge, words_.state_colour);
  painter.setFont(bold);
  painter.setPen(theme().well);
  painter.drawText(badge, Qt::AlignCenter, words_.state);
}

}  // namespace voxwatch::ui
