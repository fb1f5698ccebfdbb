#include "core/calibration/pieces.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace voxwatch::calibration {
namespace {

// Lengths are in spreads.
constexpr double kStride = 0.07;
constexpr double kArcMiss = 0.01;
constexpr double kArcNews = 3;
constexpr double kLeastNews = 8;  // of a piece
constexpr double kMostNews = 40;
constexpr std::size_t kMostSamples = 14;
constexpr std::size_t kLongestArc = 60;

// Whether the parabola in time through its ends and its middle follows it.
bool is_one_arc(std::span<const CurvePoint> points, double tolerance) {
  const CurvePoint &a = points.front(), &b = points[points.size() / 2], &c = points.back();
  const Vec3 early = (b.at - a.at) * (1 / (b.time_s - a.time_s));
  const Vec3 bend = ((c.at - b.at) * (1 / (c.time_s - b.time_s)) - early) * (1 / (c.time_s - a.time_s));
  return std::ranges::all_of(points, [&](const CurvePoint& point) {
    const Vec3 expected = a.at + (early + bend * (point.time_s - b.time_s)) * (point.time_s - a.time_s);
    return norm(point.at - expected) < tolerance;
  });
}

// Each arc is worth the same, which its points share.
std::vector<double> news_of(std::span<const CurvePoint> strides, double tolerance) {
  std::vector<double> news;
  while (!strides.empty()) {
    std::size_t length = std::min<std::size_t>(3, strides.size());
    while (length < std::min(strides.size(), kLongestArc) && is_one_arc(strides.first(length + 1), tolerance))
      ++length;
    news.insert(news.end(), length, std::min(1.0, kArcNews / static_cast<double>(length)));
    strides = strides.subspan(length);
  }
  return news;
}

Piece piece_of(int curve, std::span<const CurvePoint> strides, double news) {
  const std::size_t count = std::min(strides.size(), kMostSamples);
  Piece piece{curve, {}, news / static_cast<double>(count)};
  for (std::size_t i = 0; i < count; ++i)
    piece.samples.push_back(strides[i * (strides.size() - 1) / (count - 1)]);
  return piece;
}

}  // namespace

std::vector<Piece> cut_into_pieces(std::span<const Curve> curves, const Range& range) {
  std::vector<Curve> strides;
  std::vector<std::vector<double>> news;
  double total = 0;
  for (const Curve& curve : curves) {
    news.push_back(
        news_of(strides.emplace_back(strides_of(curve, kStride * range.spread)), kArcMiss * range.spread));
    total += std::reduce(news.back().begin(), news.back().end());
  }
  const double most = std::clamp(total / 8, kLeastNews, kMostNews);
  std::vector<Piece> pieces;
  for (int curve = 0; curve < std::ssize(strides); ++curve) {
    const std::span<const CurvePoint> all = strides[curve];
    const double whole = std::reduce(news[curve].begin(), news[curve].end());
    const double each = whole / std::ceil(whole / most);
    double gathered = 0;
    for (std::size_t first = 0, end = 1; end <= all.size(); ++end) {
      gathered += news[curve][end - 1];
      const bool full = gathered >= each && end + kLeastSamples <= all.size();
      if ((!full && end < all.size()) || end - first < kLeastSamples) continue;
      pieces.push_back(piece_of(curve, all.subspan(first, end - first), gathered));
      first = end;
      gathered = 0;
    }
  }
  return pieces;
}

std::vector<Piece> choose_pieces(std::vector<Piece> pieces, int round) {
  std::mt19937 random(round + 1);
  if (round > 0 && pieces.size() > kMostPieces) {
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.samples.front().time_s; });
    const double place = std::fmod(0.62 * (round - 1) + 0.25, 1.0);
    pieces.erase(pieces.begin(), pieces.begin() + std::lround(place * (pieces.size() - kMostPieces)));
    pieces.resize(std::min(pieces.size(), 2 * kMostPieces));
  }
  std::vector<std::pair<double, std::size_t>> ranks;
  ranks.reserve(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    ranks.emplace_back(-pieces[i].weight * pieces[i].samples.size() * (50 + random() % 50), i);
  }
  std::ranges::sort(ranks);
  std::vector<Piece> chosen;
  for (std::size_t i = 0; i < std::min(kMostPieces, ranks.size()); ++i)
    chosen.push_back(pieces[ranks[i].second]);
  return chosen;
}

}  // namespace voxwatch::calibration
