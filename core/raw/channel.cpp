#include "core/raw/channel.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <format>

#include "core/files/input_error.h"

namespace voxwatch::raw {
namespace {

constexpr unsigned kMessageId = 0;
constexpr std::size_t kMostUnread = 256;

ucs_sock_addr_t socket_address(const Route& route) {
  return {reinterpret_cast<const sockaddr*>(&route.address), route.address_bytes};
}

Broken failure_of(ucs_status_t status) {
  return Broken(ucp().status_string(status));
}

// UCX's sockets pass to any program that this one starts, which would then hold the port after the run.
void keep_from_children(const Route& listener) {
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unlisted)) {
    const int file = std::stoi(entry.path().filename());
    sockaddr_storage address{};
    socklen_t bytes = sizeof address;
    if (getsockname(file, reinterpret_cast<sockaddr*>(&address), &bytes) == 0 &&
        bytes == listener.address_bytes && std::memcmp(&address, &listener.address, bytes) == 0) {
      fcntl(file, F_SETFD, FD_CLOEXEC);
    }
  }
}

}  // namespace

Channel::Registered::~Registered() {
  for (const auto& [first, buffer] : buffers) ucp().mem_unmap(context->get(), buffer.first);
}

Channel::Channel(const std::shared_ptr<Context>& context, const Route& to)
    : registered_{context}, worker_(context) {
  open({.field_mask = UCP_EP_PARAM_FIELD_FLAGS | UCP_EP_PARAM_FIELD_SOCK_ADDR,
        .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
        .sockaddr = socket_address(to)});
}

Channel::Channel(const std::shared_ptr<Context>& context, ucp_conn_request_h caller)
    : registered_{context}, worker_(context) {
  open({.field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST, .conn_request = caller});
}

void Channel::open(ucp_ep_params_t parameters) {
  const ucp_am_handler_param_t handler{
      .field_mask =
          UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG,
      .id = kMessageId,
      .cb =
          [](void* self, const void* header, std::size_t header_bytes, void* data, std::size_t bytes,
             const ucp_am_recv_param_t* how) {
            return static_cast<Channel*>(self)->take({static_cast<const char*>(header), header_bytes}, data,
                                                     bytes,
                                                     (how->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) != 0);
          },
      .arg = this};
  require_ok(ucp().worker_set_am_recv_handler(worker_.get(), &handler), "receive");
  parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
  parameters.err_mode = UCP_ERR_HANDLING_MODE_PEER;
  parameters.err_handler = {
      [](void* self, ucp_ep_h, ucs_status_t status) { static_cast<Channel*>(self)->failure_ = status; },
      this};
  require_ok(ucp().ep_create(worker_.get(), &parameters, &endpoint_), "connect");
}

Channel::~Channel() {
  constexpr milliseconds kMostClosing{200};
  decline();
  const ucp_request_param_t at_once{.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                    .flags = UCP_EP_CLOSE_FLAG_FORCE};
  const Clock::time_point until = Clock::now() + kMostClosing;
  for (void* request : {ucp().ep_close_nbx(endpoint_, &at_once), request_}) {
    if (!UCS_PTR_IS_PTR(request)) continue;
    while (ucp().request_check_status(request) == UCS_INPROGRESS && Clock::now() < until) worker_.progress();
    ucp().request_free(request);
  }
}

ucs_status_t Channel::take(std::string_view header, void* data, std::size_t bytes, bool rendezvous) {
  std::optional<Message> message = decode(header);
  const FrameHeader* frame = message ? std::get_if<FrameHeader>(&*message) : nullptr;
  const bool fits = frame != nullptr ? rendezvous && !offer_ : !rendezvous && bytes == 0;
  if (!message || !fits || inbox_.size() >= kMostUnread) {
    ++refused_;
    return UCS_OK;
  }
  heard_ = Clock::now();
  if (frame == nullptr) {
    inbox_.push_back(std::move(*message));
    return UCS_OK;
  }
  offer_ = Offer{*frame, bytes};
  offered_ = data;
  return UCS_INPROGRESS;
}

void Channel::turn(milliseconds most, const Bell& bell) {
  const Clock::time_point heard_before = heard_;
  const bool busy = worker_.progress();
  if (end_move() || !inbox_.empty()) return;
  if (failure_ != UCS_OK) throw failure_of(failure_);
  if (!busy && heard_ == heard_before) worker_.sleep(most, bell);
}

void Channel::send_bytes(const std::string& bytes) {
  if (failure_ != UCS_OK) return;
  const ucp_request_param_t how{.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                .flags = UCP_AM_SEND_FLAG_EAGER | UCP_AM_SEND_FLAG_COPY_HEADER};
  void* const request =
      ucp().am_send_nbx(endpoint_, kMessageId, bytes.data(), bytes.size(), nullptr, 0, &how);
  if (UCS_PTR_IS_ERR(request)) failure_ = UCS_PTR_STATUS(request);
  if (UCS_PTR_IS_PTR(request)) ucp().request_free(request);  // it still goes
}

std::optional<Message> Channel::receive() {
  if (inbox_.empty()) return std::nullopt;
  Message message = std::move(inbox_.front());
  inbox_.pop_front();
  return message;
}

