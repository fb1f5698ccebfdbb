#include "ui/shell/status_strip.h"

#include <QPainter>
#include <algorithm>
#include <utility>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

std::pair<QString, QColor> state_of(Phase phase) {
  switch (phase) {
    case Phase::kEmpty:
      return {"No site", theme().muted};
    case Phase::kOpening:
      return {"Opening", theme().accent};
    case Phase::kRunning:
      return {"Running", theme().healthy};
    case Phase::kPaused:
      return {"Held", theme().accent};
    case Phase::kFinished:
      return {"Finished", theme().muted};
    case Phase::kCutOff:
      return {"No link", theme().fault};
    case Phase::kFailed:
      break;
  }
  return {"Failed", theme().fault};
}

QString time_of(const LiveRun& run) {
  const EngineDescription& description = run.description();
  const double zero_s = run.moment() ? 0 : description.first_time_s;  // a timeline tells site time
  QString played = QString("%1 s").arg(run.snapshot().fusion.time_s - zero_s, 0, 'f', 1);
  if (!description.last_time_s) return played;
  return QString("%1 of %2 s")
      .arg(played)
      .arg(std::max(*description.last_time_s, run.snapshot().fusion.time_s) - zero_s, 0, 'f', 1);
}

}  // namespace

Status status_of(const Session& session, const LiveRun* run, bool view_paused) {
  const auto [state, colour] = state_of(session.phase());
  Status status{.state = "● " + state, .state_colour = colour};
  if (run == nullptr || !session.request()) return status;
  const EngineDescription& description = run->description();
  const std::size_t tracks = run->snapshot().fusion.tracks.size();
  status.site = QString::fromStdString(site_name(session.request()->site));
  status.tracks = QString(tracks == 1 ? "%1 track" : "%1 tracks").arg(tracks);
  if (session.is_attached()) {
    status.site = QString::fromStdString(description.site->file.string() + " at " + description.address);
    if (session.phase() == Phase::kCutOff || !run->has_stepped()) status.tracks = "Tracks unknown";
  }
  status.time = time_of(*run);
  if (session.shows_recording()) status.state = "● Stored";
  if (view_paused) status.view = "View paused";
  status.backend = QString::fromStdString(description.backend).toUpper();
  status.detail =
      QString::fromStdString(session.request()->site.string() + "\n" + description.backend_detail);
  return status;
}

StatusStrip::StatusStrip(QWidget* parent) : QWidget(parent) {
  setObjectName("status");
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void StatusStrip::set_status(const Status& status) {
  if (status == status_) return;
  if (status.detail != status_.detail) setToolTip(plain_tooltip(status.detail));
  status_ = status;
  update();
}

void StatusStrip::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  QRect room = rect().adjusted(4, 0, -8, 0);
  const auto put_at_right = [&](const QString& text, const QColor& colour, const char* widest) {
    painter.setPen(colour);
    painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, text);
    const QFontMetrics metrics = painter.fontMetrics();
    room.adjust(0, 0, -std::max(metrics.horizontalAdvance(text), metrics.horizontalAdvance(widest)) - 22, 0);
  };
  put_at_right(status_.backend, theme().muted, "");
  put_at_right(status_.state, status_.state_colour, "● Finished");
  put_at_right(status_.time, theme().muted, "00.0 s of 00.0 s");
  put_at_right(status_.tracks, theme().text, "000 tracks");
  if (!status_.view.isEmpty()) put_at_right(status_.view, theme().accent, "");

  QFont bold = font();
  bold.setWeight(QFont::Bold);
  painter.setFont(bold);
  painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(status_.site, Qt::ElideMiddle, room.width()));
}

}  // namespace voxwatch::ui
