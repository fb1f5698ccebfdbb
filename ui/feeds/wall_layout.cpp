#include "ui/feeds/wall_layout.h"

#include <algorithm>
#include <numeric>

namespace voxwatch::ui {
namespace {

constexpr int kGapPx = 8;

using Row = std::span<const double>;

std::vector<Row> rows_of(std::span<const double> aspects, std::size_t columns) {
  std::vector<Row> rows;
  for (std::size_t first = 0; first < aspects.size(); first += columns) {
    rows.push_back(aspects.subspan(first, std::min(columns, aspects.size() - first)));
  }
  return rows;
}

double total(Row row) {
  return std::reduce(row.begin(), row.end());
}

double picture_height(const std::vector<Row>& rows, QSize wall) {
  double height = (wall.height() - kGapPx) / static_cast<double>(rows.size()) - kCaptionPx - kGapPx / 2.0;
  for (const Row row : rows)
    height = std::min(height, (wall.width() - kGapPx * (std::ssize(row) + 1)) / total(row));
  return height;
}

std::vector<Row> best_rows(std::span<const double> aspects, QSize wall) {
  std::vector<Row> best = rows_of(aspects, 1);
  for (std::size_t columns = 2; columns <= aspects.size(); ++columns) {
    std::vector<Row> rows = rows_of(aspects, columns);
    if (picture_height(rows, wall) > picture_height(best, wall)) best = std::move(rows);
  }
  return best;
}

}  // namespace

std::vector<QRect> arrange_wall(std::span<const double> aspects, QSize wall) {
  if (aspects.empty()) return {};
  const std::vector<Row> rows = best_rows(aspects, wall);
  const int height = std::max(1, static_cast<int>(picture_height(rows, wall)));
  double widest = 0;
  for (const Row row : rows) widest = std::max(widest, total(row) * height + kGapPx * (std::ssize(row) - 1));

  std::vector<QRect> places;
  int top = kCaptionPx;
  for (const Row row : rows) {
    int left = static_cast<int>((wall.width() - widest) / 2);
    for (const double aspect : row) {
      places.emplace_back(left, top, std::max(1, static_cast<int>(aspect * height)), height);
      left += places.back().width() + kGapPx;
    }
    top += height + kGapPx / 2 + kCaptionPx;
  }
  return places;
}

int best_wall_width(std::span<const double> aspects, QSize most) {
  int best_width = most.width();
  double best_merit = 0;
  if (aspects.empty()) return best_width;
  for (int width = most.width() / 2; width <= most.width(); ++width) {
    const QSize wall(width, most.height());
    const double height = picture_height(best_rows(aspects, wall), wall);
    const double filled = total(aspects) * height * height / (width * most.height());
    const double merit = height * filled * filled;
    if (merit > best_merit) {
      best_merit = merit;
      best_width = width;
    }
  }
  return best_width;
}

}  // namespace voxwatch::ui
