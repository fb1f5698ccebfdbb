// What the engine and the console have had to say, newest first, each with its local time. GUI thread.
#pragma once

#include <QAbstractListModel>
#include <QTime>
#include <deque>

#include "core/engine/engine.h"

namespace voxwatch::ui {

class MessageLog : public QAbstractListModel {
 public:
  static constexpr int kCapacity = 200;
  static constexpr int kKindRole = Qt::UserRole;  // the EventKind, as an int

  // The oldest message makes room.
  void add(const Event& event, QTime time);

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 private:
  struct Message {
    EventKind kind;
    QString line;
  };

  std::deque<Message> messages_;
};

}  // namespace voxwatch::ui
