#include "core/settings/addresses.h"

#include <arpa/inet.h>

#include <algorithm>

#include "core/files/scalars.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// ASCII letters, digits and those marks, and at least one.
bool is_made_of(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(lower_case(text), [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || marks.find(c) != kNone;
  });
}

bool is_server(std::string_view text, const std::string& scheme) {
  const auto address = parse_address(text);
  return address && address->rest.size() <= 1 && address->port != 0 &&
         (address->scheme.empty() || address->scheme == scheme || address->scheme == scheme + 's');
}

}  // namespace

std::string Address::origin() const {
  return (scheme.empty() ? "" : scheme + "://") + (host.find(':') == kNone ? host : "[" + host + "]") +
         (port ? ":" + std::to_string(*port) : "");
}

bool Address::is_loopback() const {
  in_addr four{};
  in6_addr six{};
  return lower_case(host) == "localhost" ||
         (inet_pton(AF_INET, host.c_str(), &four) == 1 && ntohl(four.s_addr) >> 24U == IN_LOOPBACKNET) ||
         (inet_pton(AF_INET6, host.c_str(), &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six));
}

std::optional<Address> parse_address(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c == 0x7F; })) return std::nullopt;
  Address address;
  if (const std::size_t end = text.find("://"); end != kNone) {
    address.scheme = lower_case(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  std::string_view host = text.substr(0, text.find_first_of("/?#"));
  address.rest = text.substr(host.size());
  if (const std::size_t colon = host.rfind(':'); colon != kNone && !host.ends_with(']')) {
    const std::string_view digits = host.substr(colon + 1);
    const auto port = parse_whole(digits);
    if (!port || *port > 65'535 || digits.find_first_not_of("0123456789") != kNone) return std::nullopt;
    address.port = static_cast<int>(*port);
    host = host.substr(0, colon);
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  address.host = bracketed ? host.substr(1, host.size() - 2) : host;
  if (!is_made_of(address.host, bracketed ? ":." : ".-_")) return std::nullopt;
  return address;
}

bool is_web_address(std::string_view text) {
  const auto address = parse_address(text);
  return address && address->port != 0 && (address->scheme == "http" || address->scheme == "https");
}

bool is_mailbox(std::string_view text) {
  const std::size_t at = text.find('@');
  return at != kNone && text.size() <= 254 && is_made_of(text.substr(0, at), ".!#$%&'*+/=?^_`{|}~-") &&
         is_made_of(text.substr(at + 1), ".-");
}

bool is_mail_server(std::string_view text) {
  return is_server(text, "smtp");
}

bool is_broker(std::string_view text) {
  return is_server(text, "mqtt");
}

bool is_topic(std::string_view text) {
  return text.size() <= 1000 && text.find_first_of("+#") == kNone && !text.starts_with('$');
}

bool is_multicast_group(std::string_view text) {
  in_addr address{};
  return inet_pton(AF_INET, std::string(text).c_str(), &address) == 1 && IN_MULTICAST(ntohl(address.s_addr));
}

bool is_interface(std::string_view text) {
  return is_made_of(text, ".-_");
}

bool is_listening_address(std::string_view text) {
  const auto address = parse_address(text);
  return address && address->scheme.empty() && address->port && address->rest.empty();
}

}  // namespace voxwatch
