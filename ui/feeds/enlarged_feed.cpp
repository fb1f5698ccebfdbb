#include "ui/feeds/enlarged_feed.h"

#include <QAction>
#include <QKeyEvent>
#include <algorithm>
#include <utility>

#include "ui/feeds/wall_layout.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {
namespace {

constexpr int kMarginPx = 8;
constexpr int kFooterPx = 32;
constexpr double kKeyPanPx = 60;

// At the right end of the line.
void paint_legend(QPainter& painter, const QRect& line, const Shading& shading) {
  constexpr int kBarPx = 56;
  const QString high = QString("%1 counts").arg(shading.high);
  const int bar_left = line.right() - painter.fontMetrics().horizontalAdvance(high) - 4 - kBarPx;
  const QImage ramp(reinterpret_cast<const uchar*>(colours_of(shading.colours).data()), 256, 1,
                    QImage::Format_RGB32);
  painter.drawImage(QRect(bar_left, line.center().y() - 3, kBarPx, 8), ramp);
  painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, high);
  painter.drawText(QRect(line.topLeft(), QPoint(bar_left - 5, line.bottom())),
                   Qt::AlignVCenter | Qt::AlignRight, QString::number(shading.low));
}

}  // namespace

EnlargedFeed::EnlargedFeed(Workspace& workspace, const FeedLook& look, const FeedCommands& commands,
                           QWidget* parent)
    : QWidget(parent), workspace_(&workspace), look_(look), commands_(commands) {
  setObjectName("enlarged_feed");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  on(commands.fit, [this] { open_->zoom.fit(); });
  on(commands.actual_size, [this] { show_actual_size(); });
  on(commands.remove_mask, [this] { open_->masks.remove_chosen(); });
  on(commands.undo_mask, [this] { open_->masks.undo(); });
  on(commands.edit_masks, [this] {
    open_->masks.cancel();
    if (editing()) commands_.show_masks->setChecked(true);
  });
  shut();
}

void EnlargedFeed::open(std::shared_ptr<const LiveRun> run, int camera) {
  const PictureSize picture = run->cameras()[camera].size();
  FeedTile tile(*run, *workspace_, look_, camera);
  open_ = OpenCamera{std::move(run), camera, std::move(tile), PictureZoom(picture),
                     MaskEditor(*workspace_, camera, picture)};
  panning_from_.reset();
  show();
  refresh();
}

void EnlargedFeed::shut() {
  open_.reset();
  hide();
  commands_.edit_masks->setChecked(false);
  refresh();
}

void EnlargedFeed::refresh() {
  if (!workspace_) return;
  enable_commands();
  std::optional<CropRequest> crop;
  if (open_) {
    PictureZoom& part = open_->zoom;
    part.set_view(view(), devicePixelRatio());
    open_->tile.show_part(part.place(), part.map());
    const auto& preview = open_->status().preview;
    if (preview && isVisible()) crop = part.crop_request(open_->index, preview->binning);
  }
  workspace_->request_crop(crop);
  update();
}

int EnlargedFeed::height_for(int width_px) const {
  const PictureSize picture = open_->run->cameras()[open_->index].size();
  return (width_px - 2 * kMarginPx) * picture.height / picture.width + kCaptionPx + kFooterPx;
}

QString EnlargedFeed::zoom_in_words() const {
  const double factor = zoom().factor();
  QString size = factor == 1 ? "1:1" : QString("%1%").arg(qRound(factor * 100));
  const CameraStatus& status = open_->status();
  if (!status.preview) return size;
  const auto& crop = status.close_ups.region;
  // A crop comes with the next frame, so a paused view may have none, or one of another part.
  const bool cropped = crop && zoom()
                                   .map()
                                   .area_of(crop->left, crop->top, crop->size.width * crop->binning,
                                            crop->size.height * crop->binning)
                                   .contains(zoom().place().adjusted(2, 2, -2, -2));
  const int binning = cropped ? crop->binning : status.preview->binning;
  return size +
         (binning == 1 ? " · the camera's own pixels" : QString(" · means of %1 × %1 pixels").arg(binning));
}

bool EnlargedFeed::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::ShortcutOverride:
      // While it has the keyboard, its keys win over the window's.
      if (!answer_to(*static_cast<QKeyEvent*>(event))) break;
      event->accept();
      return true;
    case QEvent::Show:
    case QEvent::Hide:
    case QEvent::Resize:
    case QEvent::DevicePixelRatioChange:
      refresh();
      break;
    default:
      break;
  }
  return QWidget::event(event);
}

void EnlargedFeed::paintEvent(QPaintEvent*) {
  if (!open_) return;
  QPainter painter(this);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  QFont small = font();
  small.setPixelSize(12);
  painter.setFont(small);
  const bool crowded = open_->run->snapshot().fusion.tracks.size() > 50;
  const double fitting_px = crowded && zoom().factor() < 1 ? 5 : 8;
  TrackRings rings(painter, std::clamp(5 * zoom().map().scale.x, fitting_px, 40.0));
  open_->tile.paint(painter, rings);
  paint_footer(painter);
  if (!editing()) return;
  painter.setClipRect(zoom().place().adjusted(-4, -4, 4, 4));
  open_->masks.paint(painter, zoom().map());
}

void EnlargedFeed::keyPressEvent(QKeyEvent* event) {
  const auto act = answer_to(*event);
  if (!act) return QWidget::keyPressEvent(event);
  act();
  refresh();
}

