// How the engine stands with other machines: each node with its link, the consoles, and the messages that
// were refused. A figure that is not known says so. GUI thread.
#pragma once

#include <QWidget>

#include "core/engine/network_status.h"
#include "core/site/site.h"

class QLabel;
class QTreeWidget;

namespace voxwatch::ui {

class NodesPage : public QWidget {
 public:
  NodesPage();

  void show_status(const NetworkStatus& status, const Site& site);
  // In place of all figures.
  void show_reason(const QString& reason);

 private:
  void list_nodes(std::size_t count);

  QLabel* summary_;
  QLabel* refused_;
  QTreeWidget* nodes_;
};

}  // namespace voxwatch::ui
