#include "core/monitoring/camera_rules.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"

namespace voxwatch {

CameraRules::CameraRules(int camera, const std::string& name)
    : camera_(camera), title_("Camera " + in_quotes(name)) {}

void CameraRules::judge_contact(const CameraContact& contact, double now_s, const AlertSettings& settings,
                                AlertBook& book) {
  constexpr double kLeastMissedFrames = 3;  // or a slow camera would be lost between any two
  const bool gone =
      contact.faulted ||
      contact.silent_s > std::max(settings.camera_lost_s, kLeastMissedFrames * contact.frame_period_s);
  // The silence was the wait, so only the return is held.
  const bool lost = lost_.update(gone, !gone && !contact.missed, now_s, gone ? 0 : settings.hold_s);
  book.set({.rule = AlertRule::kCameraLost, .camera = camera_},
           lost ? std::optional(AlertLevel::kCritical) : std::nullopt, [&] {
             if (!lost) return title_ + " is no longer lost";
             if (!contact.cause.empty()) return title_ + " is lost: " + contact.cause;
             if (contact.faulted) return title_ + " is lost: its source failed";
             return std::format("{} is lost: no frame for {:.1f} s", title_, contact.silent_s);
           });
}

void CameraRules::judge_noise(const CameraNoise& noise, double now_s, const AlertSettings& settings,
                              AlertBook& book) {
  constexpr double kQuietShare = 0.8;  // counts of blobs scatter widely from frame to frame
  constexpr double kShutterS = 3;      // a thermal camera freezes for about two seconds in ordinary use
  const bool blind = noise.overflowed || noise.shaken || noise.frozen;
  const bool noisy = noisy_.update(blind || noise.stray_blobs > settings.noisy_blobs,
                                   !blind && noise.stray_blobs <= kQuietShare * settings.noisy_blobs, now_s,
                                   settings.hold_s + (noise.frozen ? kShutterS : 0));
  book.set({.rule = AlertRule::kCameraNoisy, .camera = camera_},
           noisy ? std::optional(AlertLevel::kWarning) : std::nullopt, [&] {
             if (!noisy) return title_ + (told_unsteady_ ? " is no longer left out" : " is no longer noisy");
             told_unsteady_ = noise.shaken || noise.frozen;
             if (noise.shaken) return title_ + " is left out: it keeps shaking";
             if (noise.frozen) return title_ + " is left out: its picture is frozen";
             if (noise.overflowed) return title_ + " is noisy: too much of its picture moves";
             return std::format("{} is noisy: {} more blobs than there are tracks", title_,
                                noise.stray_blobs);
           });
}

}  // namespace voxwatch
