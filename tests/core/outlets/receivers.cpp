#include "tests/core/outlets/receivers.h"

#include <arpa/inet.h>
#include <mosquitto.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <stdexcept>

#include "tests/support/free_port.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

template <auto kFree>
struct Freeing {
  void operator()(auto* handle) const { kFree(handle); }
};
template <class Handle, auto kFree>
using Owned = std::unique_ptr<Handle, Freeing<kFree>>;

sockaddr_in loopback(int port) {
  return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

int bound_socket(int& port) {
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* plain = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket, plain, size) != 0 || getsockname(socket, plain, &size) != 0)
    throw std::runtime_error("no port is free");
  port = ntohs(address.sin_port);
  return socket;
}

bool readable(int socket, const std::stop_token& stop) {
  for (pollfd ready{socket, POLLIN, 0}; !stop.stop_requested();) {
    if (poll(&ready, 1, 10) > 0) return true;
  }
  return false;
}

}  // namespace

class Peer {
 public:
  Peer(int socket, std::stop_token stop) : socket_(socket), stop_(std::move(stop)) {}
  ~Peer() {
    SSL_free(tls_);
    close(socket_);
  }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  bool secure() const { return tls_ != nullptr; }

  bool start_tls(const Certificate& certificate) {
    const Owned<SSL_CTX, SSL_CTX_free> context(SSL_CTX_new(TLS_server_method()));
    SSL_CTX_use_certificate_file(context.get(), certificate.file.c_str(), SSL_FILETYPE_PEM);
    SSL_CTX_use_PrivateKey_file(context.get(), certificate.key_file.c_str(), SSL_FILETYPE_PEM);
    tls_ = SSL_new(context.get());
    SSL_set_fd(tls_, socket_);
    return SSL_accept(tls_) == 1;
  }

  // Up to and with `end`, or `most` bytes; less where the other side leaves.
  std::string read(std::string_view end, std::size_t most = std::string::npos) {
    std::string text;
    for (char byte = 0; text.size() < most && (end.empty() || !text.ends_with(end)); text += byte) {
      if (!(secure() && SSL_pending(tls_) > 0) && !readable(socket_, stop_)) break;
      if ((secure() ? SSL_read(tls_, &byte, 1) : recv(socket_, &byte, 1, 0)) != 1) break;
    }
    return text;
  }

  void write(const std::string& text) {
    if (secure()) {
      SSL_write(tls_, text.data(), static_cast<int>(text.size()));
    } else {
      send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
    }
  }

 private:
  int socket_;
  std::stop_token stop_;
  SSL* tls_ = nullptr;
};

Certificate::Certificate(const std::string& address) {
  const Owned<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509, X509_free> certificate(X509_new());
  X509* x509 = certificate.get();
  X509_set_version(x509, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(x509), 1);
  X509_gmtime_adj(X509_getm_notBefore(x509), -3600);
  X509_gmtime_adj(X509_getm_notAfter(x509), 3600);
  X509_set_pubkey(x509, key.get());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("test"), -1, -1, 0);
  X509_set_issuer_name(x509, X509_get_subject_name(x509));
  const Owned<X509_EXTENSION, X509_EXTENSION_free> name(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, ("IP:" + address).c_str()));
  X509_add_ext(x509, name.get(), -1);
  X509_sign(x509, key.get(), EVP_sha256());
  PEM_write_bio_X509(Owned<BIO, BIO_free>(BIO_new_file(file.c_str(), "w")).get(), x509);
  PEM_write_bio_PrivateKey(Owned<BIO, BIO_free>(BIO_new_file(key_file.c_str(), "w")).get(), key.get(),
                           nullptr, nullptr, 0, nullptr, nullptr);
}

std::unique_ptr<Receiver> Receiver::http(std::vector<int> statuses, const Certificate* tls) {
  return std::make_unique<Receiver>([statuses = std::move(statuses), tls](Peer& peer, Receiver& self) {
    if (tls != nullptr && !peer.start_tls(*tls)) return;
    const std::string head = peer.read("\r\n\r\n");
    const std::size_t length = head.find("Content-Length:");
    if (length == std::string::npos) return;
    const std::size_t earlier = self.keep(head + peer.read("", std::stoul(head.substr(length + 15))));
    const int status = statuses[std::min(earlier, statuses.size() - 1)];
    if (status == 0) peer.read("");
    peer.write("HTTP/1.1 " + std::to_string(status) + " So\r\nContent-Length: 3\r\n\r\nYes");
  });
}

