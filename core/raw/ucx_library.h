// UCX's functions. The library is loaded at the first call, as loading it takes time and changes the whole
// process. Any thread.
#pragma once

#include <ucp/api/ucp.h>

namespace voxwatch {

// clang-format off
#define VOXWATCH_UCP_FUNCTIONS(EACH)                                                                        \
  EACH(config_read) EACH(config_modify) EACH(config_release) EACH(init_version) EACH(cleanup)               \
  EACH(mem_map) EACH(mem_unmap) EACH(worker_create) EACH(worker_destroy) EACH(worker_progress)              \
  EACH(worker_get_efd) EACH(worker_arm) EACH(worker_set_am_recv_handler) EACH(listener_create)              \
  EACH(listener_reject) EACH(listener_destroy) EACH(ep_create) EACH(ep_query) EACH(ep_close_nbx)            \
  EACH(am_send_nbx) EACH(am_recv_data_nbx) EACH(am_data_release) EACH(request_check_status)                 \
  EACH(request_free)
// clang-format on

struct Ucp {
#define VOXWATCH_UCP_MEMBER(name) decltype(&ucp_##name) name = nullptr;
  VOXWATCH_UCP_FUNCTIONS(VOXWATCH_UCP_MEMBER)
#undef VOXWATCH_UCP_MEMBER
  decltype(&ucs_status_string) status_string = nullptr;
};

// Throws std::runtime_error where the library is missing.
const Ucp& ucp();

// Throws std::runtime_error, as "UCX cannot DO THIS: why".
void require_ok(ucs_status_t status, const char* do_this);

}  // namespace voxwatch
