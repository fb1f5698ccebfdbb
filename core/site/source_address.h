// What a camera's `source` names: a file, a stream or a device. Nothing here opens one. Any thread.
#pragma once

#include <filesystem>
#include <string>

namespace voxwatch {

// A URL such as rtsp://..., or a device such as /dev/video0.
bool is_live_source(const std::string& source);

// By its extension: a table of detections.
bool is_table_name(const std::filesystem::path& file);

// For messages and reports: a URL loses its user, password and query.
std::string shown_source(const std::string& source);

// From a source as `site_file` has it to one that this process can open, and back.
std::string resolved_source(const std::string& written, const std::filesystem::path& site_file);
std::string written_source(const std::string& resolved, const std::filesystem::path& site_file);

}  // namespace voxwatch
