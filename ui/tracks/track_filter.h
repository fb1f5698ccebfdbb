// Sorts the table of tracks, and keeps those that a line such as "height > 40 speed < 12 measured" asks for.
// Every term must hold; bare numbers are ids, of which any will do. GUI thread.
#pragma once

#include <QSortFilterProxyModel>
#include <functional>
#include <vector>

#include "ui/tracks/track_table.h"

namespace voxwatch::ui {

class TrackFilter : public QSortFilterProxyModel {
 public:
  explicit TrackFilter(TrackTable& table);

  // Gives the terms that it did not understand. They hide nothing.
  QStringList set_terms(QString line);

  // With an arrow where it is sorted.
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  bool filterAcceptsRow(int source_row, const QModelIndex& parent) const override;

 private:
  bool add_term(const QString& term);

  const TrackTable& table_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::function<bool(const TrackTable::Row&)>> conditions_;
};

}  // namespace voxwatch::ui
