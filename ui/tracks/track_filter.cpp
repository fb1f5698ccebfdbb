#include "ui/tracks/track_filter.h"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>

namespace voxwatch::ui {
namespace {

bool holds(double figure, const QString& relation, double bound) {
  if (relation == "=") return std::abs(figure - bound) < 0.5;  // a measured figure is never just that
  if (figure == bound) return relation.endsWith('=');
  return relation.startsWith(figure < bound ? '<' : '>');
}

}  // namespace

TrackFilter::TrackFilter(TrackTable& table) : table_(table) {
  setSourceModel(&table);
  setSortRole(TrackTable::kFigureRole);
}

QStringList TrackFilter::set_terms(QString line) {
  static const QRegularExpression spaced_relation(R"(\s*([<>]=?|=)\s*)");
  static const QRegularExpression gap(R"([\s,]+)");
  ids_.clear();
  conditions_.clear();
  QStringList unknown;
  for (const QString& term : line.replace(spaced_relation, "\\1").split(gap, Qt::SkipEmptyParts)) {
    if (!add_term(term.toLower())) unknown.push_back(term);
  }
  invalidate();
  return unknown;
}

QVariant TrackFilter::headerData(int section, Qt::Orientation orientation, int role) const {
  QVariant heading = table_.headerData(section, orientation, role);
  if (role != Qt::DisplayRole || !heading.isValid() || section != sortColumn()) return heading;
  return heading.toString().replace('\n', sortOrder() == Qt::AscendingOrder ? "\n↑ " : "\n↓ ");
}

bool TrackFilter::filterAcceptsRow(int source_row, const QModelIndex&) const {
  const TrackTable::Row& row = table_.row(source_row);
  return (ids_.empty() || std::ranges::count(ids_, row.id) > 0) &&
         std::ranges::all_of(conditions_, [&](const auto& condition) { return condition(row); });
}

// A word may be cut short.
bool TrackFilter::add_term(const QString& term) {
  static const QRegularExpression comparison(R"(^([a-z]+)([<>]=?|=)(-?\d*\.?\d+)$)");
  bool is_id = false;
  if (const std::uint32_t id = term.toUInt(&is_id); is_id) {
    ids_.push_back(id);
    return true;
  }
  if (const bool measured = QString("measured").startsWith(term);
      measured || QString("coasting").startsWith(term)) {
    conditions_.emplace_back([measured](const TrackTable::Row& row) { return row.measured == measured; });
    return true;
  }
  const QRegularExpressionMatch match = comparison.match(term);
  for (int column = 0; match.hasMatch() && column < TrackTable::kColumns; ++column) {
    if (!TrackTable::key_of(column).startsWith(match.captured(1))) continue;
    conditions_.emplace_back([column, relation = match.captured(2),
                              bound = match.captured(3).toDouble()](const TrackTable::Row& row) {
      return holds(row.figures[column], relation, bound);
    });
    return true;
  }
  return false;
}

}  // namespace voxwatch::ui
