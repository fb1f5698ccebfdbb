// The engine that runs in this process.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/engine/engine.h"

namespace voxwatch {

class Backend;
class NodeLink;
class Profile;

struct EngineOptions {
  // Plays files at their own pace, and drops what it cannot keep up with. Otherwise it runs as fast as it
  // can, drops nothing, and gives the same tracks for the same input.
  bool live = false;
  std::optional<double> duration_s;  // of site time, from the first frame
  int preview_side_px = 0;           // the longest side that a preview may have; 0 for no previews
  bool voxels = false;               // whether snapshots carry voxels, and the blobs of each track
  bool evidence = false;             // whether they carry what a smoother needs
  // Gets every snapshot, in order, on the fusion thread. What it throws fails the run.
  std::function<void(const Snapshot&)> on_step;
  // One for each camera, in place of those that the site names.
  std::vector<std::unique_ptr<FrameSource>> sources;
  // In place of those that the settings name. Only the last has nobody to take over from it.
  std::vector<std::shared_ptr<Backend>> backends;
  std::shared_ptr<Profile> profile;  // gets the time of each stage
  std::shared_ptr<NodeLink> nodes;   // opens the cameras that name a node
  // While opening waits for other machines it is told, often, what for. False gives up, with an InputError.
  std::function<bool(const std::string& what)> keep_waiting;
};

// Opens the sources and the back end, which may take a second. Throws InputError for what the user can mend.
std::unique_ptr<Engine> open_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                    EngineOptions options);

}  // namespace voxwatch
