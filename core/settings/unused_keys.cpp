#include "core/settings/unused_keys.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/files/words.h"
#include "core/files/yaml_reader.h"
#include "core/settings/flow_text.h"
#include "core/settings/knobs.h"

namespace voxwatch {
namespace {

std::string flow_of_counts(const YamlNode& node) {
  std::vector<std::string> counts;
  for (const YamlNode& item : node.items()) counts.push_back(std::to_string(item.whole(1, 1'000'000)));
  return flow_list(counts);
}

constexpr TextForm kText{.expected = "text"};
constexpr TextForm kCounts{.expected = "a list of whole numbers", .flow_of = flow_of_counts};
constexpr TextForm kSwitch{.expected = "true or false",
                           .fits = [](std::string_view text) { return parse_boolean(text).has_value(); }};
constexpr TextForm kWhole{.expected = "a whole number",
                          .fits = [](std::string_view text) { return parse_whole(text).has_value(); }};
constexpr TextForm kCount{.expected = "a whole number from 0 to 1000000", .fits = [](std::string_view text) {
                            return parse_whole(text) >= 0 && parse_whole(text) <= 1'000'000;
                          }};
constexpr TextForm kAmount{.expected = "a number from 0 to 1000000", .fits = [](std::string_view text) {
                             return parse_real(text) >= 0 && parse_real(text) <= 1e6;
                           }};

constexpr std::string_view kLabel = "this only labels the file";
constexpr std::string_view kCompiled = "a kernel's registers and shared memory are fixed when it is compiled";
constexpr std::string_view kDeviceMemory =
    "the GPU's buffers are sized for the cameras and reused, with no pool";
constexpr std::string_view kHardware =
    "Voxwatch changes no hardware setting; `voxwatch doctor`, given the same settings, compares and advises";
constexpr std::string_view kStealing = "oneTBB shares the work out as threads fall idle";
constexpr std::string_view kBuffers = "pictures always come from a pool, whose buffers each fit one frame";
constexpr std::string_view kOnePort = "network.endpoint gives the port, for every transport";
constexpr std::string_view kTuning =
    "a run never tunes itself; `voxwatch tune` does, and writes a settings file";

// clang-format off
constexpr UnusedKey kUnusedKeys[] = {
    {"system.name", kText, kLabel},
    {"system.version", kText, kLabel},
    {"gpu.cuda.block_size", kCounts, "a block's shape follows from gpu.cuda.threads_per_block"},
    {"gpu.cuda.shared_memory_kb", kAmount, kCompiled},
    {"gpu.cuda.registers_per_thread", kCount, kCompiled},
    {"gpu.cuda.kernel_fusion", kSwitch, "comparing, masking and learning are always one kernel"},
    {"gpu.cuda.target_occupancy_percent", kAmount,
     "occupancy follows from gpu.cuda.threads_per_block and gpu.cuda.blocks_per_sm"},
    {"gpu.streams.enable_async", kSwitch, "uploads and kernels are always queued on streams"},
    {"gpu.streams.priority", kWhole, "one priority for all streams would favour none of them"},
    {"gpu.streams.max_concurrent_kernels", kCount,
     "a stream runs one kernel at a time, so gpu.streams.num_streams sets this"},
    {"gpu.memory.enable_mempool", kSwitch, kDeviceMemory},
    {"gpu.memory.mempool_mb", kAmount, kDeviceMemory},
    {"gpu.memory.zero_copy", kSwitch, "frames are always uploaded, which overlaps with other frames' kernels"},
    {"gpu.power.persistence_mode", kSwitch, kHardware},
    {"gpu.power.power_limit_w", kAmount, kHardware},
    {"gpu.power.clock_lock_mhz", kCount, kHardware},
    {"gpu.power.mem_clock_mhz", kCount, kHardware},
    {"gpu.power.ecc_enabled", kSwitch, kHardware},
    {"cpu.threads.schedule", kText, kStealing},
    {"cpu.threads.chunk_size", kCount, kStealing},
    {"memory.pool.enabled", kSwitch, kBuffers},
    {"memory.pool.buffer_size_mb", kAmount, kBuffers},
    {"memory.pool.growth_factor", kAmount, kBuffers},
    {"memory.ring_buffer.frame_shape", kCounts, "each camera's source gives the size of its frames"},
    {"network.udp.port", kCount, kOnePort},
    {"network.udp.mtu", kCount, kHardware},
    {"network.udp.buffer_size_mb", kAmount, kHardware},
    {"network.tcp.port", kCount, kOnePort},
    {"network.tcp.nodelay", kSwitch, "Zenoh always turns off TCP's own delay"},
    {"network.tcp.quickack", kSwitch, "Zenoh does not offer it"},
    {"network.tcp.buffer_size_mb", kAmount, kHardware},
    {"network.multicast.loop", kSwitch, "listeners on the engine's machine always hear the group"},
    {"auto_tuning.enabled", kSwitch, kTuning},
    {"auto_tuning.iterations", kCount, kTuning},
    {"auto_tuning.parameters.block_size", kCounts, kTuning},
    {"auto_tuning.parameters.num_streams", kCounts, kTuning},
    {"auto_tuning.parameters.batch_size", kCounts, kTuning},
    {"auto_tuning.metric", kText, kTuning},
};
// clang-format on

struct Audience {
  std::mutex mutex;
  std::function<void(const std::string&)> listener;
  std::set<TextPair> told;  // by origin and key
};

Audience& audience() {
  static Audience one;
  return one;
}

}  // namespace

std::span<const UnusedKey> unused_keys() {
  return kUnusedKeys;
}

const UnusedKey* find_unused_key(std::string_view key) {
  const UnusedKey* found = std::ranges::find(kUnusedKeys, key, &UnusedKey::key);
  return found == std::end(kUnusedKeys) || find_knob(key) != nullptr ? nullptr : found;
}

std::vector<Assignment> unused_among(std::span<const Assignment> assignments) {
  std::vector<Assignment> found;
  for (const UnusedKey& unused : kUnusedKeys) {
    const auto last =
        std::ranges::find(assignments.rbegin(), assignments.rend(), unused.key, &Assignment::key);
    if (last == assignments.rend() || find_knob(unused.key) != nullptr) continue;
    found.push_back(*last);
    found.back().value = unused.form.checked(last->key, last->value, last->place);
  }
  return found;
}

std::vector<std::string> notes_on_unused(std::span<const Assignment> assignments) {
  struct Group {
    TextPair origin_and_reason;
    std::vector<std::string> keys;
  };
  std::vector<Group> groups;
  for (const Assignment& one : unused_among(assignments)) {
    const TextPair wanted(one.place.origin, find_unused_key(one.key)->reason);
    auto group = std::ranges::find(groups, wanted, &Group::origin_and_reason);
    if (group == groups.end()) group = groups.insert(group, {wanted});
    group->keys.push_back(one.key);
  }
  std::ranges::stable_sort(groups, {}, [](const Group& group) { return group.origin_and_reason.first; });
  std::vector<std::string> notes;
  for (const Group& group : groups) {
    const auto& [origin, reason] = group.origin_and_reason;
    std::string& note = notes.emplace_back(origin.empty() ? "" : origin + ": ");
    note += listed(group.keys, "and") + (group.keys.size() == 1 ? " has" : " have") + " no effect here, as ";
    note += reason;
  }
  return notes;
}

void tell_of_unused_keys_by(std::function<void(const std::string& note)> listener) {
  const std::scoped_lock lock(audience().mutex);
  audience().listener = std::move(listener);
  audience().told.clear();
}

void tell_of_unused(std::span<const Assignment> assignments) {
  const std::scoped_lock lock(audience().mutex);
  if (!audience().listener) return;
  std::vector<Assignment> news = unused_among(assignments);
  std::erase_if(
      news, [](const Assignment& one) { return !audience().told.emplace(one.place.origin, one.key).second; });
  for (const std::string& note : notes_on_unused(news)) audience().listener(note);
}

}  // namespace voxwatch