void EnlargedFeed::mousePressEvent(QMouseEvent* event) {
  if (!open_) return;
  const bool left = event->button() == Qt::LeftButton;
  if (left && editing()) {
    open_->masks.press(event->position(), zoom().map());
  } else {
    panning_from_ = event->position();
    const auto track = left ? open_->tile.track_at(event->position()) : std::nullopt;
    if (track) workspace_->choose_track(track);
  }
  refresh();
}

void EnlargedFeed::mouseMoveEvent(QMouseEvent* event) {
  if (!open_) return;
  if (panning_from_) {
    open_->zoom.pan(event->position() - *std::exchange(panning_from_, event->position()));
  } else if (editing()) {
    open_->masks.move(event->position(), zoom().map());
  } else {
    return;
  }
  refresh();
}

void EnlargedFeed::mouseReleaseEvent(QMouseEvent* event) {
  panning_from_.reset();
  if (open_ && event->button() == Qt::LeftButton) open_->masks.release();
  refresh();
}

void EnlargedFeed::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!open_ || event->button() != Qt::LeftButton) return;
  if (editing()) {
    open_->masks.close_outline();
  } else {
    workspace_->choose_camera(std::nullopt);
  }
  refresh();
}

void EnlargedFeed::wheelEvent(QWheelEvent* event) {
  if (!open_) return;
  open_->zoom.zoom_by(event->angleDelta().y() / 120.0, event->position());
  refresh();
}

bool EnlargedFeed::editing() const {
  return open_ && commands_.edit_masks->isChecked();
}

QRect EnlargedFeed::view() const {
  return rect().adjusted(kMarginPx, kCaptionPx, -kMarginPx, -kFooterPx);
}

void EnlargedFeed::on(QAction* command, std::function<void()> act) {
  connect(command, &QAction::triggered, this, [this, act = std::move(act)] {
    if (!open_) return;
    act();
    setFocus();
    refresh();
  });
}

std::function<void()> EnlargedFeed::answer_to(const QKeyEvent& key) {
  const auto trigger = [](QAction* command) { return [command] { command->trigger(); }; };
  const auto pan = [this](double x, double y) {
    return [this, x, y] { open_->zoom.pan(QPointF(x, y) * kKeyPanPx); };
  };
  const auto zoom_by = [this](int notches) {
    return [this, notches] { open_->zoom.zoom_by(notches, QRectF(view()).center()); };
  };
  if (!open_) return {};
  if (editing() && key.matches(QKeySequence::Undo)) return trigger(commands_.undo_mask);
  if (key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) return {};
  switch (key.key()) {
    case Qt::Key_Escape:
      return [this] { step_back(); };
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return [this] { open_->masks.close_outline(); };
    case Qt::Key_Delete:
    case Qt::Key_Backspace:
      return trigger(commands_.remove_mask);
    case Qt::Key_M:
      return trigger(commands_.edit_masks);
    case Qt::Key_PageDown:
      return trigger(commands_.next_camera);
    case Qt::Key_0:
      return trigger(commands_.fit);
    case Qt::Key_1:
      return trigger(commands_.actual_size);
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoom_by(1);
    case Qt::Key_Minus:
      return zoom_by(-1);
    case Qt::Key_Left:
      return pan(1, 0);
    case Qt::Key_Right:
      return pan(-1, 0);
    case Qt::Key_Up:
      return pan(0, 1);
    case Qt::Key_Down:
      return pan(0, -1);
    default:
      return {};
  }
}

void EnlargedFeed::step_back() {
  if (!editing()) {
    workspace_->choose_camera(std::nullopt);
  } else if (!open_->masks.cancel()) {
    commands_.edit_masks->setChecked(false);
  }
}

// At 1:1 a view holds a few hundredths of an 8K frame, so it goes to the chosen track.
void EnlargedFeed::show_actual_size() {
  open_->zoom.zoom_to(1, QRectF(view()).center());
  const auto& tracks = open_->run->snapshot().fusion.tracks;
  const auto chosen = std::ranges::find(tracks, workspace_->chosen_track().value_or(0), &TrackPoint::id);
  if (chosen == tracks.end()) return;
  if (const auto pixel = open_->tile.pixel_of(*chosen)) open_->zoom.centre_on(*pixel);
}

void EnlargedFeed::enable_commands() {
  for (QAction* command : {commands_.all_cameras, commands_.fit, commands_.actual_size})
    command->setEnabled(open_.has_value());
  commands_.remove_mask->setEnabled(editing() && open_->masks.has_chosen());
  commands_.undo_mask->setEnabled(editing() && open_->masks.can_undo());
  const Qt::CursorShape shape = editing() ? Qt::CrossCursor : Qt::ArrowCursor;
  if (cursor().shape() != shape) setCursor(shape);
}

void EnlargedFeed::paint_footer(QPainter& painter) const {
  const int line_px = kFooterPx / 2 - 1;
  const QRect first(view().left(), zoom().place().bottom() + 3, view().width(), line_px);
  painter.setPen(editing() ? theme().text : theme().muted);
  if (editing()) {
    painter.drawText(first.adjusted(0, 0, 0, line_px), Qt::TextWordWrap, open_->masks.hint());
    return;
  }
  painter.drawText(first, Qt::AlignVCenter, zoom_in_words());
  const auto& preview = open_->status().preview;
  if (preview && preview->bits > 8)
    paint_legend(painter, first.translated(0, line_px), open_->tile.shading());
}

}  // namespace voxwatch::ui
