#include "ui/shell/link_strip.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>

#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

struct Words {
  QString state, detail;
};

Words words_of(const Session& session) {
  const QString awaited = QString::fromStdString(session.awaited());
  if (!session.is_attached() && awaited.isEmpty()) return {};
  if (!awaited.isEmpty()) return {"WAITING", "Waiting for " + awaited + "."};
  const QString engine = "engine at " + QString::fromStdString(session.description()->address);
  if (session.phase() == Phase::kCutOff) {
    return {"NO LINK",
            "The " + engine + " does not answer. What is shown is out of date. It is being sought."};
  }
  if (session.phase() == Phase::kFinished || session.phase() == Phase::kFailed) {
    return {"NOT TRACKING", "The " + engine +
                                (session.phase() == Phase::kFailed ? " has failed" : " has ended") +
                                ". The console attaches again when it is back."};
  }
  if (session.description()->may_change)
    return {"ATTACHED", "To the " + engine + ". Your changes act there at once, for every console."};
  return {"READ-ONLY", "Attached to the " + engine + ". " + session.why_read_only()};
}

}  // namespace

LinkStrip::LinkStrip(Session& session)
    : session_(session), state_(make_label("", "strong")), detail_(make_label("")), leave_(new QPushButton) {
  setObjectName("link_strip");
  setMovable(false);
  setStyleSheet("#link_strip { border: none; padding: 0; }");
  state_->setObjectName("link_state");
  detail_->setObjectName("link_detail");
  detail_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  leave_->setObjectName("link_button");
  leave_->setFocusPolicy(Qt::NoFocus);
  auto* content = new QWidget;
  auto* line = new QHBoxLayout(content);
  line->setContentsMargins(14, 2, 6, 2);
  line->setSpacing(14);
  line->addWidget(state_);
  line->addWidget(detail_, 1);
  line->addWidget(leave_);
  addWidget(content);

  connect(leave_, &QPushButton::clicked, this,
          [this] { session_.awaited().empty() ? session_.close() : session_.cancel_opening(); });
  connect(&session, &Session::phase_changed, this, &LinkStrip::follow_session);
  connect(&session, &Session::awaited_changed, this, &LinkStrip::follow_session);
  connect(&session, &Session::opened, this, &LinkStrip::follow_session);
  follow_session();
}

void LinkStrip::follow_session() {
  const Words words = words_of(session_);
  state_->setText(words.state);
  detail_->setText(words.detail);
  setToolTip(plain_tooltip(words.detail));
  leave_->setText(session_.awaited().empty() ? "Detach" : "Cancel");
  setHidden(words.state.isEmpty());
  update();
}

void LinkStrip::paintEvent(QPaintEvent* /*event*/) {
  const Phase phase = session_.phase();
  const bool blind = session_.is_attached() && phase != Phase::kRunning && phase != Phase::kPaused;
  const QColor colour = blind ? theme().fault : theme().accent;
  QPainter painter(this);
  painter.fillRect(rect(), mixed(theme().window, colour, blind ? 0.4 : 0.12));
  painter.fillRect(0, 0, 5, height(), colour);
}

}  // namespace voxwatch::ui
