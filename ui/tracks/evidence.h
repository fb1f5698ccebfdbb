// Why the system believes in one track at one step: what each camera has to say of it.
#pragma once

#include <QImage>
#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "core/compute/preview.h"
#include "ui/tracks/track_history.h"

namespace voxwatch::ui {

class LiveRun;

struct Testimony {
  QString camera;
  Vec3 position;                        // the camera's
  std::optional<TrackBlob> blob;        // where it shows the track
  std::optional<Vec3> ray;              // through that blob
  QString finding;                      // the residual, or why there is none
  std::shared_ptr<const Preview> crop;  // null where there is no present picture of the place
};

struct Evidence {
  TrackPoint track;
  double time_s = 0;
  std::vector<Testimony> cameras;  // in the site's order
  Flight flight;
  bool ended = false;  // then this is the last that was seen of it

  QString verdict() const;
  QString whereabouts() const;
};

// Nothing where the newest step has no such track.
std::optional<Evidence> gather_evidence(const LiveRun& run, const TrackHistory& history, std::uint32_t id);

// Stretched between its own darkest and brightest pixels, as what is tracked may be faint.
QImage crop_image(const Preview& crop);

}  // namespace voxwatch::ui
