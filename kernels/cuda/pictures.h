// Pictures that live in a GPU's memory. Every call returns once its work is done, so any stream may then read
// the result. Every failure is thrown as std::runtime_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/common/picture_view.h"
#include "kernels/common/sample_walk.h"

namespace voxwatch::cuda {

std::shared_ptr<std::byte> allocate_on_device(int device, std::size_t bytes);

// The means of squares of `factor` pixels, in packed rows on the host. Only they cross the bus. Any thread.
void shrink(PictureView on_device, int factor, std::uint16_t* out);

// Into packed rows on the host. Any thread.
void download(PictureView on_device, std::byte* out);

// Fills pictures on one device, in packed rows. One thread at a time.
class PictureStream {
 public:
  // Leaves the device's context current on the calling thread.
  explicit PictureStream(int device);
  ~PictureStream();
  PictureStream(const PictureStream&) = delete;
  PictureStream& operator=(const PictureStream&) = delete;

  // The CUstream, for a decoder: a copy follows what it has queued there.
  void* handle() const;

  // The samples stand `shift` bits above the low end.
  void copy(const SampleWalk& from, int shift, PictureFormat format, std::byte* to);
  void upload(PictureView from, std::byte* to);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace voxwatch::cuda
