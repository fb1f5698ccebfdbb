#include "ui/models/message_log.h"

namespace voxwatch::ui {

void MessageLog::add(const Event& event, QTime time) {
  if (rowCount() == kCapacity) {
    beginRemoveRows({}, kCapacity - 1, kCapacity - 1);
    messages_.pop_back();
    endRemoveRows();
  }
  beginInsertRows({}, 0, 0);
  messages_.push_front({event.kind, time.toString("HH:mm:ss  ") + QString::fromStdString(event.text)});
  endInsertRows();
}

int MessageLog::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(messages_.size());
}

QVariant MessageLog::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Message& message = messages_[index.row()];
  if (role == Qt::DisplayRole) return message.line;
  if (role == kKindRole) return static_cast<int>(message.kind);
  return {};
}

}  // namespace voxwatch::ui
