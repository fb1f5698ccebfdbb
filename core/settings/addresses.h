// The addresses that settings may name. None holds a user or a password: those stand in keys and files of
// their own, so that settings can be printed, saved and recorded. Nothing here opens a connection. Any
// thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/settings/text_form.h"

namespace voxwatch {

// [scheme://]host[:port][/rest]
struct Address {
  std::string scheme;  // in lower case; may be empty
  std::string host;    // an IPv6 address has no brackets here
  std::optional<int> port;
  std::string rest;

  // "https://example.org:8443", for messages: the rest may be a secret.
  std::string origin() const;
  // By its number, or as localhost: any other name could resolve to anything.
  bool is_loopback() const;
};

std::optional<Address> parse_address(std::string_view text);

bool is_web_address(std::string_view text);
bool is_mailbox(std::string_view text);
bool is_mail_server(std::string_view text);
bool is_broker(std::string_view text);
bool is_topic(std::string_view text);
bool is_listening_address(std::string_view text);
bool is_multicast_group(std::string_view text);
bool is_interface(std::string_view text);

inline constexpr TextForm kMailboxForm{.expected = "an e-mail address", .fits = is_mailbox};
inline constexpr TextForm kMailServerForm{.expected = "smtp://HOST:PORT, smtps://HOST:PORT, or nothing",
                                          .may_be_empty = true,
                                          .fits = is_mail_server};
inline constexpr TextForm kBrokerForm{
    .expected = "mqtt://HOST:PORT, mqtts://HOST:PORT, or nothing", .may_be_empty = true, .fits = is_broker};
inline constexpr TextForm kTopicForm{.expected = "a topic with no + or #", .fits = is_topic};
inline constexpr TextForm kListeningForm{.expected = "ADDRESS:PORT", .fits = is_listening_address};
inline constexpr TextForm kGroupForm{.expected = "an address from 224.0.0.0 to 239.255.255.255",
                                     .fits = is_multicast_group};
inline constexpr TextForm kInterfaceForm{
    .expected = "a network interface's name, or nothing", .may_be_empty = true, .fits = is_interface};

}  // namespace voxwatch