std::unique_ptr<Receiver> Receiver::smtp(const Certificate* tls) {
  return std::make_unique<Receiver>([tls](Peer& peer, Receiver& self) {
    peer.write("220 test\r\n");
    std::string said;
    for (std::string line; !(line = peer.read("\r\n")).empty();) {
      said += line;
      if (line.starts_with("EHLO") && tls != nullptr) {
        peer.write(peer.secure() ? "250-test\r\n250 AUTH PLAIN\r\n" : "250-test\r\n250 STARTTLS\r\n");
      } else if (line.starts_with("STARTTLS") && tls != nullptr) {
        peer.write("220 go on\r\n");
        if (!peer.start_tls(*tls)) return;
      } else if (line.starts_with("AUTH")) {
        peer.write("334 \r\n");
        said += peer.read("\r\n");
        peer.write("235 welcome\r\n");
      } else if (line.starts_with("DATA")) {
        peer.write("354 go on\r\n");
        self.keep(said + peer.read("\r\n.\r\n"));
        peer.write("250 taken\r\n");
      } else {
        peer.write(line.starts_with("QUIT") ? "221 bye\r\n" : "250 ok\r\n");
      }
    }
  });
}

Receiver::Receiver(Conversation converse) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // OpenSSL writes to clients that have left
  socket_ = bound_socket(port_);
  listen(socket_, 16);
  thread_ = std::jthread([this, converse = std::move(converse)](const std::stop_token& stop) {
    while (readable(socket_, stop)) {
      Peer peer(accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC), stop);
      converse(peer, *this);
    }
  });
}

Receiver::~Receiver() {
  thread_ = {};
  close(socket_);
}

std::size_t Receiver::keep(std::string text) {
  const std::scoped_lock lock(mutex_);
  received_.push_back(std::move(text));
  return received_.size() - 1;
}

std::vector<std::string> Receiver::received() const {
  const std::scoped_lock lock(mutex_);
  return received_;
}

std::vector<std::string> Receiver::await(std::size_t count) const {
  if (!eventually([&] { return received().size() >= count; }))
    throw std::runtime_error("too few messages came");
  return received();
}

std::string body_of(const std::string& message) {
  return message.substr(message.find("\r\n\r\n") + 4);
}

std::string http_get(int port, const std::string& path) {
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  Peer server(socket, {});
  const sockaddr_in address = loopback(port);
  if (connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return "";
  server.write("GET " + path + " HTTP/1.0\r\n\r\n");
  return server.read("");
}

class Broker::Listener {
 public:
  explicit Listener(int port) {
    static const int started = mosquitto_lib_init();
    client_ = mosquitto_new(nullptr, true, this);
    mosquitto_subscribe_callback_set(client_, [](mosquitto*, void* self, int, int, const int*) {
      static_cast<Listener*>(self)->subscribed_ = true;
    });
    mosquitto_message_callback_set(client_, [](mosquitto*, void* self, const mosquitto_message* message) {
      static_cast<Listener*>(self)->heard_[message->topic].emplace_back(static_cast<char*>(message->payload),
                                                                        message->payloadlen);
    });
    if (started != 0 || !eventually([&] { return mosquitto_connect(client_, "127.0.0.1", port, 60) == 0; }))
      throw std::runtime_error("the broker does not start");
    mosquitto_subscribe(client_, nullptr, "#", 0);
    while (!subscribed_ && mosquitto_loop(client_, 100, 1) == 0) {
    }
  }
  ~Listener() { mosquitto_destroy(client_); }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  std::vector<std::string> heard(const std::string& topic) {
    for (pollfd ready{mosquitto_socket(client_), POLLIN, 0}; poll(&ready, 1, 0) > 0;) {
      if (mosquitto_loop(client_, 0, 1) != 0) break;
    }
    return heard_[topic];
  }

 private:
  mosquitto* client_ = nullptr;
  bool subscribed_ = false;
  std::map<std::string, std::vector<std::string>> heard_;
};

Broker::Broker(const Certificate* tls) : tls_(tls), port_(free_port()), listener_port_(free_port()) {
  while (listener_port_ == port_) listener_port_ = free_port();
  start();
}

Broker::~Broker() = default;

void Broker::start() {
  // Started by root, it would become a user who cannot read the key.
  std::string config = "user root\nallow_anonymous true\nlistener " + std::to_string(port_) + " 127.0.0.1\n";
  if (tls_ != nullptr) config += "certfile " + tls_->file + "\nkeyfile " + tls_->key_file + '\n';
  config += "listener " + std::to_string(listener_port_) + " 127.0.0.1\n";
  const std::vector<std::string> arguments{"-c", folder_.write("broker.conf", config)};
  server_ = std::make_unique<Program>(VOXWATCH_MOSQUITTO, arguments);
  listener_ = std::make_unique<Listener>(listener_port_);
}

void Broker::kill() {
  listener_.reset();
  server_.reset();
}

std::vector<std::string> Broker::heard(const std::string& topic) const {
  return listener_->heard(topic);
}

}  // namespace voxwatch::testing
