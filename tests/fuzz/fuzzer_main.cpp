// libFuzzer's entry. VOXWATCH_FUZZ_TARGET names the target; VOXWATCH_FUZZ_SEEDS, a folder, asks only for each
// target's seeds to be written under it.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.h"

namespace {

using voxwatch::fuzz::Target;

Target& chosen() {
  static Target target;
  return target;
}

void write_seeds(const Target& target, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < target.seeds.size(); ++i)
    std::ofstream(folder / ("seed-" + std::to_string(i)), std::ios::binary) << target.seeds[i];
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks these up by name
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* seeds = std::getenv("VOXWATCH_FUZZ_SEEDS");
  const char* name = std::getenv("VOXWATCH_FUZZ_TARGET");
  for (const Target& target : voxwatch::fuzz::all_targets()) {
    if (seeds != nullptr) write_seeds(target, std::filesystem::path(seeds) / target.name);
    if (name != nullptr && target.name == name) chosen() = target;
  }
  if (seeds != nullptr) std::exit(0);
  if (chosen().run) return 0;
  std::cerr << "Set VOXWATCH_FUZZ_TARGET to the name of a target, or use tests/fuzz/run.\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen().run({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
