#include "ui/feeds/mask_editor.h"

#include <QLineF>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/feeds/feed_overlays.h"
#include "ui/models/workspace.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr double kGripPx = 7;
constexpr double kLeastDragPx = 4;

bool is_near(QPointF a, QPointF b, double reach_px) {
  return QLineF(a, b).length() <= reach_px;
}

// Corners in one line would make a mask that nobody could see or click.
bool encloses_something(const Polygon& polygon) {
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i - 1] - polygon[0];
    const Vec2 b = polygon[i] - polygon[0];
    if (a.x * b.y != a.y * b.x) return true;
  }
  return false;
}

void paint_outline(QPainter& painter, const QPolygonF& outline) {
  painter.setPen(QPen(theme().accent, 1.5));
  painter.setBrush(with_alpha(theme().accent, 50));
  painter.drawPolygon(outline);
  painter.setPen(QPen(theme().well, 1));
  painter.setBrush(theme().accent);
  for (const QPointF corner : outline) painter.drawRect(QRectF(corner - QPointF(3.5, 3.5), QSizeF(7, 7)));
}

}  // namespace

void MaskEditor::press(QPointF point, const PictureMap& map) {
  pointer_px_ = snapped(point, map);
  if (outline_.empty()) {
    drag_ = Drag{.from = point, .from_px = pointer_px_, .corner = grab(point, map)};
  } else if (is_near(point, map.point_of(outline_.front()), kGripPx)) {
    close_outline();
  } else if (pointer_px_ != outline_.back()) {
    outline_.push_back(pointer_px_);
  }
}

void MaskEditor::move(QPointF point, const PictureMap& map) {
  pointer_px_ = snapped(point, map);
  if (!drag_ || (drag_->draft.empty() && is_near(point, drag_->from, kLeastDragPx))) return;
  drag_->draft = dragged_to(pointer_px_);
}

void MaskEditor::release() {
  std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (!drag) return;
  if (!drag->draft.empty()) {
    store(std::move(drag->draft));
  } else if (!has_chosen()) {
    outline_ = {drag->from_px};
  }
}

void MaskEditor::close_outline() {
  if (outline_.size() >= 3) store(std::exchange(outline_, {}));
}

bool MaskEditor::cancel() {
  if (!drag_ && outline_.empty()) return std::exchange(chosen_, std::nullopt).has_value();
  drag_.reset();
  outline_.clear();
  return true;
}

void MaskEditor::remove_chosen() {
  if (!has_chosen()) return;
  std::vector<Polygon> edited = masks();
  edited.erase(edited.begin() + static_cast<std::ptrdiff_t>(*chosen_));
  chosen_.reset();
  drag_.reset();
  workspace_->set_masks(camera_, std::move(edited));
}

bool MaskEditor::can_undo() const {
  return workspace_->can_undo();
}

void MaskEditor::undo() {
  chosen_.reset();
  drag_.reset();
  workspace_->undo();
}

QString MaskEditor::hint() const {
  if (!outline_.empty()) return "Click each corner. Double-click or Enter closes the outline; Esc drops it.";
  if (has_chosen()) return "Drag the mask or one of its corners. Delete removes it.";
  return "Motion in a mask is ignored. Drag a box, or click out an outline.";
}

void MaskEditor::paint(QPainter& painter, const PictureMap& map) const {
  painter.save();
  if (drag_ && !drag_->draft.empty()) {
    paint_outline(painter, map.outline_of(drag_->draft));
  } else if (!outline_.empty()) {
    paint_outline(painter, map.outline_of(outline_) << map.point_of(pointer_px_));
  } else if (has_chosen()) {
    paint_outline(painter, map.outline_of(masks()[*chosen_]));
  }
  painter.restore();
}

const std::vector<Polygon>& MaskEditor::masks() const {
  return workspace_->site()->cameras[camera_].masks;
}

// Corners lie between pixels, so that no pixel is half masked.
Vec2 MaskEditor::snapped(QPointF point, const PictureMap& map) const {
  const Vec2 pixel = map.pixel_at(point);
  const auto edge = [](double place, int side) {
    return std::clamp<double>(std::round(place + 0.5), 0, side) - 0.5;
  };
  return {edge(pixel.x, picture_.width), edge(pixel.y, picture_.height)};
}

// Chooses the mask at the point, and gives the corner there. The chosen mask's corners come first, and then
// the masks from the newest.
std::optional<std::size_t> MaskEditor::grab(QPointF point, const PictureMap& map) {
  if (has_chosen()) {
    const Polygon& mask = masks()[*chosen_];
    const auto corner =
        std::ranges::find_if(mask, [&](Vec2 pixel) { return is_near(point, map.point_of(pixel), kGripPx); });
    if (corner != mask.end()) return corner - mask.begin();
  }
  chosen_.reset();
  for (std::size_t i = 0; i < masks().size(); ++i) {
    if (contains(masks()[i], map.pixel_at(point))) chosen_ = i;
  }
  return std::nullopt;
}

Polygon MaskEditor::dragged_to(Vec2 pixel) const {
  const Vec2 from = drag_->from_px;
  if (!has_chosen()) return {from, {pixel.x, from.y}, pixel, {from.x, pixel.y}};
  Polygon mask = masks()[*chosen_];
  if (drag_->corner) {
    mask.at(*drag_->corner) = pixel;
  } else {
    for (Vec2& corner : mask) corner = corner + (pixel - from);
  }
  return mask;
}

// In place of the chosen mask, or as a new one.
void MaskEditor::store(Polygon mask) {
  if (!encloses_something(mask)) return;
  std::vector<Polygon> edited = masks();
  if (!has_chosen()) {
    chosen_ = edited.size();
    edited.emplace_back();
  }
  edited[*chosen_] = std::move(mask);
  workspace_->set_masks(camera_, std::move(edited));
}

}  // namespace voxwatch::ui