ucp_request_param_t Channel::parameters_for(const Picture& picture, const PicturePool* pool) {
  ucp_request_param_t how{.op_attr_mask = UCP_OP_ATTR_FIELD_MEMORY_TYPE, .memory_type = UCS_MEMORY_TYPE_HOST};
  if (pool == nullptr) return how;
  auto found = registered_.buffers.find(picture.pixels.get());
  if (found == registered_.buffers.end()) {
    const ucp_mem_map_params_t buffer{.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                                    UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                                    UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE,
                                      .address = picture.pixels.get(),
                                      .length = picture.format.bytes(),
                                      .memory_type = UCS_MEMORY_TYPE_HOST};
    ucp_mem_h handle = nullptr;
    require_ok(ucp().mem_map(registered_.context->get(), &buffer, &handle), "register a picture's memory");
    found = registered_.buffers.try_emplace(picture.pixels.get(), handle, *pool).first;
  }
  how.op_attr_mask |= UCP_OP_ATTR_FIELD_MEMH;
  how.memh = found->second.first;
  return how;
}

void Channel::send_frame(const FrameHeader& header, Picture picture, const PicturePool* pool) {
  ucp_request_param_t how = parameters_for(picture, pool);
  how.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
  how.flags = UCP_AM_SEND_FLAG_RNDV;
  frame_header_ = encode(header);
  void* const request = ucp().am_send_nbx(endpoint_, kMessageId, frame_header_.data(), frame_header_.size(),
                                          picture.pixels.get(), picture.format.bytes(), &how);
  begin_move(request, std::move(picture));
}

void Channel::fetch(Picture picture, const PicturePool* pool) {
  const ucp_request_param_t how = parameters_for(picture, pool);
  offer_.reset();
  void* const request = ucp().am_recv_data_nbx(worker_.get(), std::exchange(offered_, nullptr),
                                               picture.pixels.get(), picture.format.bytes(), &how);
  begin_move(request, std::move(picture));
}

void Channel::decline() {
  offer_.reset();
  if (offered_ != nullptr) ucp().am_data_release(worker_.get(), std::exchange(offered_, nullptr));
}

void Channel::begin_move(ucs_status_ptr_t request, Picture picture) {
  if (UCS_PTR_IS_ERR(request)) throw failure_of(UCS_PTR_STATUS(request));
  request_ = request;
  if (moving()) moving_ = std::move(picture);
}

bool Channel::end_move() {
  const ucs_status_t status = moving() ? ucp().request_check_status(request_) : UCS_INPROGRESS;
  if (status == UCS_INPROGRESS) return false;
  if (status != UCS_OK) {
    failure_ = status;  // and it stays moving, so that nobody takes the picture for whole
    return false;
  }
  ucp().request_free(std::exchange(request_, nullptr));
  moving_ = {};
  heard_ = Clock::now();
  return true;
}

std::string Channel::transport() const {
  std::array<ucp_transport_entry_t, 16> entries{};
  ucp_ep_attr_t facts{.field_mask = UCP_EP_ATTR_FIELD_TRANSPORTS,
                      .transports = {entries.data(), entries.size(), sizeof(ucp_transport_entry_t)}};
  if (ucp().ep_query(endpoint_, &facts) != UCS_OK) return {};
  // UCX gives large transfers to its fastest lane. The others carry headers, or keep the connection alive.
  std::pair<int, std::string> best;
  for (const ucp_transport_entry_t& entry : std::span(entries).first(facts.transports.num_entries)) {
    const std::string_view name = entry.transport_name, device = entry.device_name;
    if (device == "memory") {
      best = std::max(best, {3, std::format("shared memory ({})", name)});
    } else if (name != "tcp") {
      best = std::max(best, {2, std::format("rdma ({})", device)});
    } else if (!device.empty()) {
      best = std::max(best, {1, std::format("tcp ({})", device)});
    }
  }
  return best.second;
}

Doorway::Doorway(const NetworkSettings& settings)
    : route_(listening_route(settings)),
      context_(std::make_shared<Context>(route_.options)),
      worker_(context_) {
  const ucp_listener_params_t wanted{
      .field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR | UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
      .sockaddr = socket_address(route_),
      .conn_handler = {[](ucp_conn_request_h caller, void* self) {
                         static_cast<Doorway*>(self)->callers_.push_back(caller);
                       },
                       this}};
  if (const ucs_status_t status = ucp().listener_create(worker_.get(), &wanted, &listener_);
      status != UCS_OK) {
    throw InputError(std::format("cannot listen for grabbers at {}: {}. Choose another network.raw.port",
                                 raw_endpoint(settings),
                                 status == UCS_ERR_BUSY ? "the port is taken" : ucp().status_string(status)));
  }
  keep_from_children(route_);
}

Doorway::~Doorway() {
  ucp().listener_destroy(listener_);
}

std::vector<std::unique_ptr<Channel>> Doorway::take_callers(std::size_t room, milliseconds most,
                                                            const Bell& bell) {
  if (!worker_.progress() && callers_.empty()) worker_.sleep(most, bell);
  std::vector<std::unique_ptr<Channel>> channels;
  for (ucp_conn_request_h caller : std::exchange(callers_, {})) {
    if (channels.size() >= room) {
      ucp().listener_reject(listener_, caller);
      continue;
    }
    try {
      channels.push_back(std::make_unique<Channel>(context_, caller));
    } catch (const std::runtime_error&) {
      continue;  // it has hung up, and will call again
    }
  }
  return channels;
}

}  // namespace voxwatch::raw
