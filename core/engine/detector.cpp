#include "core/engine/detector.h"

#include <future>

#include "core/capture/live_source.h"
#include "core/compute/motion_stage.h"

namespace voxwatch {

std::vector<std::string> detect_motion(const std::string& name, FrameSource& source, const Backend& backend,
                                       const Settings& settings, const MotionSink& sink,
                                       const LullSink& lull) {
  const MotionCamera camera{name, source.info().format};
  MotionStage stage = std::move(make_motion_stages(backend, settings.motion, {&camera, 1}).front());
  std::optional<PicturePool> pool = pool_for(source.info(), 2, backend.picture_allocator());
  PicturePool* pictures = pool ? &*pool : nullptr;
  const auto read = [&] { return lull ? source.next(pictures) : await_frame(source, pictures); };

  for (std::optional<Frame> frame = read(); frame || (source.info().live && !source.interrupted());) {
    const std::vector<std::string> notices = source.take_notices();
    if (!frame) {
      if (!lull(notices)) break;
      frame = read();
      continue;
    }
    // A row of a table is read far sooner than a thread starts.
    auto next = std::async(pool ? std::launch::async : std::launch::deferred, read);
    if (!sink(pool ? stage.process(frame->picture.view(), frame->source_time_s)
                   : stage.process(frame->points, frame->source_time_s),
              notices)) {
      break;
    }
    frame = next.get();
  }
  return source.take_notices();
}

}  // namespace voxwatch
