// Reads text as editors and spreadsheets save it. Every reader of YAML and tables starts here. Any thread.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace voxwatch {

// Takes UTF-8, UTF-16 or Windows-1252, with any line ends; gives UTF-8 with "\n" and no byte-order mark.
// The file may be a pipe. Throws InputError where it is missing, unreadable, too large or not text.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace voxwatch
