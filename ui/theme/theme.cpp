#include "ui/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QFont>
#include <QIcon>
#include <QPalette>
#include <QPointer>
#include <QWidget>
#include <algorithm>
#include <array>
#include <stdexcept>

namespace voxwatch::ui {
namespace {

ThemeName present_theme = ThemeName::kDark;

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.raised, colours.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, mixed(colours.window, colours.muted, 0.6));
  }
  palette.setColor(QPalette::Base, colours.well);
  palette.setColor(QPalette::AlternateBase, colours.window);
  palette.setColor(QPalette::ToolTipBase, colours.raised);
  palette.setColor(QPalette::Mid, colours.border);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Highlight, mixed(colours.window, colours.accent, 0.35));
  palette.setColor(QPalette::HighlightedText, colours.text);
  palette.setColor(QPalette::Accent, colours.accent);
  palette.setColor(QPalette::Link, colours.accent);
  palette.setColor(QPalette::BrightText, colours.fault);
  return palette;
}

QString style_sheet() {
  QFile file(":/theme/console.qss");
  if (!file.open(QFile::ReadOnly)) throw std::logic_error("the style sheet was not built in");
  return QString::fromUtf8(file.readAll());
}

}  // namespace

const Theme& theme() {
  static const Theme dark{.window = QColor(0x171b22),
                          .well = QColor(0x0d1016),
                          .raised = QColor(0x232934),
                          .border = QColor(0x2c3340),
                          .text = QColor(0xdde3ec),
                          .muted = QColor(0x8d99ab),
                          .accent = QColor(0x6cb6f0),
                          .healthy = QColor(0x4cc9a0),
                          .warning = QColor(0xffb224),
                          .fault = QColor(0xff6b66),
                          .grid = QColor(0x323c4d),
                          .volume = QColor(0x456080),
                          .camera = QColor(0xa9b6c9),
                          .few_cameras = QColor(0x4f3aa8),
                          .many_cameras = QColor(0xc4b2ff)};
  static const Theme light{.window = QColor(0xeef1f5),
                           .well = QColor(0xfcfdfe),
                           .raised = QColor(0xdfe4ec),
                           .border = QColor(0xc9d0db),
                           .text = QColor(0x1b2330),
                           .muted = QColor(0x586579),
                           .accent = QColor(0x1668b8),
                           .healthy = QColor(0x0b7d5a),
                           .warning = QColor(0xa86200),
                           .fault = QColor(0xc62828),
                           .grid = QColor(0xc3cbd8),
                           .volume = QColor(0x7d9cc4),
                           .camera = QColor(0x4a586e),
                           .few_cameras = QColor(0xc0b0f2),
                           .many_cameras = QColor(0x4a25b5)};
  return present_theme == ThemeName::kDark ? dark : light;
}

ThemeName theme_name() {
  return present_theme;
}

void set_theme(ThemeName name) {
  present_theme = name;
  QApplication::setPalette(palette_of(theme()));
  qApp->setStyleSheet(style_sheet());  // it looks the palette up only when it is set
  // Qt tells only the widgets that inherit their whole palette.
  const QWidgetList all = QApplication::allWidgets();
  for (const QPointer<QWidget>& widget : QList<QPointer<QWidget>>(all.begin(), all.end())) {
    QEvent change(QEvent::PaletteChange);
    if (widget) QApplication::sendEvent(widget, &change);
    if (widget) widget->update();
  }
}

QColor track_colour(std::uint32_t id) {
  using Colours = std::array<QRgb, kTrackColours>;
  static constexpr Colours kOnDark{0xdddddd, 0x56b4e9, 0xbbcc33, 0xe08fc0, 0x1fae86, 0xaaf0f0, 0x7f86f5};
  static constexpr Colours kOnLight{0x3a3a3a, 0x0072b2, 0x748200, 0xb8468c, 0x00704f, 0x1a9aa8, 0x4b45d0};
  return {(present_theme == ThemeName::kDark ? kOnDark : kOnLight)[id % kTrackColours]};
}

QColor mixed(const QColor& from, const QColor& to, double share) {
  const double weight = std::clamp(share, 0.0, 1.0);
  const auto channel = [=](int a, int b) { return qRound(a + (b - a) * weight); };
  return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

QString plain_tooltip(const QString& text) {
  return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

void apply_theme(QApplication& application) {
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette_of(theme()));
  // It comes with the environment, and its digits are of one width, so figures do not jitter.
  QFont font("Ubuntu");
  font.setPixelSize(13);
  QApplication::setFont(font);
  QApplication::setWindowIcon(QIcon(":/icons/voxwatch.svg"));
  application.setStyleSheet(style_sheet());
}

}  // namespace voxwatch::ui
