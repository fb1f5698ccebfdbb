// The present tracks as a table, by id. Rows come and go one by one, so that a view keeps its place. GUI
// thread.
#pragma once

#include <QAbstractTableModel>
#include <array>
#include <optional>
#include <vector>

#include "ui/tracks/track_history.h"

namespace voxwatch::ui {

class TrackTable : public QAbstractTableModel {
 public:
  enum Column { kId, kHeight, kSpeed, kClimb, kCameras, kAge, kColumns };
  static constexpr int kFigureRole = Qt::UserRole;  // the number behind a cell's text

  struct Row {
    std::uint32_t id = 0;
    bool measured = false;
    std::array<double, kColumns> figures{};
  };

  // The history must hold this step.
  void show(const FusionResult& step, const TrackHistory& history);
  bool has_the_tracks_of(const FusionResult& step) const;

  const Row& row(int number) const { return rows_[number]; }
  std::optional<int> row_of(std::uint32_t id) const;
  // What a filter calls it.
  static QString key_of(int column);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& cell, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  void remove_ended(const FusionResult& step);

  std::vector<Row> rows_;
};

}  // namespace voxwatch::ui
