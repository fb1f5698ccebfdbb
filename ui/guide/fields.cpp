#include "ui/guide/fields.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QStyle>
#include <QTableWidget>
#include <algorithm>
#include <cmath>

#include "core/files/scalars.h"
#include "core/site/site.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {

QPushButton* make_push_button(const char* name, const QString& text, const std::function<void()>& pressed) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  QObject::connect(button, &QPushButton::clicked, button, pressed);
  return button;
}

QComboBox* make_choice(const char* name, const QStringList& items) {
  auto* choice = new QComboBox;
  choice->setObjectName(name);
  choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  choice->addItems(items);
  return choice;
}

QLineEdit* make_field(const char* name, const QString& text, const QString& example) {
  auto* field = new QLineEdit(text);
  field->setObjectName(name);
  field->setPlaceholderText(example);
  field->setFixedWidth(92);
  return field;
}

QFormLayout* make_form() {
  auto* form = new QFormLayout;
  form->setFieldGrowthPolicy(QFormLayout::ExpandingFieldsGrow);
  form->setHorizontalSpacing(14);
  form->setVerticalSpacing(8);
  return form;
}

QLayout* make_row(std::initializer_list<QWidget*> widgets) {
  auto* row = new QHBoxLayout;
  row->setSpacing(6);  // a form would give it none
  for (QWidget* widget : widgets) row->addWidget(widget);
  row->addStretch();
  return row;
}

QLabel* make_outcome(const char* name) {
  QLabel* outcome = make_paragraph("");
  outcome->setObjectName(name);
  outcome->setTextInteractionFlags(Qt::TextSelectableByMouse);
  outcome->hide();
  return outcome;
}

void tell(QLabel& outcome, const QString& text, bool failed) {
  constexpr qsizetype kMostLines = 8;  // or a large rig's would push the window off the screen
  const QStringList lines = text.split('\n');
  const bool cut = lines.size() > kMostLines;
  outcome.setText(cut ? lines.first(kMostLines - 1).join('\n') + "\n… point here for the rest" : text);
  outcome.setToolTip(cut ? "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>" : "");
  outcome.setProperty("tone", failed ? "fault" : "");
  outcome.style()->unpolish(&outcome);
  outcome.style()->polish(&outcome);
  outcome.setHidden(text.isEmpty());
}

QTableWidget* make_table(const char* name, const QStringList& headings) {
  auto* table = new QTableWidget(0, static_cast<int>(headings.size()));
  table->setObjectName(name);
  table->setHorizontalHeaderLabels(headings);
  table->setSelectionMode(QAbstractItemView::SingleSelection);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(24);
  table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  table->horizontalHeader()->setHighlightSections(false);
  return table;
}

QTableWidgetItem* put_cell(QTableWidget& table, int row, int column, const QString& text, bool editable) {
  if (table.item(row, column) == nullptr) table.setItem(row, column, new QTableWidgetItem);
  QTableWidgetItem* cell = table.item(row, column);
  cell->setText(text);
  cell->setFlags(cell->flags().setFlag(Qt::ItemIsEditable, editable));
  return cell;
}

QComboBox* make_axes_choice(const char* name) {
  return make_choice(name, {"x, y and z in metres, with z up", "Latitude, longitude and altitude"});
}

QStringList axis_headings(bool geographic) {
  return geographic ? QStringList{"latitude", "longitude", "altitude"} : QStringList{"x", "y", "z"};
}

std::optional<double> number_in(const QString& text) {
  return parse_real(text.trimmed().replace(',', '.').toStdString());
}

std::optional<PictureSize> size_in(const QString& text) {
  static const QRegularExpression kSize(R"(^\s*(\d{1,5})\s*[xX×*, ]\s*(\d{1,5})\s*$)");
  const QRegularExpressionMatch match = kSize.match(text);
  const PictureSize size{match.captured(1).toInt(), match.captured(2).toInt()};
  const bool sound =
      std::min(size.width, size.height) > 0 && std::max(size.width, size.height) <= kMaxPictureSide;
  return sound ? std::optional(size) : std::nullopt;
}

QString size_words(PictureSize size) {
  return QString("%1 × %2").arg(size.width).arg(size.height);
}

QString rounded(double value, int digits) {
  if (value == 0) return "0";
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  return QString::number(value, 'f', std::clamp(decimals, 0, 6));
}

QString length_words(double metres) {
  if (metres < 0.01) return rounded(1000 * metres, 2) + "\u00a0mm";
  return metres < 1 ? rounded(100 * metres, 2) + "\u00a0cm" : rounded(metres, 2) + "\u00a0m";
}

QString csv_cell(QString text) {
  return '"' + text.replace('"', "\"\"") + '"';
}

void choose_files(QWidget* parent, const QString& title, const QString& kind,
                  const std::filesystem::path& folder, const std::function<void(const Files&)>& chosen) {
  auto* dialog = new QFileDialog(parent->window(), title, to_text(folder), kind + ";;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, [chosen](const QStringList& names) {
    Files files;
    for (const QString& name : names) files.push_back(to_path(name));
    chosen(files);
  });
  dialog->open();
}

}  // namespace voxwatch::ui
