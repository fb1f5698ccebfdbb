#include <mosquitto.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "core/outlets/credentials.h"
#include "core/outlets/plans.h"
#include "core/settings/addresses.h"

namespace voxwatch {
namespace {

using Seconds = Outlet::Seconds;

constexpr int kKeepAliveS = 10;  // a broker that hangs is given up after one or two of these
constexpr Seconds kLongestGreeting(5);
constexpr Seconds kReconnectWait(1);
constexpr std::size_t kMostInFlight = 16;  // libmosquitto's own queue has no bound

struct Broker {
  MqttSettings settings;
  Address address;
  std::string password, certificates;
  bool keeps_status = false;
};

// Ends a connection, and not the outlet.
class BrokerFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Only the outlet's thread calls the library, so its callbacks come on that thread too.
class Connection {
 public:
  Connection(const Broker& broker, Outlet& outlet) : broker_(broker), outlet_(outlet) {
    static const int started = mosquitto_lib_init();
    check(started);
    client_.reset(mosquitto_new(nullptr, true, this));
    if (!client_) throw BrokerFault("libmosquitto cannot start");
    mosquitto_connect_callback_set(client_.get(), [](mosquitto*, void* self, int answer) {
      static_cast<Connection*>(self)->answer_ = answer;
    });
    mosquitto_publish_callback_set(client_.get(), [](mosquitto*, void* self, int id) {
      static_cast<Connection*>(self)->taken_.push_back(id);
    });
    mosquitto_log_callback_set(client_.get(), [](mosquitto*, void* self, int level, const char* text) {
      std::string& first = static_cast<Connection*>(self)->first_error_;
      if (level == MOSQ_LOG_ERR && first.empty()) first = text;
    });
  }

  // What the broker has not confirmed goes again with the next connection.
  ~Connection() {
    settle();
    for (; !in_flight_.empty(); in_flight_.pop_back()) outlet_.put_back(in_flight_.back().second);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void run(const std::stop_token& stop) {
    connect(stop);
    outlet_.set_trouble("");
    set_status("online");
    while (!stop.stop_requested() && !(in_flight_.empty() && outlet_.finished())) {
      const std::optional<Report> report = in_flight_.size() < kMostInFlight
                                               ? outlet_.next(Seconds(in_flight_.empty() ? 0.1 : 0))
                                               : std::nullopt;
      if (report) publish(*report);
      turn(report || in_flight_.empty() ? 0 : 5);
    }
    const int last = set_status("offline");
    while (last != 0 && !stop.stop_requested() && std::ranges::count(taken_, last) == 0)
      check(mosquitto_loop(client_.get(), 20, 1));
    mosquitto_disconnect(client_.get());
  }

 private:
  void throw_any_logged_error() const {
    if (first_error_.find("certificate verify failed") != std::string::npos) {
      throw BrokerFault(
          "the broker's certificate is not trusted (certificate verify failed); name its authority in "
          "outlets.mqtt.ca_file");
    }
    if (!first_error_.empty()) throw BrokerFault(first_error_);
  }

  void check(int result) const {
    const int error = errno;
    if (answer_ > 0) throw BrokerFault(mosquitto_connack_string(*answer_));
    if (result == MOSQ_ERR_SUCCESS) return;
    throw_any_logged_error();
    throw BrokerFault(result == MOSQ_ERR_ERRNO ? std::generic_category().message(error)
                                               : mosquitto_strerror(result));
  }

  void connect(const std::stop_token& stop) {
    mosquitto* client = client_.get();
    const std::string& user = broker_.settings.user;
    check(mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1));
    if (!user.empty()) {
      check(mosquitto_username_pw_set(client, user.c_str(),
                                      broker_.password.empty() ? nullptr : broker_.password.c_str()));
    }
    if (broker_.address.scheme == "mqtts") {
      check(broker_.certificates.empty() ? mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1)
                                         : mosquitto_tls_set(client, broker_.certificates.c_str(), nullptr,
                                                             nullptr, nullptr, nullptr));
    }
    constexpr std::string_view kWill = "offline";
    if (broker_.keeps_status)
      check(mosquitto_will_set(client, topic("status").c_str(), kWill.size(), kWill.data(), 1, true));
    check(mosquitto_connect_async(client, broker_.address.host.c_str(), *broker_.address.port, kKeepAliveS));
    for (const auto began = std::chrono::steady_clock::now(); !answer_; turn(50)) {
      throw_any_logged_error();
      if (stop.stop_requested() || std::chrono::steady_clock::now() - began > kLongestGreeting)
        throw BrokerFault("the broker does not answer");
    }
  }

  std::string topic(const char* last) const { return broker_.settings.topic + '/' + last; }

  // Gives the message's id; 0 where none was sent.
  int set_status(std::string_view status) {
    int id = 0;
    if (!broker_.keeps_status) return id;
    check(mosquitto_publish(client_.get(), &id, topic("status").c_str(), static_cast<int>(status.size()),
                            status.data(), 1, true));
    return id;
  }

  void publish(const Report& report) {
    const std::string json = json_of(report);
    const int qos = std::max(broker_.settings.qos, report.step ? 0 : 1);
    in_flight_.emplace_back(0, report);
    check(mosquitto_publish(client_.get(), &in_flight_.back().first,
                            topic(report.step ? "tracks" : "alerts").c_str(), static_cast<int>(json.size()),
                            json.data(), qos, false));
  }

  void turn(int timeout_ms) {
    check(mosquitto_loop(client_.get(), timeout_ms, 1));
    settle();
  }

  void settle() {
    const auto is_taken = [&](const auto& one) { return std::ranges::count(taken_, one.first) > 0; };
    outlet_.count(&OutletStatus::sent, static_cast<std::int64_t>(std::erase_if(in_flight_, is_taken)));
    taken_.clear();
  }

  const Broker& broker_;
  Outlet& outlet_;
  std::optional<int> answer_;
  std::string first_error_;
  std::vector<std::pair<int, Report>> in_flight_;  // by the message's id
  std::vector<int> taken_;
  std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client_{nullptr, mosquitto_destroy};
};

void publish_reports(const Broker& broker, Outlet& outlet, const std::stop_token& stop) {
  for (bool last = false; !last && !stop.stop_requested(); outlet.pause(kReconnectWait)) {
    last = outlet.closing();
    try {
      Connection(broker, outlet).run(stop);
      return;
    } catch (const BrokerFault& fault) {
      outlet.set_trouble(fault.what());
    }
  }
}

}  // namespace

OutletPlan mqtt_plan(const MqttSettings& settings, bool keeps_status) {
  constexpr int kPlainPort = 1883;
  constexpr int kTlsPort = 8883;
  Address address = parse_address(settings.broker).value();
  if (address.scheme.empty())
    address.scheme = address.port == kTlsPort || !settings.ca_file.empty() ? "mqtts" : "mqtt";
  if (!address.port) address.port = address.scheme == "mqtts" ? kTlsPort : kPlainPort;
  const Broker broker{settings, address, secret_in(settings.password_file),
                      trusted_certificates(settings.ca_file), keeps_status};
  OutletPlan plan{.name = "mqtt " + address.origin(), .takes_steps = true};
  plan.work = [broker](Outlet& outlet, const std::stop_token& stop) {
    publish_reports(broker, outlet, stop);
  };
  return plan;
}

}  // namespace voxwatch
