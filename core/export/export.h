// Writes a recording's tracks for other programs and for people. A file appears whole or not at all. It
// opens the recording for itself, so any thread may run one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/recording/records.h"

namespace voxwatch {

inline constexpr int kMostExportedCells = 512;

enum class ExportFormat : std::uint8_t { kPoints, kSummary, kVtp, kVti, kGeoJson, kKml, kReport };

struct ExportKind {
  ExportFormat format = ExportFormat::kPoints;
  std::string_view word;       // for --format
  std::string_view extension;  // with its dot
  std::string_view title;      // for a dialog
  bool needs_origin = false;
};

std::span<const ExportKind> export_kinds();
// By its extension; a .csv holds points.
std::optional<ExportFormat> format_for(const std::filesystem::path& file);

struct ExportRequest {
  std::filesystem::path recording;
  std::filesystem::path out;  // "-" for standard output
  ExportFormat format = ExportFormat::kPoints;
  TimeSpan span;
  bool original = false;  // without the edits
  int cells = 128;        // of a .vti, along the volume's longest side
  // Its `origin`, `epoch` and zones, where it has them, stand in for the recorded ones. May be null.
  std::shared_ptr<const Site> site;
  // Tracks it again and smooths it. That gives other ids, so any edits must be left out.
  bool smooth = false;
};

// The recorded site, with what ExportRequest::site changes.
std::shared_ptr<const Site> with_stand_ins(Site recorded, const Site* other);

struct ExportReport {
  bool cancelled = false;  // and nothing was saved
  std::int64_t tracks = 0, points = 0;
  std::int64_t damaged_steps = 0;     // which were left out
  std::vector<std::string> warnings;  // of damage, gaps and an early end
};

// `progress` gets a share from 0 to 1. Throws InputError for what the user can mend, such as a site with no
// `origin` for a map, and std::system_error where the disk is full.
ExportReport export_recording(const ExportRequest& request, const std::stop_token& stop = {},
                              const std::function<void(double)>& progress = {});

}  // namespace voxwatch
