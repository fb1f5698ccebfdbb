// Makes a preview fit for a screen. Tracking never sees the result.
#pragma once

#include <QImage>

#include "core/compute/preview.h"

namespace voxwatch::ui {

// Eight bits are shown as they are. Deeper pictures use little of their range, so they are stretched between
// their darkest and brightest pixels, a few outliers aside.
QImage preview_image(const Preview& preview);

}  // namespace voxwatch::ui
