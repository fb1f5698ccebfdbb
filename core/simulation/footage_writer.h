// Saves one simulated camera's frames as a source that a site can name. One thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "core/simulation/simulated_camera.h"

namespace voxwatch {

enum class Footage : std::uint8_t { kVideo, kImages, kDetections, kNone };

// Faults in writing are thrown.
class FootageWriter {
 public:
  explicit FootageWriter(std::filesystem::path source) : source_(std::move(source)) {}
  virtual ~FootageWriter() = default;
  FootageWriter(const FootageWriter&) = delete;
  FootageWriter& operator=(const FootageWriter&) = delete;

  const std::filesystem::path& source() const { return source_; }

  // Frames come in order, from 0. The source is valid once it is finished, after any frame.
  virtual void write(int frame) = 0;
  virtual void finish() = 0;

 private:
  std::filesystem::path source_;
};

// `stem` is the source's path without an extension. Nothing for Footage::kNone.
std::unique_ptr<FootageWriter> open_footage_writer(Footage footage, const SimulatedCamera& camera,
                                                   const std::filesystem::path& stem);

}  // namespace voxwatch
