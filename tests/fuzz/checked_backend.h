// A back end that throws where carving is handed what would harm a kernel: a number that is not finite, a
// focal length of 0, or a pixel or a cell that lies outside its array. One thread at a time.
#pragma once

#include <memory>

#include "core/compute/backend.h"

namespace voxwatch::fuzz {

// With no `real` one behind it, it finds nothing and allocates nothing. That one must outlive it.
std::unique_ptr<Backend> checked_backend(const Backend* real = nullptr);

}  // namespace voxwatch::fuzz
