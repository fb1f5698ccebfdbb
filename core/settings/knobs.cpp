#include "core/settings/knobs.h"

#include <algorithm>
#include <type_traits>

#include "core/settings/addresses.h"
#include "core/settings/alert_actions.h"

namespace voxwatch {
namespace {

template <class Value>
constexpr KnobKind kind_of() {
  if (std::is_enum_v<Value>) return KnobKind::kChoice;
  if (std::is_same_v<Value, bool>) return KnobKind::kBoolean;
  return std::is_integral_v<Value> ? KnobKind::kWhole : KnobKind::kReal;
}

template <class Reach>
constexpr KnobField field_of(Reach /*reach*/) {
  using Value = std::remove_reference_t<std::invoke_result_t<Reach, Settings&>>;
  if constexpr (std::is_same_v<Value, std::string>) {
    return {.kind = KnobKind::kPath,
            .read_text = [](const Settings& settings) -> const std::string& { return Reach{}(settings); },
            .write_text = [](Settings& settings, std::string_view text) { Reach{}(settings) = text; }};
  } else {
    return {kind_of<Value>(), [](const Settings& settings) { return static_cast<double>(Reach{}(settings)); },
            [](Settings& settings, double value) { Reach{}(settings) = static_cast<Value>(value); }};
  }
}

#define FIELD(member) field_of([](auto& settings) -> auto& { return settings.member; })

}  // namespace

// clang-format off
std::span<const Knob> knobs() {  // NOLINT(readability-function-size): it is one table
  static const std::vector<Knob> table{
    {.key = "system.backend", .field = FIELD(system.backend), .choices = {"auto", "cuda", "cpu"},
     .needs_restart = true,
     .help = "Where motion and carving run. `auto` takes CUDA where there is a device."},
    {.key = "system.target_fps", .field = FIELD(system.target_fps), .range = {0.1, 10000}, .unit = "1/s",
     .needs_restart = true, .help = "Steps a second of site time. A track has one row for each step."},
    {.key = "system.max_latency_ms", .field = FIELD(system.max_latency_ms),
     .range = {0.1, 100'000}, .unit = "ms",
     .help = "The latency budget, which the console's chart marks."},
    {.key = "gpu.device_id", .field = FIELD(gpu.device_id), .range = {0, 63},
     .needs_restart = true, .help = "Which GPU to use, as CUDA numbers them."},
    {.key = "gpu.cuda.threads_per_block", .field = FIELD(gpu.threads_per_block),
     .range = {.least = 32, .most = 256, .multiple_of = 32},
     .needs_restart = true, .help = "Threads in a block of a CUDA kernel."},
    {.key = "gpu.cuda.blocks_per_sm", .field = FIELD(gpu.blocks_per_sm), .range = {1, 32},
     .needs_restart = true, .help = "Blocks of the carving grid for each multiprocessor."},
    {.key = "gpu.cuda.use_graphs", .field = FIELD(gpu.use_graphs), .needs_restart = true,
     .help = "Queue a frame's passes, and a carving's levels, as one CUDA graph each."},
    {.key = "gpu.streams.num_streams", .field = FIELD(gpu.num_streams), .range = {1, 64},
     .needs_restart = true, .help = "Streams on which frames cross the GPU side by side."},
    {.key = "gpu.streams.batch_size", .field = FIELD(gpu.batch_size), .range = {1, 64}, .unit = "frames",
     .needs_restart = true, .help = "Frames queued on each stream at once. Each takes a frame's room on the GPU."},
    {.key = "gpu.memory.use_pinned", .field = FIELD(gpu.use_pinned), .needs_restart = true,
     .help = "Keep pictures in pinned host memory, from which the GPU uploads fastest."},
    {.key = "cpu.threads.num_threads", .field = FIELD(cpu_threads),
     .range = {.least = 1, .most = 1024, .allows_auto = true},
     .needs_restart = true, .help = "The most threads that are busy at once, the decoders' included. `auto` is one for each core."},
    {.key = "cpu.threads.affinity", .field = FIELD(placement.affinity), .choices = {"none", "compact", "scatter"},
     .needs_restart = true,
     .help = "Pins each worker to a core: `compact` takes cores that share caches, `scatter` those far apart."},
    {.key = "cpu.numa.enabled", .field = FIELD(placement.numa), .needs_restart = true,
     .help = "Keep threads and memory on the preferred NUMA node."},
    {.key = "cpu.numa.preferred_node", .field = FIELD(placement.preferred_node), .range = {0, 1023},
     .needs_restart = true, .help = "That node. `voxwatch doctor` names the GPU's."},
    {.key = "cpu.numa.interleave_memory", .field = FIELD(placement.interleave_memory), .needs_restart = true,
     .help = "Spread memory evenly over all NUMA nodes."},
    {.key = "memory.ring_buffer.capacity", .field = FIELD(ring_capacity),
     .range = {1, 1024}, .unit = "frames",
     .needs_restart = true, .help = "Frames queued for each camera."},
    {.key = "capture.decoder", .field = FIELD(decoder), .choices = {"auto", "nvdec", "software"},
     .needs_restart = true,
     .help = "What decodes video. `auto` takes NVDEC on CUDA. What NVDEC cannot decode goes to software."},
    {.key = "pipeline.frame_dropping.priority_cameras", .field = FIELD(adaptive.dropping.priority_cameras),
     .form = kCameraListForm, .help = "Cameras whose frames are never dropped on purpose. Numbers count from 0."},
    {.key = "pipeline.load_balancing.pinned", .field = FIELD(adaptive.balancing.pinned),
     .form = kCameraWorkersForm, .help = "Cameras that stay on one worker, whatever the load."},
    {.key = "motion.binning", .field = FIELD(motion.binning), .range = {1, 16}, .unit = "px",
     .needs_restart = true, .help = "Pixels averaged along each side before motion is sought."},
    {.key = "motion.noise_scope", .field = FIELD(motion.noise_scope), .choices = {"tile", "frame"},
     .help = "Whether noise is learnt for each 8 x 8 tile, or measured over the whole frame."},
    {.key = "motion.threshold_sigma", .field = FIELD(motion.threshold_sigma),
     .range = {0.5, 1000}, .unit = "sigma",
     .help = "A pixel is lit when it differs from the background by this much noise."},
    {.key = "motion.peak_sigma", .field = FIELD(motion.peak_sigma), .range = {0.5, 1000}, .unit = "sigma",
     .essential = true, .help = "A blob needs one pixel this strong."},
    {.key = "motion.clip_sigma", .field = FIELD(motion.clip_sigma), .range = {0.5, 1000}, .unit = "sigma",
     .help = "Differences are clipped here before they are learnt."},
    {.key = "motion.min_noise", .field = FIELD(motion.min_noise),
     .range = {0.01, 10000}, .unit = "grey levels",
     .essential = true, .help = "The floor of the noise, in the levels of an 8-bit picture."},
    {.key = "motion.learning_rate", .field = FIELD(motion.learning_rate),
     .range = {0.001, 0.5}, .unit = "1/frame",
     .essential = true, .help = "How fast the background follows the picture."},
    {.key = "motion.warm_up_frames", .field = FIELD(motion.warm_up_frames),
     .range = {2, 1000}, .unit = "frames",
     .needs_restart = true, .help = "A camera is blind for this long, while it first learns its background."},
    {.key = "motion.merge_px", .field = FIELD(motion.merge_px), .range = {0, 256}, .unit = "px",
     .help = "Lit pixels join one blob across a gap this wide."},
    {.key = "motion.min_area_px", .field = FIELD(motion.min_area_px), .range = {1, 1'000'000}, .unit = "px",
     .help = "Blobs with fewer lit pixels are left out."},
    {.key = "motion.max_lit_share", .field = FIELD(motion.max_lit_share), .range = {0.0001, 1},
     .needs_restart = true,
     .help = "A frame with a greater share of its pixels lit is left out, and counted."},
    {.key = "motion.shake_px", .field = FIELD(motion.shake_px), .range = {0, 1000}, .unit = "px",
     .help = "How far the binned picture may tremble either way. A jump of four times this is a shake; 0 seeks none."},
    {.key = "motion.settle_s", .field = FIELD(motion.settle_s), .range = {0, 60}, .unit = "s",
     .help = "A camera stays left out for this long after a shake or a freeze."},
    {.key = "faint.enabled", .field = FIELD(faint.enabled), .needs_restart = true,
     .help = "Seek points below each camera's own threshold, by the agreement of many. See the preset `faint`."},
    {.key = "carving.tolerance_px", .field = FIELD(carving.tolerance_px), .range = {0.1, 1000}, .unit = "px",
     .essential = true, .help = "How far the calibration may be off."},
    {.key = "carving.min_cameras", .field = FIELD(carving.min_cameras), .range = {2, 64}, .unit = "cameras",
     .essential = true, .help = "The fewest cameras that must hold motion in a cell."},
    {.key = "carving.agreement", .field = FIELD(carving.agreement), .range = {0, 1},
     .help = "The share of the cameras that see a cell which must hold motion in it."},
    {.key = "carving.enough_cameras", .field = FIELD(carving.enough_cameras),
     .range = {2, 64}, .unit = "cameras",
     .help = "This many cameras always suffice, however many see the cell."},
    {.key = "carving.max_cells", .field = FIELD(carving.max_cells),
     .range = {1000, 50'000'000}, .unit = "cells",
     .needs_restart = true, .help = "The most cells kept at each level of carving."},
    {.key = "objects.model", .field = FIELD(objects.model), .choices = {"point", "body"},
     .needs_restart = true,
     .help = "`point` for objects a few pixels wide; `body` for those many voxels wide."},
    {.key = "objects.merge_m", .field = FIELD(objects.merge_m), .range = {0, 1000}, .unit = "m",
     .help = "Pieces of a body this close together are one object."},
    {.key = "tracking.max_speed_mps", .field = FIELD(tracking.max_speed_mps),
     .range = {0.001, 10000}, .unit = "m/s",
     .essential = true, .help = "The fastest that an object is expected to move."},
    {.key = "tracking.cruise_jerk", .field = FIELD(tracking.cruise_jerk),
     .range = {0.0001, 1'000'000}, .unit = "m/s^2.5",
     .help = "Process noise of the filter's model for steady motion."},
    {.key = "tracking.turn_jerk", .field = FIELD(tracking.turn_jerk),
     .range = {0.0001, 1'000'000}, .unit = "m/s^2.5",
     .help = "Process noise of the filter's model for sharp turns."},
    {.key = "tracking.gate_sigma", .field = FIELD(tracking.gate_sigma), .range = {1, 100}, .unit = "sigma",
     .help = "How far from its prediction a track may claim a blob."},
    {.key = "tracking.confirm_steps", .field = FIELD(tracking.confirm_steps),
     .range = {2, 1000}, .unit = "steps",
     .essential = true, .help = "Steps in which a new track must be measured before it is reported."},
    {.key = "tracking.false_alarms_per_hour", .field = FIELD(tracking.false_alarms_per_hour),
     .range = {1e-6, 100}, .unit = "1/h",
     .help = "How often noise or rain may make a point's track. The faint search's threshold follows from it."},
    {.key = "tracking.coast_s", .field = FIELD(tracking.coast_s), .range = {0, 3600}, .unit = "s",
     .help = "How long a track lasts with no measurement."},
    {.key = "tracking.refine_aim", .field = FIELD(tracking.refine_aim), .needs_restart = true,
     .help = "Learn from the tracks how far each camera's aim is off, within the tolerance, and allow for it."},

    {.key = "tracking.max_tracks", .field = FIELD(tracking.max_tracks),
     .range = {1, 1'000'000}, .unit = "tracks",
     .help = "The most tracks followed at once."},
    {.key = "smoothing.max_gap_s", .field = FIELD(smoothing.max_gap_s), .range = {0, 60}, .unit = "s",
     .needs_restart = true,
     .help = "With --smooth, the longest gap across which a track is joined to one that carries its motion on."},
    {.key = "recording.pictures", .field = FIELD(recording.pictures),
     .choices = {"none", "previews", "clips", "everything"},
     .help = "What a recording keeps of the pictures. Like all of this section, it is read when one starts."},
    {.key = "recording.pre_roll_s", .field = FIELD(recording.pre_roll_s), .range = {0, 600}, .unit = "s",
     .help = "A clip begins at least this long before a track."},
    {.key = "recording.post_roll_s", .field = FIELD(recording.post_roll_s), .range = {0, 600}, .unit = "s",
     .help = "A clip ends at least this long after a track."},
    {.key = "recording.segment_s", .field = FIELD(recording.segment_s), .range = {0.1, 600}, .unit = "s",
     .help = "The length of a file of pictures. One of compressed video runs on to the next key frame."},
    {.key = "recording.queue_mb", .field = FIELD(recording.queue_mb), .range = {1, 1'000'000}, .unit = "MiB",
     .help = "Memory for what waits for the disk. Live, pictures are left out once it is half full."},
    {.key = "recording.reserve_gb", .field = FIELD(recording.reserve_gb), .range = {0, 1e6}, .unit = "GB",
     .help = "Recording stops when the disk has no more than this free."},
    {.key = "recording.max_age_days", .field = FIELD(recording.max_age_days), .range = {0, 36'500},
     .unit = "days", .help = "A recording deletes its own parts once they are this old; 0 keeps all."},
    {.key = "recording.max_size_gb", .field = FIELD(recording.max_size_gb), .range = {0, 1e6}, .unit = "GB",
     .help = "A recording deletes its oldest pictures, then its oldest steps, to stay this small; 0 keeps all."},
    {.key = "monitoring.enabled", .field = FIELD(monitoring.enabled), .needs_restart = true,
     .help = "Sample the load of the CPU and the GPU in a live run, for charts, metrics and the GPU's alert."},
    {.key = "monitoring.update_rate_hz", .field = FIELD(monitoring.update_rate_hz),
     .range = {0.1, 100}, .unit = "Hz",
     .help = "How often the console's charts take a sample."},
    {.key = "monitoring.history_size", .field = FIELD(monitoring.history_size),
     .range = {2, 100'000}, .unit = "samples",
     .help = "Samples that the console's charts keep."},
    {.key = "profiling.enabled", .field = FIELD(profiling.enabled), .needs_restart = true,
     .help = "Write a trace of the engine's stages and queues, which Perfetto opens."},
    {.key = "profiling.output_dir", .field = FIELD(profiling.output_dir), .needs_restart = true,
     .help = "The folder for those traces."},
    {.key = "alerts.enabled", .field = FIELD(alerts.enabled),
     .help = "Whether any alert is raised, those of zones included."},
    {.key = "alerts.fps.warning_threshold", .field = FIELD(alerts.fps.warning),
     .range = {0, 10000}, .unit = "1/s",
     .help = "A lower frame rate is a warning. Scaled down where the target rate is no higher."},
    {.key = "alerts.fps.critical_threshold", .field = FIELD(alerts.fps.critical),
     .range = {0, 10000}, .unit = "1/s", .help = "A lower frame rate is critical."},
    {.key = "alerts.latency_ms.warning_threshold", .field = FIELD(alerts.latency_ms.warning),
     .range = {0.1, 100'000}, .unit = "ms", .help = "A higher median latency is a warning."},
    {.key = "alerts.latency_ms.critical_threshold", .field = FIELD(alerts.latency_ms.critical),
     .range = {0.1, 100'000}, .unit = "ms", .help = "A higher median latency is critical."},
    {.key = "alerts.gpu_utilization.warning_threshold", .field = FIELD(alerts.gpu_utilization.warning),
     .range = {1, 101}, .unit = "%", .help = "This GPU load or more is a warning; 101 is never reached."},
    {.key = "alerts.gpu_utilization.critical_threshold", .field = FIELD(alerts.gpu_utilization.critical),
     .range = {1, 101}, .unit = "%", .help = "This GPU load or more is critical; 101 is never reached."},
    {.key = "alerts.hold_s", .field = FIELD(alerts.hold_s), .range = {0, 3600}, .unit = "s",
     .help = "How long a limit must be passed before its alert opens, and a cause gone before it clears."},
    {.key = "alerts.camera_lost_s", .field = FIELD(alerts.camera_lost_s), .range = {0.1, 3600}, .unit = "s",
     .help = "A camera that sends no frame for this long is lost."},
    {.key = "alerts.noisy_blobs", .field = FIELD(alerts.noisy_blobs),
     .range = {1, 1'000'000}, .unit = "blobs",
     .help = "A camera is noisy when its blobs outnumber the tracks by more than this."},
    {.key = "alerts.actions", .field = FIELD(outlets.alerts.actions), .form = kActionsForm, .needs_restart = true,
     .help = "Where `track` and the console send alerts: `log`, `webhook` or `email`."},
    {.key = "alerts.delivery.timeout_s", .field = FIELD(outlets.alerts.timeout_s), .range = {0.1, 600},
     .unit = "s", .needs_restart = true, .help = "The longest that one try at a webhook or an e-mail may take."},
    {.key = "alerts.delivery.retries", .field = FIELD(outlets.alerts.retries), .range = {0, 100},
     .needs_restart = true, .help = "Further tries after one has failed. The wait doubles from 1 s up to a minute."},
    {.key = "alerts.delivery.max_per_minute", .field = FIELD(outlets.alerts.max_per_minute),
     .range = {0.01, 100'000}, .unit = "1/min", .needs_restart = true,
     .help = "The most messages for each webhook or e-mail action. The next one says how many were held back."},
    {.key = "alerts.delivery.ca_file", .field = FIELD(outlets.alerts.ca_file), .form = kOptionalPathForm,
     .needs_restart = true, .help = "The certificates to trust for webhooks and e-mail, in place of the system's."},
    {.key = "alerts.email.server", .field = FIELD(outlets.alerts.mail.server), .form = kMailServerForm,
     .needs_restart = true, .help = "The mail server. Without one, no e-mail is sent."},
    {.key = "alerts.email.security", .field = FIELD(outlets.alerts.mail.security), .choices = {"tls", "none"},
     .needs_restart = true, .help = "`tls` sends nothing unless the server proves who it is; `none` is for a local relay."},
    {.key = "alerts.email.sender", .field = FIELD(outlets.alerts.mail.sender), .form = kMailboxForm,
     .needs_restart = true, .help = "The address that e-mails come from."},
    {.key = "alerts.email.user", .field = FIELD(outlets.alerts.mail.user), .form = kOptionalTextForm,
     .needs_restart = true, .help = "The login at the mail server, where it needs one."},
    {.key = "alerts.email.password_file", .field = FIELD(outlets.alerts.mail.password_file),
     .form = kOptionalPathForm, .needs_restart = true, .help = "A file that holds that login's password."},
    {.key = "outlets.json_lines", .field = FIELD(outlets.json_lines), .form = kOptionalPathForm,
     .needs_restart = true, .help = "A file to which steps and alerts are added as lines of JSON; - for standard output."},
    {.key = "outlets.prometheus.enabled", .field = FIELD(outlets.prometheus.enabled), .needs_restart = true,
     .help = "Serve the run's figures at /metrics."},
    {.key = "outlets.prometheus.listen", .field = FIELD(outlets.prometheus.listen), .form = kListeningForm,
     .needs_restart = true, .help = "Where. It asks for no login, so think before you leave the loopback."},
    {.key = "outlets.mqtt.broker", .field = FIELD(outlets.mqtt.broker), .form = kBrokerForm,
     .needs_restart = true, .help = "The MQTT broker that gets tracks and alerts."},
    {.key = "outlets.mqtt.topic", .field = FIELD(outlets.mqtt.topic), .form = kTopicForm, .needs_restart = true,
     .help = "They go to TOPIC/tracks and TOPIC/alerts."},
    {.key = "outlets.mqtt.qos", .field = FIELD(outlets.mqtt.qos), .range = {0, 2}, .needs_restart = true,
     .help = "The quality of service for tracks. Alerts have at least 1."},
    {.key = "outlets.mqtt.user", .field = FIELD(outlets.mqtt.user), .form = kOptionalTextForm,
     .needs_restart = true, .help = "The login at the broker, where it needs one."},
    {.key = "outlets.mqtt.password_file", .field = FIELD(outlets.mqtt.password_file), .form = kOptionalPathForm,
     .needs_restart = true, .help = "A file that holds that login's password."},
    {.key = "outlets.mqtt.ca_file", .field = FIELD(outlets.mqtt.ca_file), .form = kOptionalPathForm,
     .needs_restart = true, .help = "The certificates to trust for an mqtts:// broker, in place of the system's."},
  };
  return table;
}
// clang-format on

const Knob* find_knob(std::string_view key) {
  const auto found = std::ranges::find(knobs(), key, &Knob::key);
  return found == knobs().end() ? nullptr : &*found;
}

Settings with_live_knobs(Settings running, const Settings& wanted) {
  for (const Knob& knob : knobs()) {
    if (!knob.needs_restart) knob.copy(wanted, running);
  }
  return running;
}

}  // namespace voxwatch
