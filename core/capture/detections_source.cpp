#include "core/capture/detections_source.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "core/files/table_reader.h"
#include "core/files/words.h"
#include "core/site/scaled_camera.h"
#include "core/site/site.h"

namespace voxwatch {
namespace {

constexpr std::size_t kMostPointsAtOnce = 100'000;

struct Detection {
  double time_s = 0;
  double y = 0;
  double x = 0;

  friend auto operator<=>(const Detection&, const Detection&) = default;
};

double read_time(TableReader& table, std::size_t column) {
  const double time_s = table.real(column);
  if (std::abs(time_s) <= kMaxTimeS) return time_s;
  table.fail(column, in_quotes(table.text(column)) + " is too large for a time in seconds");
}

// A point well outside the picture means that the table was made from pictures of another size.
double read_coordinate(TableReader& table, std::size_t column, int side_px, std::optional<PictureSize> size) {
  constexpr double kMarginShare = 0.1;
  const double value = table.real(column);
  if (value >= -kMarginShare * side_px && value <= (1 + kMarginShare) * side_px) return value;
  table.fail(column, std::format("{} lies far outside {}", in_quotes(table.text(column)),
                                 size ? std::format("the camera's size of {} x {}", size->width, size->height)
                                      : "any picture"));
}

// The size of the pictures in which the points were found, where the table tells it.
class StatedSize {
 public:
  StatedSize(TableReader& table, std::optional<PictureSize> calibrated)
      : table_(table),
        calibrated_(calibrated),
        width_(table.find_column("picture_width")),
        height_(table.find_column("picture_height")) {
    // One without the other is a slip, which would misplace every point.
    if (width_) height_ = table.column("picture_height");
    if (height_) width_ = table.column("picture_width");
  }

  // Else the camera's.
  std::optional<PictureSize> of_row() {
    if (!width_ || !height_ || (table_.is_blank(*width_) && table_.is_blank(*height_))) return calibrated_;
    const PictureSize size{side(*width_), side(*height_)};
    if (!calibrated_ || size == *calibrated_) return size;
    if (!is_scaled_copy(size, *calibrated_)) {
      table_.fail(
          *width_,
          std::format("the points are in pictures of {} x {}, which is not the shape of the "
                      "camera's size, [{}, {}]; give the size and lens of those pictures as they are stored",
                      size.width, size.height, calibrated_->width, calibrated_->height));
    }
    scaled_from_ = size;
    return size;
  }

  std::optional<PictureSize> scaled_from() const { return scaled_from_; }

 private:
  int side(std::size_t column) {
    return static_cast<int>(std::lround(table_.real(column, 1, kMaxPictureSide)));
  }

  TableReader& table_;
  std::optional<PictureSize> calibrated_, scaled_from_;
  std::optional<std::size_t> width_, height_;
};

struct Detections {
  std::vector<Detection> rows;  // in the pixels of the camera's size
  std::optional<PictureSize> scaled_from;
};

Detections read_detections(const std::filesystem::path& file, std::optional<PictureSize> size) {
  HeaderRules rules{.in_pixels = true};
  for (const char* side : {"width", "height"}) {
    for (const char* joint : {"", "-", "."})
      rules.other_names.emplace_back(std::format("picture{}{}", joint, side),
                                     std::format("picture_{}", side));
  }
  TableReader table(file, {"time", "x", "y"}, rules);
  const std::size_t time = table.column("time");
  const std::size_t x = table.column("x");
  const std::size_t y = table.column("y");
  StatedSize stated(table, size);
  std::vector<Detection> rows;
  while (table.next_row()) {
    if (table.is_blank(x) && table.is_blank(y)) continue;  // how many trackers write "not seen"
    const double time_s = read_time(table, time);
    const std::optional<PictureSize> own = stated.of_row();
    const PictureSize sides = own.value_or(PictureSize{kMaxPictureSide, kMaxPictureSide});
    const Vec2 found{read_coordinate(table, x, sides.width, own),
                     read_coordinate(table, y, sides.height, own)};
    const Vec2 point = scaled_pixel(found, sides, size.value_or(sides));
    rows.push_back({.time_s = time_s, .y = point.y, .x = point.x});
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  for (std::size_t i = kMostPointsAtOnce; i < rows.size(); ++i) {
    if (rows[i].time_s != rows[i - kMostPointsAtOnce].time_s) continue;
    throw InputError({file},
                     std::format("more than {} points have the time {}", kMostPointsAtOnce, rows[i].time_s));
  }
  return {std::move(rows), stated.scaled_from()};
}

// Missing rows lengthen some gaps, so a short one is typical. Averaging those like it undoes rounded times.
double estimated_fps(const std::vector<Detection>& rows) {
  std::vector<double> gaps_s;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].time_s > rows[i - 1].time_s) gaps_s.push_back(rows[i].time_s - rows[i - 1].time_s);
  }
  if (gaps_s.empty()) return 0;
  const auto quartile = gaps_s.begin() + std::ssize(gaps_s) / 4;
  std::ranges::nth_element(gaps_s, quartile);
  std::erase_if(gaps_s,
                [typical_s = *quartile](double gap_s) { return std::abs(gap_s / typical_s - 1) > 0.45; });
  const double fps = static_cast<double>(gaps_s.size()) / std::accumulate(gaps_s.begin(), gaps_s.end(), 0.0);
  return std::isfinite(fps) ? fps : 0;
}

bool seem_normalised(std::span<const Detection> rows) {
  constexpr std::size_t kTelling = 20;
  return rows.size() >= kTelling && std::ranges::all_of(rows, [](const Detection& row) {
           return std::abs(row.x) <= 1 && std::abs(row.y) <= 1;
         });
}

class DetectionsSource : public FrameSource {
 public:
  explicit DetectionsSource(std::vector<Detection> rows)
      : rows_(std::move(rows)), info_{.kind = SourceKind::kDetections, .fps = estimated_fps(rows_)} {
    if (rows_.empty()) return;
    info_.first_time_s = rows_.front().time_s;
    info_.last_time_s = rows_.back().time_s;
  }

  const SourceInfo& info() const override { return info_; }
  using FrameSource::notice;

  std::optional<Frame> next(PicturePool* /*pool*/) override {
    if (next_row_ == rows_.size() || interrupted()) return std::nullopt;
    Frame frame{rows_[next_row_].time_s};
    for (; next_row_ < rows_.size() && rows_[next_row_].time_s == frame.source_time_s; ++next_row_) {
      frame.points.push_back({rows_[next_row_].x, rows_[next_row_].y});
    }
    return frame;
  }

 private:
  std::vector<Detection> rows_;
  SourceInfo info_;
  std::size_t next_row_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> open_detections(const std::filesystem::path& file,
                                             std::optional<PictureSize> size) {
  Detections table = read_detections(file, size);
  const bool normalised = seem_normalised(table.rows);
  auto source = std::make_unique<DetectionsSource>(std::move(table.rows));
  if (normalised)
    source->notice(file.string() +
                   ": no x or y is above 1; they are read as pixels, not as shares of the picture");
  if (table.scaled_from && size) source->notice(scaled_copy_notice(file, *table.scaled_from, *size));
  return source;
}

}  // namespace voxwatch
