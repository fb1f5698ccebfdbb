// Labels that show any text as it is, in one of the style sheet's tones. GUI thread.
#pragma once

#include <QLabel>

namespace voxwatch::ui {

// `tone` is "muted", "accent", "fault", "heading", "title", or empty.
inline QLabel* make_label(const QString& text, const char* tone = "") {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("tone", tone);
  return label;
}

// It wraps, and never makes its parent wider.
inline QLabel* make_paragraph(const QString& text, const char* tone = "") {
  QLabel* label = make_label(text, tone);
  label->setWordWrap(true);
  label->setMinimumWidth(1);
  return label;
}

}  // namespace voxwatch::ui
