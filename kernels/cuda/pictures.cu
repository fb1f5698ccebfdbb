#include <algorithm>
#include <optional>

#include "kernels/cuda/handles.cuh"
#include "kernels/cuda/pictures.h"

namespace voxwatch::cuda {
namespace {

constexpr int kThreads = 256;

// blockIdx.y is the row, here and below.
template <class Sample>
__global__ void shrink_picture(PictureView picture, int factor, std::uint16_t* out) {
  const int width = picture.format.size.width / factor;
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y);
  if (x >= width) return;
  const std::uint32_t count = factor * factor;
  std::uint32_t sum = count / 2;
  for (int row = 0; row < factor; ++row) {
    const Sample* samples = picture.row<Sample>(y * factor + row) + x * factor;
    for (int column = 0; column < factor; ++column) sum += samples[column];
  }
  out[y * width + x] = static_cast<std::uint16_t>(sum / count);
}

template <class Sample>
__global__ void gather_samples(SampleWalk from, int shift, int width, Sample* to) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const std::ptrdiff_t y = blockIdx.y;
  if (x >= width) return;
  const auto* sample = reinterpret_cast<const Sample*>(from.first + y * from.y_step + x * from.x_step);
  to[y * width + x] = *sample >> shift;
}

// What a thread keeps between crops, as taking pinned memory makes every stream wait.
struct CropBench {
  explicit CropBench(int on_device) : device(on_device) {}

  int device;
  Stream stream;
  std::size_t capacity = 0;
  PinnedArray<std::uint16_t> pixels;
};

}  // namespace

std::shared_ptr<std::byte> allocate_on_device(int device, std::size_t bytes) {
  select_device(device);
  return device_array<std::byte>(bytes);
}

void download(PictureView on_device, std::byte* out) {
  const PictureFormat format = on_device.format;
  check(cudaMemcpy2D(out, format.row_bytes(), on_device.pixels, on_device.stride_bytes, format.row_bytes(),
                     format.size.height, cudaMemcpyDefault),
        "fetching a picture");
}

void shrink(PictureView on_device, int factor, std::uint16_t* out) {
  cudaPointerAttributes owner{};
  check(cudaPointerGetAttributes(&owner, on_device.pixels), "finding a picture's device");
  select_device(owner.device);
  thread_local std::optional<CropBench> bench;
  if (!bench || bench->device != owner.device) bench.emplace(owner.device);

  const int width = on_device.format.size.width / factor;
  const int height = on_device.format.size.height / factor;
  const std::size_t count = static_cast<std::size_t>(width) * height;
  if (count > bench->capacity) {
    bench->pixels = pinned_array<std::uint16_t>(2 * count);
    bench->capacity = 2 * count;
  }
  const auto kernel =
      on_device.format.bits > 8 ? shrink_picture<std::uint16_t> : shrink_picture<std::uint8_t>;
  kernel<<<dim3(blocks_for(width, kThreads), height), kThreads, 0, bench->stream.get()>>>(
      on_device, factor, bench->pixels.get());
  bench->stream.wait("cutting a crop");
  std::copy_n(bench->pixels.get(), count, out);
}

struct PictureStream::Parts {
  int device;
  Stream stream;
};

PictureStream::PictureStream(int device) {
  select_device(device);
  parts_ = std::make_unique<Parts>();
  parts_->device = device;
}

PictureStream::~PictureStream() = default;

void* PictureStream::handle() const {
  return parts_->stream.get();
}

void PictureStream::copy(const SampleWalk& from, int shift, PictureFormat format, std::byte* to) {
  select_device(parts_->device);
  cudaStream_t stream = parts_->stream.get();
  const auto [width, height] = format.size;
  const dim3 grid(blocks_for(width, kThreads), height);
  if (shift == 0 && from.x_step == format.bytes_per_pixel() && from.y_step > 0) {
    check(cudaMemcpy2DAsync(to, format.row_bytes(), from.first, from.y_step, format.row_bytes(), height,
                            cudaMemcpyDeviceToDevice, stream),
          "copying a decoded picture");
  } else if (format.bits > 8) {
    gather_samples<<<grid, kThreads, 0, stream>>>(from, shift, width, reinterpret_cast<std::uint16_t*>(to));
  } else {
    gather_samples<<<grid, kThreads, 0, stream>>>(from, shift, width, reinterpret_cast<std::uint8_t*>(to));
  }
  parts_->stream.wait("copying a decoded picture");
}

void PictureStream::upload(PictureView from, std::byte* to) {
  select_device(parts_->device);
  const std::size_t row_bytes = from.format.row_bytes();
  check(cudaMemcpy2DAsync(to, row_bytes, from.pixels, from.stride_bytes, row_bytes, from.format.size.height,
                          cudaMemcpyHostToDevice, parts_->stream.get()),
        "uploading a picture");
  parts_->stream.wait("uploading a picture");
}

}  // namespace voxwatch::cuda
