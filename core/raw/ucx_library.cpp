#include "core/raw/ucx_library.h"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>

namespace voxwatch {
namespace {

// UCX reads these as it is loaded, and from nowhere but the environment. The user's own values win.
constexpr std::pair<const char*, const char*> kManners[] = {
    {"UCX_HANDLE_ERRORS", "none"},  // these two would take signals
    {"UCX_DEBUG_SIGNO", "0"},
    {"UCX_MEM_EVENTS", "no"},  // it would patch mmap and malloc; pictures are registered by hand instead
    {"UCX_MEMTYPE_CACHE", "no"},
    {"UCX_MODULES", "^cuda,gda,rocm,ze"},  // frames land in the host's memory
    {"UCX_VFS_ENABLE", "no"},
    {"UCX_LOG_FILE", "stderr"},  // standard output is for results
    {"UCX_LOG_LEVEL", "fatal"},  // a lost peer is reported once, in our words
};

template <class Function>
void find(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw std::runtime_error(std::string("this UCX is too old: it lacks ") + name);
}

Ucp load() {
  for (const auto& [name, value] : kManners) setenv(name, value, 0);
  void* const library = dlopen("libucp.so.0", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(std::string("raw frames need UCX: ") + dlerror());
  Ucp functions;
#define VOXWATCH_UCP_FIND(name) find(library, "ucp_" #name, functions.name);
  VOXWATCH_UCP_FUNCTIONS(VOXWATCH_UCP_FIND)
#undef VOXWATCH_UCP_FIND
  find(library, "ucs_status_string", functions.status_string);
  return functions;
}

}  // namespace

const Ucp& ucp() {
  static const Ucp functions = load();
  return functions;
}

void require_ok(ucs_status_t status, const char* do_this) {
  if (status != UCS_OK)
    throw std::runtime_error(std::string("UCX cannot ") + do_this + ": " + ucp().status_string(status));
}

}  // namespace voxwatch
