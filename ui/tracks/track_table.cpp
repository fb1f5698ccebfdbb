#include "ui/tracks/track_table.h"

#include <QFont>
#include <algorithm>
#include <cmath>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

struct Heading {
  const char* name;
  const char* unit;
  int decimals;
  const char* tip;
};

constexpr std::array<Heading, TrackTable::kColumns> kHeadings{{
    {"Id", "", 0, "A track in italics is coasting on prediction"},
    {"Height", "m", 1, "The site's z"},
    {"Speed", "m/s", 1, "Along its path"},
    {"Climb", "m/s", 1, "Negative where it descends"},
    {"Cameras", "", 0, "How many saw it in this step"},
    {"Age", "s", 0, "Since the console first showed it"},
}};

TrackTable::Row row_for(const TrackPoint& track, double age_s) {
  return {track.id,
          track.measured,
          {static_cast<double>(track.id), track.position.z, norm(track.velocity), track.velocity.z,
           static_cast<double>(track.cameras), age_s}};
}

QString in_figures(double value, int decimals) {
  const bool rounds_to_zero = std::abs(value) < 0.5 * std::pow(0.1, decimals);  // never "-0.0"
  return QString::number(rounds_to_zero ? 0.0 : value, 'f', decimals);
}

}  // namespace

void TrackTable::show(const FusionResult& step, const TrackHistory& history) {
  const auto row_now = [&](const TrackPoint& track) {
    return row_for(track, step.time_s - history.of(track.id).first_seen_s);
  };
  remove_ended(step);
  for (int i = 0; i < std::ssize(step.tracks); ++i) {
    const TrackPoint& track = step.tracks[i];
    if (i < rowCount() && rows_[i].id == track.id) continue;
    beginInsertRows({}, i, i);
    rows_.insert(rows_.begin() + i, row_now(track));
    endInsertRows();
  }
  if (rows_.empty()) return;
  // Only now, as a sorting proxy places each new row among the figures that it was last told of.
  std::ranges::transform(step.tracks, rows_.begin(), row_now);
  Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, kColumns - 1));
}

bool TrackTable::has_the_tracks_of(const FusionResult& step) const {
  return std::ranges::equal(rows_, step.tracks, {}, &Row::id, &TrackPoint::id);
}

std::optional<int> TrackTable::row_of(std::uint32_t id) const {
  const auto found = std::ranges::find(rows_, id, &Row::id);
  return found == rows_.end() ? std::nullopt : std::optional<int>(found - rows_.begin());
}

QString TrackTable::key_of(int column) {
  return QString(kHeadings[column].name).toLower();
}

int TrackTable::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int TrackTable::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : kColumns;
}

QVariant TrackTable::data(const QModelIndex& cell, int role) const {
  if (!cell.isValid()) return {};
  const Row& track = rows_[cell.row()];
  switch (role) {
    case Qt::DisplayRole:
      return in_figures(track.figures[cell.column()], kHeadings[cell.column()].decimals);
    case kFigureRole:
      return track.figures[cell.column()];
    case Qt::TextAlignmentRole:
      return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    case Qt::DecorationRole:
      return cell.column() == kId ? QVariant(track_colour(track.id)) : QVariant();
    case Qt::ForegroundRole:
      return track.measured ? QVariant() : QVariant(theme().muted);
    case Qt::FontRole: {
      if (track.measured) return {};
      QFont italic;
      italic.setItalic(true);
      return italic;
    }
    default:
      return {};
  }
}

QVariant TrackTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= kColumns) return {};
  const Heading& heading = kHeadings[section];
  if (role == Qt::DisplayRole) return QString("%1\n%2").arg(heading.name, heading.unit);
  if (role == Qt::ToolTipRole) return QString(heading.tip);
  return {};
}

void TrackTable::remove_ended(const FusionResult& step) {
  for (int i = rowCount() - 1; i >= 0; --i) {
    if (std::ranges::binary_search(step.tracks, rows_[i].id, {}, &TrackPoint::id)) continue;
    beginRemoveRows({}, i, i);
    rows_.erase(rows_.begin() + i);
    endRemoveRows();
  }
}

}  // namespace voxwatch::ui
