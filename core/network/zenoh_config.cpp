#include "core/network/zenoh_config.h"

#include <openssl/evp.h>

#include <format>
#include <nlohmann/json.hpp>

#include "core/files/words.h"
#include "core/network/certificates.h"
#include "core/network/envelope.h"
#include "core/network/keys.h"
#include "core/settings/addresses.h"

namespace voxwatch {
namespace {

using Json = nlohmann::json;

// Zenoh's own defaults scout by multicast, listen on every address, and take ten seconds to miss a peer.
// Being peers that do not gossip, nodes and consoles know only the engine.
constexpr const char* kCommon = R"({
  "mode": "peer",
  "listen": {"endpoints": []},
  "connect": {"timeout_ms": -1, "exit_on_failure": false,
              "retry": {"period_init_ms": 100, "period_max_ms": 500, "period_increase_factor": 2}},
  "open": {"return_conditions": {"connect_scouted": false, "declares": false}},
  "scouting": {"delay": 0, "multicast": {"enabled": false}, "gossip": {"enabled": false}},
  "timestamping": {"enabled": false},
  "transport": {
    "unicast": {"open_timeout": 2000, "accept_timeout": 3000},
    "link": {"tx": {"lease": 3000, "keep_alive": 6, "queue": {
      "size": {"real_time": 16, "data_low": 4},
      "congestion_control": {"drop": {"wait_before_drop": 20000, "max_wait_before_drop_fragments": 500000}}}}},
    "shared_memory": {"enabled": false}}})";

Json common_config() {
  Json config = Json::parse(kCommon);
  // With room to spare, so that what is a little too large gets here and is counted.
  config["transport"]["link"]["rx"]["max_message_size"] = 2 * kMostMessageBytes;
  return config;
}

// Shared memory rides on a link, which carries the whole message where the other end is on another machine.
std::vector<std::string> protocols_of(const NetworkSettings& settings) {
  const bool secured = !settings.certificate.empty();
  const std::string stream = secured ? "tls" : "tcp";
  const std::string datagrams = secured ? "quic" : "udp";
  const std::string second = settings.fallback == Fallback::kUdp ? datagrams : stream;
  if (settings.transport == Transport::kSharedMemory) return {second};
  const std::string first = settings.transport == Transport::kUdp ? datagrams : stream;
  if (settings.fallback == Fallback::kNone || first == second) return {first};
  return {first, second};
}

std::string base64(const std::string& text) {
  std::string coded(4 * (text.size() + 2) / 3 + 4, '\0');
  coded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(coded.data()),
                               reinterpret_cast<const unsigned char*>(text.data()),
                               static_cast<int>(text.size())));
  return coded;
}

// `end` is "listen" or "connect".
Json unicast_config(const NetworkSettings& settings, const std::string& end) {
  Json config = common_config();
  if (settings.transport == Transport::kSharedMemory) {
    config["transport"]["shared_memory"] = Json::parse(
        R"({"enabled": true, "mode": "init", "transport_optimization": {"message_size_threshold": 1}})");
  }
  if (settings.certificate.empty()) return config;
  const Credentials own = read_credentials(settings.certificate);
  if (own.name == kAuthorityName || (own.name == kEngineName) != (end == "listen")) {
    throw InputError(
        Place{settings.certificate},
        std::format("is the certificate of {}; {}", in_quotes(own.name),
                    end == "listen" ? "the engine needs engine.pem"
                                    : "a node needs its own, and a console operator.pem or watcher.pem"));
  }
  Json& tls = config["transport"]["link"]["tls"];
  tls["enable_mtls"] = true;
  tls["close_link_on_expiration"] = true;
  tls["verify_name_on_connect"] = false;  // the authority vouches for one listener alone
  tls["root_ca_certificate_base64"] = base64(own.authority);
  tls[end + "_private_key_base64"] = base64(own.key);
  tls[end + "_certificate_base64"] = base64(own.certificate);
  return config;
}

