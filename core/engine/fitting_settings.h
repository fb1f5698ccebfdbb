// What a site and its settings must agree on, wherever the frames come from. Any thread.
#pragma once

#include "core/site/site.h"

namespace voxwatch {

// Throws InputError where these settings could find nothing at that site.
inline void require_fitting_settings(const Site& site, const Settings& settings) {
  if (settings.faint.enabled && settings.objects.model != ObjectModel::kPoint)
    throw InputError("faint.enabled seeks points, so objects.model must be 'point'");
  if (settings.carving.min_cameras > std::ssize(site.cameras)) {
    throw InputError(Place{site.file},
                     "carving.min_cameras is " + std::to_string(settings.carving.min_cameras) +
                         ", but the site has only " + std::to_string(site.cameras.size()) + " cameras");
  }
}

}  // namespace voxwatch
