// A recording's folder and tables, as docs/recording-format.md promises them: how they are made, and opened.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "core/recording/database.h"
#include "core/recording/records.h"

namespace voxwatch {

inline constexpr int kRecordingVersion = 1;
inline constexpr std::string_view kDatabaseName = "recording.sqlite";
inline constexpr std::string_view kMediaFolderName = "media";

// For Recording::salvage.
inline constexpr const char* kRevisionsPart = "the changes of site and settings";

// Each in its enum's order.
inline constexpr std::array<std::string_view, 4> kPictureLevelWords{"none", "previews", "clips",
                                                                    "everything"};
inline constexpr std::array<std::string_view, 5> kEndingWords{"", "stopped", "reserve", "failed", ""};
inline constexpr std::array<std::string_view, 2> kGapWords{"steps", "pictures"};
inline constexpr std::array<std::string_view, 4> kEditWords{"merge", "split", "delete", "label"};

// In the order of their columns in the table `seconds`.
inline constexpr std::array kLoadColumns{&SystemLoad::cpu_percent,     &SystemLoad::process_bytes,
                                         &SystemLoad::gpu_percent,     &SystemLoad::gpu_used_bytes,
                                         &SystemLoad::gpu_total_bytes, &SystemLoad::gpu_celsius,
                                         &SystemLoad::gpu_watts};

template <class Enum, std::size_t kCount>
std::string_view word_in(const std::array<std::string_view, kCount>& words, Enum value) {
  return words[static_cast<std::size_t>(value)];
}

template <class Enum, std::size_t kCount>
Enum value_in(const std::array<std::string_view, kCount>& words, std::string_view word, Enum otherwise) {
  for (std::size_t i = 0; i < kCount; ++i) {
    if (!word.empty() && words[i] == word) return static_cast<Enum>(i);
  }
  return otherwise;
}

// The database appears with its tables and all that `fill` writes, or not at all. The folder must be empty.
std::unique_ptr<Database> create_database(const std::filesystem::path& folder,
                                          const std::function<void(Database&)>& fill);

// Also on a disk that is full or read-only, and where the file is cut short. Throws InputError for what is no
// recording of this version.
std::unique_ptr<Database> open_database(const std::filesystem::path& folder);

// A line "key=value" for each knob, with no secrets. Reading passes over keys that this release does not
// know.
std::string settings_lines(const Settings& settings);
Settings settings_from_lines(std::string_view lines, const Place& place);

double unix_time_s(std::chrono::system_clock::time_point time);
std::chrono::system_clock::time_point time_from_unix(double time_s);

}  // namespace voxwatch
