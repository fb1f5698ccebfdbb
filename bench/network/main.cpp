// voxwatch-network-benchmark links SECONDS
// voxwatch-network-benchmark fusion SECONDS CAMERAS [KEY=VALUE...]
#include "bench/network/trials.h"
#include "core/settings/settings_loader.h"

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 2 && words[0] == "links") {
      voxwatch::bench::time_links(std::stod(words[1]));
    } else if (words.size() >= 3 && words[0] == "fusion") {
      const std::vector<std::string> sets(words.begin() + 3, words.end());
      voxwatch::bench::time_fusion(std::stoi(words[2]), std::stod(words[1]),
                                   voxwatch::load_settings({.sets = sets}, {}));
    } else {
      std::cerr << "Give: links SECONDS; or: fusion SECONDS CAMERAS [KEY=VALUE...]\n";
      return 2;
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
