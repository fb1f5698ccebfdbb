# shellcheck shell=bash
# Where the toolchain lives, and how to enter it. For bash to source; sourcing alone changes nothing.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/voxwatch
# Links are resolved, as the compiler cache knows an environment by its path.
environment=$(readlink -m "$cache/env-$(sha256sum <"$root/packaging/environment.yml" | cut -c1-12)")

# Installs the environment where it is missing, and activates it in this shell.
enter_environment() {
  "$root/packaging/install-environment" </dev/null >&2
  # Another toolchain's flags would be mixed in, and would miss the compiler cache.
  unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH PKG_CONFIG_PATH \
    CUDACXX CUDAHOSTCXX CUDA_PATH CUDAToolkit_ROOT NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS
  export CONDA_PREFIX=$environment PATH=$environment/bin:$PATH
  local script
  set +eu # the packages' scripts are not written for these
  for script in "$environment"/etc/conda/activate.d/*.sh; do
    # shellcheck source=/dev/null
    source "$script" >&2
  done
  set -eu
  # Paths below the checkout are hashed as relative ones, so a clone in another folder hits the same cache.
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

# One job for each core, as far as the memory goes: a file with Qt and VTK, or with Eigen, takes up to 1.5 GB.
parallel_jobs() {
  local free_kb limit_bytes jobs
  free_kb=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
  limit_bytes=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true) # a container's share
  if [[ $limit_bytes =~ ^[0-9]+$ ]] && ((limit_bytes / 1024 < free_kb)); then free_kb=$((limit_bytes / 1024)); fi
  jobs=$((free_kb / 1500000))
  if ((jobs > $(nproc))); then jobs=$(nproc); fi
  echo $((jobs < 1 ? 1 : jobs))
}
