#include "core/export/when_and_where.h"

#include <GeographicLib/LocalCartesian.hpp>
#include <chrono>
#include <cmath>

#include "core/files/dates.h"

namespace voxwatch {

Epoch::Epoch(const std::string& utc) {
  const std::optional<UtcTime> time = parse_utc(utc);
  if (!time) throw InputError("the site's epoch is no date and time: " + utc);
  whole_s_ = time->seconds;
  fraction_s_ = time->seconds_after(whole_s_);
}

std::string Epoch::utc(double site_time_s) const {
  const std::chrono::milliseconds since{whole_s_ * 1000 + std::llround((fraction_s_ + site_time_s) * 1000)};
  return utc_text(std::chrono::sys_time<std::chrono::milliseconds>(since));
}

Earth::Earth(const GeographicOrigin& origin)
    : tangent_(std::make_shared<const GeographicLib::LocalCartesian>(
          origin.latitude_deg, origin.longitude_deg, origin.altitude_m)) {
  GeographicLib::Math::sincosd(origin.heading_deg, sine_, cosine_);
}

EarthPoint Earth::place_of(Vec3 world) const {
  const double east_m = world.x * cosine_ + world.y * sine_;
  const double north_m = world.y * cosine_ - world.x * sine_;
  EarthPoint place;
  tangent_->Reverse(east_m, north_m, world.z, place.latitude_deg, place.longitude_deg, place.altitude_m);
  return place;
}

}  // namespace voxwatch
