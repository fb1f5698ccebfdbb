#include "tests/fuzz/targets.h"

#include "tests/support/scratch_folder.h"

namespace voxwatch::fuzz {

std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto list :
       {text_targets, import_targets, recording_targets, network_targets, node_targets, console_targets}) {
    for (Target& target : list()) all.push_back(std::move(target));
  }
  return all;
}

std::filesystem::path as_file(std::string_view name, std::string_view bytes) {
  static const testing::ScratchFolder folder;
  // Some file systems flush a file that is cut short and written again.
  std::filesystem::remove(folder / name);
  return folder.write(name, bytes);
}

}  // namespace voxwatch::fuzz
