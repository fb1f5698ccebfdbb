#include "ui/system/nodes_page.h"

#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>
#include <array>
#include <cmath>
#include <utility>

#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr std::array kFigures{"Cameras", "Transport", "Load", "Link delay", "Loss", "Data", "Clock offset"};
constexpr std::size_t kMostUnfolded = 4;

std::pair<QString, QColor> state_of(const NodeStatus& node) {
  if (node.state == NodeState::kAwaited) return {"Not heard yet", theme().warning};
  if (node.state == NodeState::kLost) return {"Lost", theme().fault};
  const QString work = node.backend.empty() ? "raw frames" : QString::fromStdString(node.backend).toUpper();
  return {"Connected, " + work, theme().healthy};
}

QString cameras_of(const NodeStatus& node, const Site& site) {
  QStringList names;
  for (const int camera : node.cameras) {
    if (camera < std::ssize(site.cameras)) names << QString::fromStdString(site.cameras[camera].name);
  }
  return names.isEmpty() ? "none" : names.join(", ");
}

QString offset_in_words(double offset_s, bool ptp) {
  const QString size = std::abs(offset_s) < 1 ? QString::asprintf("%+.2f ms", 1000 * offset_s)
                                              : QString::asprintf("%+.3f s", offset_s);
  return ptp ? size + ", not used (PTP)" : size;
}

// In the order of kFigures.
QStringList figures_of(const NodeStatus& node, const Site& site, bool ptp) {
  const QString unknown = "unknown";
  const auto while_heard = [&](bool known, const QString& text) {
    return node.state == NodeState::kConnected && known ? text : unknown;
  };
  const double bytes = node.bytes_per_s;
  return {
      cameras_of(node, site),
      while_heard(!node.transport.empty(), QString::fromStdString(node.transport)),
      while_heard(node.load.has_value(), QString::asprintf("%.0f%%", 100 * node.load.value_or(0))),
      while_heard(node.delay_ms.has_value(), QString::asprintf("%.2f ms", node.delay_ms.value_or(0))),
      while_heard(true, QString::asprintf("%.1f%%", 100 * node.loss)),
      while_heard(true, bytes < 1e6 ? QString::asprintf("%.1f kB/s", bytes / 1e3)
                                    : QString::asprintf("%.1f MB/s", bytes / 1e6)),
      while_heard(node.clock_offset_s.has_value(), offset_in_words(node.clock_offset_s.value_or(0), ptp))};
}

QString summary_of(const NetworkStatus& status) {
  QString summary = "The engine listens at " + QString::fromStdString(status.endpoint) +
                    (status.secured ? ", with certificates. " : ", with no certificates. ") +
                    QString(status.consoles == 1 ? "%1 console is attached." : "%1 consoles are attached.")
                        .arg(status.consoles);
  if (status.nodes.empty()) return summary + " No camera names a node.";
  return status.ptp ? summary + " The clocks are left to PTP." : summary;
}

void put(QTreeWidgetItem& item, int column, const QString& text, const QColor& colour) {
  if (item.text(column) != text) item.setToolTip(column, plain_tooltip(text));
  item.setText(column, text);
  item.setForeground(column, colour);
}

}  // namespace

NodesPage::NodesPage()
    : summary_(make_paragraph("")), refused_(make_paragraph("", "muted")), nodes_(new QTreeWidget) {
  summary_->setObjectName("network_summary");
  refused_->setObjectName("refused_messages");
  refused_->setToolTip("Messages that were malformed, too large or of an unknown version, and were dropped");
  nodes_->setObjectName("nodes");
  nodes_->setAccessibleName("Nodes");
  nodes_->setColumnCount(2);
  nodes_->setHeaderHidden(true);
  nodes_->setIndentation(12);
  nodes_->setColumnWidth(0, fontMetrics().horizontalAdvance(kFigures.back()) + 40);
  nodes_->setFrameShape(QFrame::NoFrame);
  nodes_->setSelectionMode(QAbstractItemView::NoSelection);
  nodes_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  nodes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(10, 6, 10, 4);
  rows->addWidget(summary_);
  rows->addWidget(refused_);
  rows->addWidget(nodes_, 1);
}

void NodesPage::show_status(const NetworkStatus& status, const Site& site) {
  summary_->setText(summary_of(status));
  refused_->setText(QString("Refused messages: %1").arg(status.refused));
  list_nodes(status.nodes.size());
  for (int i = 0; i < std::ssize(status.nodes); ++i) {
    const NodeStatus& node = status.nodes[i];
    QTreeWidgetItem& item = *nodes_->topLevelItem(i);
    const auto [state, colour] = state_of(node);
    put(item, 0, QString::fromStdString(node.name), theme().text);
    put(item, 1, state, colour);
    const QStringList figures = figures_of(node, site, status.ptp);
    for (int row = 0; row < std::ssize(kFigures); ++row) {
      put(*item.child(row), 0, kFigures[row], theme().muted);
      put(*item.child(row), 1, figures[row], theme().text);
    }
  }
}

void NodesPage::show_reason(const QString& reason) {
  summary_->setText(reason);
  refused_->clear();
  list_nodes(0);
}

void NodesPage::list_nodes(std::size_t count) {
  if (std::cmp_equal(nodes_->topLevelItemCount(), count)) return;
  nodes_->clear();
  QFont bold = font();
  bold.setWeight(QFont::Bold);
  for (std::size_t i = 0; i < count; ++i) {
    auto* item = new QTreeWidgetItem(nodes_);
    item->setFont(0, bold);
    for (std::size_t row = 0; row < kFigures.size(); ++row) item->addChild(new QTreeWidgetItem);
    item->setExpanded(count <= kMostUnfolded);
  }
}

}  // namespace voxwatch::ui
