// The controls of which the guide's pages are made, and the reading of what is typed in them. GUI thread.
#pragma once

#include <QStringList>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/common/picture_view.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLayout;
class QLineEdit;
class QPushButton;
class QTableWidget;
class QTableWidgetItem;
class QWidget;

namespace voxwatch::ui {

QPushButton* make_push_button(const char* name, const QString& text, const std::function<void()>& pressed);
QComboBox* make_choice(const char* name, const QStringList& items);
QLineEdit* make_field(const char* name, const QString& text, const QString& example = "");
QFormLayout* make_form();
// Side by side, at the left.
QLayout* make_row(std::initializer_list<QWidget*> widgets);

// A paragraph for what came of an action. It is hidden while it is empty.
QLabel* make_outcome(const char* name);
void tell(QLabel& outcome, const QString& text, bool failed = false);

QTableWidget* make_table(const char* name, const QStringList& headings);
QTableWidgetItem* put_cell(QTableWidget& table, int row, int column, const QString& text,
                           bool editable = false);
// Of a point's three columns.
QComboBox* make_axes_choice(const char* name);
QStringList axis_headings(bool geographic);

// With a decimal point or comma.
std::optional<double> number_in(const QString& text);
// As in 1920x1080.
std::optional<PictureSize> size_in(const QString& text);
QString size_words(PictureSize size);
// To about so many digits, and never with an exponent.
QString rounded(double value, int digits = 3);
// In millimetres, centimetres or metres.
QString length_words(double metres);
QString csv_cell(QString text);

using Files = std::vector<std::filesystem::path>;
void choose_files(QWidget* parent, const QString& title, const QString& kind,
                  const std::filesystem::path& folder, const std::function<void(const Files&)>& chosen);

}  // namespace voxwatch::ui
