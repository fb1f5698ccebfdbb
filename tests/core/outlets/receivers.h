// Small servers on the loopback, each on a free port, that keep what they are sent.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/eventually.h"
#include "tests/support/program.h"

namespace voxwatch::testing {

// A new key, and a certificate that it signs itself.
struct Certificate {
  explicit Certificate(const std::string& address = "127.0.0.1");

  ScratchFolder folder;
  std::string file = folder / "certificate.pem";
  std::string key_file = folder / "key.pem";
};

class Peer;

class Receiver {
 public:
  // Answers with each status in turn, and then with the last. At 0 it says nothing until the client leaves.
  static std::unique_ptr<Receiver> http(std::vector<int> statuses = {200}, const Certificate* tls = nullptr);
  // With a certificate it offers STARTTLS, and then a login.
  static std::unique_ptr<Receiver> smtp(const Certificate* tls);

  using Conversation = std::function<void(Peer&, Receiver&)>;
  explicit Receiver(Conversation converse);
  ~Receiver();
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  // Each HTTP request, or all that an SMTP client said up to the end of a mail.
  std::vector<std::string> received() const;
  std::vector<std::string> await(std::size_t count) const;

 private:
  std::size_t keep(std::string text);

  int socket_ = -1, port_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::string> received_;
  std::jthread thread_;
};

std::string body_of(const std::string& message);
std::string http_get(int port, const std::string& path);

// A real broker, and a client that listens to every topic.
class Broker {
 public:
  explicit Broker(const Certificate* tls = nullptr);
  ~Broker();
  Broker(const Broker&) = delete;
  Broker& operator=(const Broker&) = delete;

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }
  // Again, on the same port. Returns once the client listens.
  void start();
  void kill();
  std::vector<std::string> heard(const std::string& topic) const;

 private:
  class Listener;

  const Certificate* tls_;
  int port_, listener_port_;
  ScratchFolder folder_;
  std::unique_ptr<Program> server_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace voxwatch::testing
