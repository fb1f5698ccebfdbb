#include "ui/messages/message_list.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextDocument>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

QColor colour_of(EventKind kind) {
  return kind == EventKind::kNotice ? theme().text : theme().fault;
}

// Qt's own wraps only between words, and would cut a long path short.
class WrappingDelegate : public QStyledItemDelegate {
 public:
  explicit WrappingDelegate(QListView* list) : QStyledItemDelegate(list), list_(list) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, theme().raised);
    painter->setPen(colour_of(static_cast<EventKind>(index.data(MessageLog::kKindRole).toInt())));
    painter->drawText(option.rect.marginsRemoved(kPadding), index.data().toString(), wrapping());
  }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const int width = list_->viewport()->rect().marginsRemoved(kPadding).width();
    QTextDocument text(index.data().toString());
    text.setDefaultFont(option.font);
    text.setDefaultTextOption(wrapping());
    text.setDocumentMargin(0);
    text.setTextWidth(width);
    return QSize(width, qRound(text.size().height())).grownBy(kPadding);
  }

 private:
  static constexpr QMargins kPadding{4, 2, 4, 3};

  static QTextOption wrapping() {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    return option;
  }

  QListView* list_;
};

}  // namespace

MessageList::MessageList(MessageLog& log, QWidget* parent) : QListView(parent) {
  setObjectName("messages");
  setMinimumWidth(220);
  setModel(&log);
  setItemDelegate(new WrappingDelegate(this));
  setWordWrap(true);  // so that a new width asks for the heights again
  setResizeMode(Adjust);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
}

}  // namespace voxwatch::ui
