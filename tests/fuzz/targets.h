// Each of the project's own parsers as a function of bytes, for libFuzzer and for the seeded mutation test.
// None opens a connection, or a file that its input names. One thread at a time.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace voxwatch::fuzz {

struct Target {
  std::string name;
  // Whether the input was accepted. Any exception is a fault: the parser's own refusal is caught inside.
  std::function<bool(std::string_view)> run;
  std::vector<std::string> seeds;  // all are accepted
};

std::vector<Target> text_targets();
std::vector<Target> import_targets();
std::vector<Target> recording_targets();
std::vector<Target> network_targets();
std::vector<Target> node_targets();
std::vector<Target> console_targets();
std::vector<Target> all_targets();

// Of what a parser has accepted.
inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

template <class Refusal, class Parse>
std::function<bool(std::string_view)> refusing_by(Parse parse) {
  return [parse](std::string_view bytes) {
    try {
      parse(bytes);
      return true;
    } catch (const Refusal&) {
      return false;
    }
  };
}

// In a scratch folder that lasts as long as the process.
std::filesystem::path as_file(std::string_view name, std::string_view bytes);

}  // namespace voxwatch::fuzz
