#include "tests/fuzz/checked_backend.h"

#include <cmath>

#include "tests/fuzz/targets.h"

namespace voxwatch::fuzz {
namespace {

void check(const CarveView& view) {
  const Lens<float>& lens = view.lens;
  for (const float number : {lens.focal_px.x, lens.focal_px.y, lens.centre_px.x, lens.centre_px.y, lens.k1,
                             lens.k2, lens.k3, lens.k4, lens.k5, lens.k6, lens.p1, lens.p2, lens.skew_px,
                             lens.max_radius, view.slack_m, view.tolerance_px}) {
    expect(std::isfinite(number), "a kernel is given a lens or a slack that is not finite");
  }
  const auto& [right, down, ahead] = view.camera_from_world.rows;
  for (const Vec3f v : {right, down, ahead, view.position_m})
    expect(std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z),
           "a kernel is given a pose that is not finite");
  expect(lens.focal_px.x > 0 && lens.focal_px.y > 0, "a kernel is given no focal length");
}

class CheckedKernel : public CarveKernel {
 public:
  CheckedKernel(std::unique_ptr<CarveKernel> real, const CarveCapacity& capacity)
      : real_(std::move(real)), capacity_(capacity) {}

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    expect(std::isnormal(job.rule.edge_m(kMaxCellLevel)), "a kernel is given a volume of no size");
    for (const CarveView& view : job.views) {
      check(view);
      expect(view.mask.end_word() <= capacity_.mask_words, "a kernel is given a mask beyond its room");
    }
    for (const MaskRun& run : job.runs) {
      const PictureSize size = job.views[run.view].mask.size();
      expect(run.y < size.height && run.first_x <= run.last_x && run.last_x < size.width,
             "a kernel is given a pixel outside its mask");
    }
    for (const Cell& cell : job.seeds) {
      expect(cell.level < kMaxCellLevel && (cell.x | cell.y | cell.z) >> cell.level == 0,
             "a kernel is given a cell outside its grid");
    }
    leaves.clear();
    return !real_ || real_->carve(job, leaves);
  }

 private:
  std::unique_ptr<CarveKernel> real_;
  CarveCapacity capacity_;
};

class CheckedBackend : public Backend {
 public:
  explicit CheckedBackend(const Backend* real) : real_(real) {}

  std::string name() const override { return "cpu"; }
  std::string detail() const override { return "checked"; }
  HostAllocator picture_allocator() const override { throw std::logic_error("it only carves"); }
  std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> /*setups*/) const override {
    throw std::logic_error("it only carves");
  }
  std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const override {
    return std::make_unique<CheckedKernel>(real_ != nullptr ? real_->carve_kernel(capacity) : nullptr,
                                           capacity);
  }

 private:
  const Backend* real_;
};

}  // namespace

std::unique_ptr<Backend> checked_backend(const Backend* real) {
  return std::make_unique<CheckedBackend>(real);
}

}  // namespace voxwatch::fuzz
