# The settings that decide speed and what happens under load, each at its default. Copy this file, change what
# you need, and pass it with --config. It wins over the site's own settings, so delete what you leave alone.
# `voxwatch tune` finds the fastest values for a machine, and docs/settings.md gives every range.

system:
  backend: auto        # cuda where there is a device, else cpu
  target_fps: 30       # steps a second; more than the cameras' rate gains nothing
  max_latency_ms: 50   # the budget that the console's chart marks

gpu:
  device_id: 0
  cuda:
    threads_per_block: 128
    blocks_per_sm: 8   # of the carving grid
    use_graphs: true   # fewer launches
  streams:
    num_streams: 4     # one frame's upload overlaps another's kernels
    batch_size: 1      # each stream holds this many frames on the GPU
  memory:
    use_pinned: true   # the fastest upload; turn it off where memory cannot be locked
    pinned_pool_mb: 0  # an upper bound; 0 sets none

cpu:
  threads:
    num_threads: auto  # set a number to leave cores to other programs
    affinity: none     # compact or scatter pins the workers
  numa:                # only for machines of several sockets; `voxwatch doctor` names the GPU's node
    enabled: false
    preferred_node: 0
    interleave_memory: false

memory:
  pool: {num_buffers: 0, max_pool_size_gb: 0}  # upper bounds, not allocations; 0 sets none
  ring_buffer:
    capacity: 3        # frames that may wait for each camera; live, a full queue drops its oldest

capture:
  decoder: auto        # NVDEC on CUDA, else software

# What a live run gives up when there is too much work. An offline run only takes longer.
pipeline:
  frame_dropping:
    enabled: true
    target_latency_ms: 50
    max_drop_rate: 0.3     # of any one camera's frames
    priority_cameras: []   # names or numbers; these lose none on purpose
  load_balancing:
    strategy: dynamic      # or static, or round_robin
    rebalance_threshold: 0.2
    rebalance_interval_s: 10
    migration_enabled: true
    pinned: {}             # as in {north: cpu}
  priority_scheduling:     # by each camera's role; the lowest is shed first
    enabled: true
    priorities: {tracking_cameras: 10, verification_cameras: 5, monitoring_cameras: 1}
    preemption_enabled: true

adaptive:
  quality:
    enabled: true
    min_scale: 0.5         # raise it where objects are only a pixel or two wide
    max_scale: 1
    adjustment_rate: 0.1
  resources: {enabled: true, min_streams: 2, max_streams: 8}

monitoring:
  enabled: true        # sample the load of the CPU and the GPU
  update_rate_hz: 10   # these two are for the console's charts
  history_size: 300

profiling:
  enabled: false       # a trace for Perfetto, written to profiling.output_dir

network:               # used only where a camera names a node, or with `serve`
  endpoint: "127.0.0.1:7460"   # beyond loopback it needs a certificate
  # certificate: keys/engine.pem
  serve: false         # let consoles attach
  transport: tcp       # or udp, or shared_memory within one machine
  fallback: tcp
  compression: {algorithm: lz4, level: 1, threshold_kb: 4}
  batching: {enabled: true, max_batch_size: 100, adaptive_sizing: true}

alerts:
  enabled: true
  hold_s: 2            # a limit must be passed this long, which keeps blips quiet
  fps: {warning_threshold: 25, critical_threshold: 20}
  latency_ms: {warning_threshold: 60, critical_threshold: 80}
  gpu_utilization: {warning_threshold: 98, critical_threshold: 100}
  # Nothing leaves the machine until you name a way. Try yours with `voxwatch alerts test --config FILE`.
  actions:
    # - {type: log, file: alerts.log}
    # - {type: webhook, url: "https://example.org/voxwatch"}
    # - {type: email, level: critical, recipients: [watch@example.org]}
  delivery: {timeout_s: 10, retries: 3, max_per_minute: 10}
  # email: {server: "smtp://mail.example.org:587", sender: voxwatch@example.org, user: voxwatch, password_file: mail.txt}

outlets:
  prometheus: {enabled: false, listen: "127.0.0.1:9464"}
  # json_lines: run.jsonl
  # mqtt: {broker: "mqtts://broker.example.org", topic: voxwatch}
