// Small inputs for the commands that read footage, and ways to look at the tables that they write.
#pragma once

#include <csignal>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/program.h"

namespace voxwatch::testing {

// Four cameras at 30 frames/s, and three flyers.
inline std::string small_scenario(const std::string& duration_s) {
  return "version: 1\nscenario:\n  duration_s: " + duration_s +
         "\n  ring: {stations: 4, size: [320, 180], fps: 30}\n  flyers: {count: 3}\n";
}

// 64 x 48 pixels of one grey.
inline std::string grey_image() {
  return "P5 64 48 255\n" + std::string(64 * 48, 'd');
}

// Without the header.
inline std::vector<std::vector<std::string>> rows_of(const std::string& table) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(table.substr(table.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(field);
  }
  return rows;
}

// Presses Ctrl-C once the command has put some of its table into `folder`, which must be empty.
inline Outcome interrupt_while_writing(std::vector<std::string> arguments, const ScratchFolder& folder) {
  Program program("voxwatch", std::move(arguments));
  const auto writing = [&] {
    const std::filesystem::directory_iterator file(folder.path());
    std::error_code gone;
    return file != end(file) && file->file_size(gone) > 0;
  };
  for (int tries = 0; tries < 12'000 && !writing(); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  program.signal(SIGINT);
  return program.wait();
}

}  // namespace voxwatch::testing
