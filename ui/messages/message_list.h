// The panel of messages: wrapped, never cut short, and coloured where they tell of a fault. GUI thread.
#pragma once

#include <QListView>

#include "ui/models/message_log.h"

namespace voxwatch::ui {

class MessageList : public QListView {
 public:
  explicit MessageList(MessageLog& log, QWidget* parent = nullptr);
};

}  // namespace voxwatch::ui
