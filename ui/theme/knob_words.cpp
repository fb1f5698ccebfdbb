#include "ui/theme/knob_words.h"

#include <QStringList>
#include <algorithm>

#include "core/files/scalars.h"

namespace voxwatch::ui {
namespace {

QString text(std::string_view view) {
  return QString::fromUtf8(view);
}

QString title_of(const QStringList& names) {
  static const QStringList kUnits{"px", "m", "mps", "s", "ms", "hz"};
  static const QStringList kInitials{"cpu", "cuda", "fps", "gpu", "id", "numa", "ptp", "rdma", "sm", "ttl"};
  QStringList all;
  for (const QString& name : names) {
    QStringList words = name.split('_');
    if (words.size() > 1 && kUnits.contains(words.back())) words.removeLast();  // it stands beside the value
    for (const QString& word : words) all.append(kInitials.contains(word) ? word.toUpper() : word);
  }
  const QString title = all.join(' ');
  return title.left(1).toUpper() + title.mid(1);
}

}  // namespace

QString knob_title(const Knob& knob) {
  return title_of(text(knob.key).split('.').mid(1));
}

QString short_title(const Knob& knob) {
  return title_of({text(knob.key).section('.', -1)});
}

QString section_title(const Knob& knob) {
  return title_of(text(knob.key).split('.').mid(0, 1));
}

QString knob_explanation(const Knob& knob) {
  QString explanation = text(knob.help).remove('`');
  if (knob.field.kind == KnobKind::kReal || knob.field.kind == KnobKind::kWhole) {
    // Its spaces do not break, so that a range stays on one line.
    explanation += QString(" %1\u00a0to\u00a0%2.")
                       .arg(text(number_text(knob.range.least)), text(number_text(knob.range.most)));
  }
  return knob.needs_restart ? explanation + " Needs a restart." : explanation;
}

bool matches(const Knob& knob, const QString& search) {
  const QString all =
      QStringList{text(knob.key), knob_title(knob), text(knob.unit), knob_explanation(knob)}.join(' ');
  return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                             [&](const QString& word) { return all.contains(word, Qt::CaseInsensitive); });
}

}  // namespace voxwatch::ui
