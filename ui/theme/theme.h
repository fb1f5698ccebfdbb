// The console's colours, and its look as a whole. Red and amber mean a fault and nothing else. GUI thread.
#pragma once

#include <QColor>
#include <QString>
#include <cstdint>

class QApplication;

namespace voxwatch::ui {

struct Theme {
  QColor window, well, raised, border;  // a well is the ground of a view
  QColor text, muted, accent, healthy;
  QColor warning, fault;
  QColor grid, volume, camera;
  QColor few_cameras, many_cameras;  // the two ends of the voxels' ramp
};

enum class ThemeName : std::uint8_t { kDark, kLight };

// Read it when painting. What keeps a colour must take it anew on QEvent::PaletteChange.
const Theme& theme();
ThemeName theme_name();
// Every widget gets a QEvent::PaletteChange, and is repainted.
void set_theme(ThemeName name);

// The same in every panel. The colours repeat, so a track is always shown with its id where there is room.
inline constexpr int kTrackColours = 7;
QColor track_colour(std::uint32_t id);

// `share` runs from 0, all `from`, to 1, all `to`.
QColor mixed(const QColor& from, const QColor& to, double share);

// Qt takes a tooltip that looks like HTML for HTML; this one shows the text as it is.
QString plain_tooltip(const QString& text);

void apply_theme(QApplication& application);

}  // namespace voxwatch::ui