void allow(Json& control, std::string_view name, const std::vector<std::string>& sends,
           const std::string& hears) {
  const std::string id(name);
  Json rules = Json::array();
  const auto add = [&](const char* message, const char* flow, const std::vector<std::string>& keys) {
    rules.push_back(std::format("{} {} {}", id, message, flow));
    control["rules"].push_back({{"id", rules.back()},
                                {"permission", "allow"},
                                {"messages", Json::array({message})},
                                {"flows", Json::array({flow})},
                                {"key_exprs", keys}});
  };
  add("put", "ingress", sends);
  add("declare_subscriber", "egress", sends);
  add("put", "egress", {hears});
  add("declare_subscriber", "ingress", {hears});
  control["subjects"].push_back({{"id", id}, {"cert_common_names", Json::array({id})}});
  control["policies"].push_back({{"rules", rules}, {"subjects", Json::array({id})}});
}

Json access_control(const std::vector<std::string>& nodes) {
  const auto below = [](std::string_view key) { return std::string(key) + "/**"; };
  Json control{{"enabled", true}, {"default_permission", "deny"}};
  allow(control, kWatcherName, {below(kLookKey)}, below(kShowKey));
  allow(control, kOperatorName, {below(kLookKey), below(kChangeKey)}, below(kShowKey));
  for (const std::string& node : nodes)
    allow(control, certificate_name_of_node(node), {key_from_node(node)}, key_to_node(node));
  return control;
}

}  // namespace

std::string checked_endpoint(const NetworkSettings& settings) {
  const Address address = parse_address(settings.endpoint).value_or(Address{});
  if (address.port.value_or(0) == 0)
    throw InputError("network.endpoint should be HOST:PORT, with a port from 1");
  if (!address.is_loopback()) {
    if (settings.certificate.empty() && !settings.insecure) {
      throw InputError(std::format(
          "network.endpoint is {}, which is beyond this machine's loopback. Set network.certificate to a "
          "file from `voxwatch certificates`; or, to let anyone there read and send, set network.insecure to "
          "true",
          settings.endpoint));
    }
    if (settings.transport == Transport::kSharedMemory && settings.fallback == Fallback::kNone) {
      throw InputError(std::format("shared memory does not reach {}; set network.fallback to tcp or udp",
                                   settings.endpoint));
    }
  }
  return lower_case(address.host) == "localhost" ? std::format("127.0.0.1:{}", *address.port)
                                                 : settings.endpoint;
}

ZenohConfig config_to_listen(const NetworkSettings& settings, const std::vector<std::string>& nodes) {
  const std::string endpoint = checked_endpoint(settings);
  const std::vector<std::string> protocols = protocols_of(settings);
  Json config = unicast_config(settings, "listen");
  for (const std::string& protocol : protocols)
    config["listen"]["endpoints"].push_back(std::format("{}/{}", protocol, endpoint));
  if (!settings.certificate.empty()) config["access_control"] = access_control(nodes);
  return {protocols.front(), config.dump()};
}

std::vector<ZenohConfig> configs_to_connect(const NetworkSettings& settings) {
  const std::string endpoint = checked_endpoint(settings);
  Json config = unicast_config(settings, "connect");
  // A socket for datagrams would otherwise take them on every address.
  std::string_view binding;
  if (parse_address(endpoint).value_or(Address{}).is_loopback())
    binding = endpoint.starts_with('[') ? "#bind=[::1]:0" : "#bind=127.0.0.1:0";
  std::vector<ZenohConfig> configs;
  for (const std::string& protocol : protocols_of(settings)) {
    config["connect"]["endpoints"] = Json::array(
        {std::format("{}/{}{}", protocol, endpoint, protocol == "udp" || protocol == "quic" ? binding : "")});
    configs.push_back({protocol, config.dump()});
  }
  return configs;
}

ZenohConfig config_for_multicast(const NetworkSettings& settings) {
  const MulticastSettings& multicast = settings.multicast;
  if (!settings.insecure) {
    throw InputError(
        "anyone in a multicast group can read and send, so network.multicast.enabled needs network.insecure");
  }
  Json config = common_config();
  const std::string way = multicast.interface_name.empty() ? "" : ";iface=" + multicast.interface_name;
  config["listen"]["endpoints"].push_back(
      std::format("udp/{}:{}#ttl={}{}", multicast.group, multicast.port, multicast.ttl, way));
  config["transport"]["multicast"]["join_interval"] = 500;
  return {"udp", config.dump()};
}

}  // namespace voxwatch
