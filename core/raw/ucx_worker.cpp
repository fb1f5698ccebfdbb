#include "core/raw/ucx_worker.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace voxwatch::raw {
namespace {

// The user's UCX_ variables win over these.
constexpr std::pair<const char*, const char*> kDefaults[] = {
    {"SOCKADDR_TLS_PRIORITY", "tcp"},  // one listener, wherever the pixels then go
    {"TCP_CM_REUSEADDR", "y"},         // an engine may restart at once
    {"TCP_BRIDGE_ENABLE", "y"},
    {"RCACHE_ENABLE", "n"},  // it needs hooks in malloc
    // No way that goes through a buffer: pixels are read across (cma, RDMA), or written from the socket
    // (TCP).
    {"TLS", "^posix,sysv,self"},
    {"PROTOS", "^rndv/am*"},
    // UCX denies those ways to a link that must outlive its peer, as it cannot revoke a transfer's memory. A
    // channel's worker goes before its pictures do, which comes to the same.
    {"RNDV_PIPELINE_ERROR_HANDLING", "y"},
    {"CMA_MEMORY_INVALIDATE", "y"},
    {"CMA_SEG_SIZE", "4M"},
};

}  // namespace

Bell::Bell() : file_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (file_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Bell::~Bell() {
  close(file_);
}

void Bell::ring() const {
  eventfd_write(file_, 1);
}

void Bell::wait(milliseconds most, int file) const {
  pollfd files[] = {{.fd = file_, .events = POLLIN}, {.fd = file, .events = POLLIN}};
  eventfd_t rings = 0;
  if (poll(files, std::size(files), static_cast<int>(most.count())) > 0 && files[0].revents != 0)
    eventfd_read(file_, &rings);
}

Context::Context(const UcxOptions& options) {
  ucp_config_t* config = nullptr;
  require_ok(ucp().config_read(nullptr, nullptr, &config), "read its UCX_ variables");
  const std::unique_ptr<ucp_config_t, decltype(Ucp::config_release)> owner(config, ucp().config_release);
  for (const auto& [name, value] : kDefaults) {
    if (std::getenv((std::string("UCX_") + name).c_str()) == nullptr)
      require_ok(ucp().config_modify(config, name, value), "take an option");
  }
  for (const auto& [name, value] : options)
    require_ok(ucp().config_modify(config, name.c_str(), value.c_str()), "take an option");
  const ucp_params_t wanted{.field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED,
                            .features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP,
                            .mt_workers_shared = 1};
  require_ok(ucp().init_version(UCP_API_MAJOR, UCP_API_MINOR, &wanted, config, &context_), "start");
}

Context::~Context() {
  ucp().cleanup(context_);
}

Worker::Worker(std::shared_ptr<Context> context) : context_(std::move(context)) {
  const ucp_worker_params_t wanted{.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                   .thread_mode = UCS_THREAD_MODE_SERIALIZED};
  require_ok(ucp().worker_create(context_->get(), &wanted, &worker_), "make a worker");
  const ucs_status_t status = ucp().worker_get_efd(worker_, &events_);
  if (status != UCS_OK) ucp().worker_destroy(worker_);
  require_ok(status, "wait for events");
}

Worker::~Worker() {
  ucp().worker_destroy(worker_);
}

bool Worker::progress() const {
  return ucp().worker_progress(worker_) != 0;
}

void Worker::sleep(milliseconds most, const Bell& bell) const {
  const ucs_status_t status = ucp().worker_arm(worker_);
  if (status != UCS_ERR_BUSY) bell.wait(most, status == UCS_OK ? events_ : -1);
}

}  // namespace voxwatch::raw
