// The value of every knob; the initialisers are the defaults. knobs.cpp gives each its key, unit, range and
// help. Settings are validated when they are loaded and never change afterwards, so any thread may read them.
#pragma once

#include <cstdint>
#include <string>

namespace voxwatch {

enum class BackendChoice : std::uint8_t { kAuto, kCuda, kCpu };
enum class NoiseScope : std::uint8_t { kTile, kFrame };
enum class ObjectModel : std::uint8_t { kPoint, kBody };
enum class Affinity : std::uint8_t { kNone, kCompact, kScatter };
enum class DecoderChoice : std::uint8_t { kAuto, kNvdec, kSoftware };
enum class PictureLevel : std::uint8_t { kNone, kPreviews, kClips, kEverything };
enum class RtspTransport : std::uint8_t { kTcp, kUdp };
enum class CaptureTime : std::uint8_t { kAuto, kArrival };
enum class Balancing : std::uint8_t { kStatic, kRoundRobin, kDynamic };
enum class MailSecurity : std::uint8_t { kTls, kNone };
enum class Transport : std::uint8_t { kSharedMemory, kTcp, kUdp };
enum class Fallback : std::uint8_t { kNone, kTcp, kUdp };
enum class Compression : std::uint8_t { kNone, kLz4 };

struct SystemSettings {
  BackendChoice backend = BackendChoice::kAuto;
  double target_fps = 30;
  double max_latency_ms = 50;
};

struct GpuSettings {
  int device_id = 0;
  int threads_per_block = 128;
  int blocks_per_sm = 8;
  int num_streams = 4;
  int batch_size = 1;
  bool use_graphs = true;
  bool use_pinned = true;
};

struct PlacementSettings {
  Affinity affinity = Affinity::kNone;
  bool numa = false;
  int preferred_node = 0;
  bool interleave_memory = false;
};

struct ProfilingSettings {
  bool enabled = false;
  std::string output_dir = ".";
};

struct LiveSettings {
  RtspTransport rtsp_transport = RtspTransport::kTcp;
  CaptureTime capture_time = CaptureTime::kAuto;
  double stall_s = 2;
  double max_backoff_s = 2;
  double deadline_ms = 100;
};

// Upper bounds on the pictures held in host memory; 0 is `auto`, which sets none.
struct PoolSettings {
  int pinned_pool_mb = 0;
  int num_buffers = 0;
  double max_pool_size_gb = 0;
};

struct DroppingSettings {
  bool enabled = true;
  double target_latency_ms = 50;
  double max_drop_rate = 0.3;
  std::string priority_cameras = "[]";  // a YAML list of names or numbers
};

struct BalancingSettings {
  Balancing strategy = Balancing::kDynamic;
  double rebalance_threshold = 0.2;
  double rebalance_interval_s = 10;
  bool migration_enabled = true;
  bool all_workers = true;
  std::string pinned = "{}";  // a YAML map from a camera's name to a worker's
};

struct PrioritySettings {
  bool enabled = true;
  int tracking = 10, verification = 5, monitoring = 1;
  bool preemption_enabled = true;
};

struct QualitySettings {
  bool enabled = true;
  double min_scale = 0.5, max_scale = 1;
  double target_fps = 0;  // 0 is `auto`: system.target_fps
  double adjustment_rate = 0.1;
  double gpu_threshold = 95;
};

struct StreamSettings {
  bool enabled = true;
  int min_streams = 2, max_streams = 8;
};

// These act in live runs only.
struct AdaptiveSettings {
  QualitySettings quality;
  DroppingSettings dropping;
  PrioritySettings priorities;
  BalancingSettings balancing;
  StreamSettings streams;
};

struct MotionSettings {
  int binning = 1;
  NoiseScope noise_scope = NoiseScope::kTile;
  double threshold_sigma = 3;
  double peak_sigma = 7;
  double clip_sigma = 3;
  double min_noise = 2;
  double learning_rate = 0.02;
  int warm_up_frames = 5;
  int merge_px = 2;
  int min_area_px = 1;
  double max_lit_share = 0.02;
  double shake_px = 0.5;
  double settle_s = 0.3;
};

struct FaintSettings {
  bool enabled = false;
};

struct CarvingSettings {
  double tolerance_px = 3;
  int min_cameras = 2;
  double agreement = 0.5;
  int enough_cameras = 6;
  int max_cells = 1'000'000;
};

struct ObjectSettings {
  ObjectModel model = ObjectModel::kPoint;
  double merge_m = 0.2;
};

struct TrackingSettings {
  double max_speed_mps = 30;
  double cruise_jerk = 2;
  double turn_jerk = 20;
  double gate_sigma = 5;
  int confirm_steps = 5;
  double coast_s = 1.5;
  int max_tracks = 4000;
  double false_alarms_per_hour = 0.1;
  bool refine_aim = true;
};

struct SmoothingSettings {
  double max_gap_s = 3;
};

struct RecordingSettings {
  PictureLevel pictures = PictureLevel::kPreviews;
  double pre_roll_s = 2;
  double post_roll_s = 2;
  double segment_s = 5;
  int queue_mb = 256;
  double reserve_gb = 1;
  double max_age_days = 0;  // these two keep all at 0
  double max_size_gb = 0;
};

struct MonitoringSettings {
  bool enabled = true;
  double update_rate_hz = 10;
  int history_size = 300;
};

struct Thresholds {
  double warning = 0, critical = 0;
};

struct AlertSettings {
  bool enabled = true;
  Thresholds fps{25, 20};
  Thresholds latency_ms{60, 80};
  Thresholds gpu_utilization{98, 100};
  double hold_s = 2;
  double camera_lost_s = 3;
  int noisy_blobs = 200;
};

struct MailSettings {
  std::string server;
  std::string sender = "voxwatch@localhost";
  std::string user, password_file;
  MailSecurity security = MailSecurity::kTls;
};

struct DeliverySettings {
  std::string actions = "[]";  // a YAML list
  double timeout_s = 10;
  int retries = 3;
  double max_per_minute = 10;
  std::string ca_file;
  MailSettings mail;
};

struct PrometheusSettings {
  bool enabled = false;
  std::string listen = "127.0.0.1:9464";
};

struct MqttSettings {
  std::string broker;  // none where it is empty
  std::string topic = "voxwatch";
  std::string user, password_file, ca_file;
  int qos = 0;
};

// What leaves the machine.
struct OutletSettings {
  DeliverySettings alerts;
  PrometheusSettings prometheus;
  MqttSettings mqtt;
  std::string json_lines;
};

struct BatchingSettings {
  bool enabled = true;
  int max_batch_size = 100;
  double max_delay_ms = 5;
  bool adaptive_sizing = true;
};

struct CompressionSettings {
  Compression algorithm = Compression::kLz4;
  int level = 1;
  double threshold_kb = 4;
};

struct MulticastSettings {
  bool enabled = false;
  std::string group = "239.255.0.1";
  int port = 8890;
  int ttl = 1;
  std::string interface_name;
};

// Frames that cross the network whole.
struct RawSettings {
  std::string nodes = "[]";  // a YAML list of names
  int port = 7461;
  std::string rdma_device;
  int rdma_port = 1;
  int gid_index = -1;  // UCX chooses
  int qp_depth = 0;    // 0 is `auto`
};

struct NetworkSettings {
  std::string endpoint = "127.0.0.1:7460";
  Transport transport = Transport::kTcp;
  Fallback fallback = Fallback::kTcp;
  std::string certificate;  // a file with the key, the certificate and the authority's
  bool insecure = false;
  bool serve = false;
  bool allow_changes = false;
  bool ptp = false;
  double preview_rate_hz = 5;
  double overload = 0.9;
  BatchingSettings batching;
  CompressionSettings compression;
  MulticastSettings multicast;
  RawSettings raw;
};

struct Settings {
  SystemSettings system;
  GpuSettings gpu;
  int cpu_threads = 0;  // 0 is `auto`: one for each core
  PlacementSettings placement;
  int ring_capacity = 3;
  DecoderChoice decoder = DecoderChoice::kAuto;
  LiveSettings live;
  PoolSettings pool;
  AdaptiveSettings adaptive;
  MotionSettings motion;
  FaintSettings faint;
  CarvingSettings carving;
  ObjectSettings objects;
  TrackingSettings tracking;
  SmoothingSettings smoothing;
  RecordingSettings recording;
  MonitoringSettings monitoring;
  ProfilingSettings profiling;
  AlertSettings alerts;
  OutletSettings outlets;
  NetworkSettings network;
};

}  // namespace voxwatch
