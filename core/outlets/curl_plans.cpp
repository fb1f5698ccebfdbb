#include <curl/curl.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "core/files/words.h"
#include "core/outlets/courier.h"
#include "core/outlets/credentials.h"
#include "core/outlets/mail_text.h"
#include "core/outlets/plans.h"
#include "core/settings/addresses.h"

namespace voxwatch {
namespace {

struct Destination {
  std::string url;
  std::string user, password;
  std::string certificates;
  double timeout_s = 0;
};

struct CurlDeleter {
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
};
using CurlList = std::unique_ptr<curl_slist, CurlDeleter>;

CurlList list_of(const std::vector<std::string>& lines) {
  curl_slist* list = nullptr;
  for (const std::string& line : lines) list = curl_slist_append(list, line.c_str());
  return CurlList(list);
}

std::size_t discard(char* /*bytes*/, std::size_t size, std::size_t count, void* /*user*/) {
  return size * count;
}

std::size_t read_from_view(char* to, std::size_t size, std::size_t count, void* view) {
  auto& rest = *static_cast<std::string_view*>(view);
  const std::size_t copied = rest.copy(to, size * count);
  rest.remove_prefix(copied);
  return copied;
}

// One try. libcurl checks the server's certificate and name, and follows no redirection, unless told to.
class Transfer {
 public:
  explicit Transfer(const Destination& to) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) throw std::runtime_error("libcurl cannot start");
    easy_.reset(curl_easy_init());
    multi_.reset(curl_multi_init());
    if (!easy_ || !multi_) throw std::bad_alloc();
    set(CURLOPT_URL, to.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https,smtp,smtps");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TIMEOUT_MS, std::lround(to.timeout_s * 1000));
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, discard);
    if (parse_address(to.url).value().is_loopback()) set(CURLOPT_PROXY, "");
    if (!to.certificates.empty()) {
      set(CURLOPT_CAINFO, to.certificates.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (to.user.empty()) return;
    set(CURLOPT_USERNAME, to.user.c_str());
    set(CURLOPT_PASSWORD, to.password.c_str());
  }

  // An option that is refused might be the one that asks for TLS.
  template <class Value>
  void set(CURLoption option, Value value) {
    const CURLcode result = curl_easy_setopt(easy_.get(), option, value);
    if (result != CURLE_OK) throw std::runtime_error(curl_easy_strerror(result));
  }

  // Unlike curl_easy_perform(), it can be broken off at once.
  std::optional<SendFailure> run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_.get()); });
    curl_multi_add_handle(multi_.get(), easy_.get());
    int running = 1;
    while (curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0 && !stop.stop_requested())
      curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr);
    int waiting = 0;
    const CURLMsg* done = curl_multi_info_read(multi_.get(), &waiting);
    const std::optional<CURLcode> result = done != nullptr ? std::optional(done->data.result) : std::nullopt;
    curl_multi_remove_handle(multi_.get(), easy_.get());
    if (!result) return SendFailure{"no answer had come by the end"};
    if (result == CURLE_OK) return std::nullopt;
    return SendFailure{error_.front() != 0 ? error_.data() : curl_easy_strerror(*result),
                       result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_USE_SSL_FAILED};
  }

  long status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

 private:
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{nullptr, curl_easy_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{nullptr, curl_multi_cleanup};
};

std::optional<SendFailure> post(const Destination& to, const AlertMessage& message,
                                const std::stop_token& stop) {
  const std::string body = json_of(message);
  const CurlList headers = list_of({"Content-Type: application/json", "User-Agent: voxwatch", "Expect:"});
  Transfer transfer(to);
  transfer.set(CURLOPT_HTTPHEADER, headers.get());
  transfer.set(CURLOPT_POSTFIELDS, body.c_str());
  if (auto failure = transfer.run(stop)) return failure;
  const long status = transfer.status();
  if (status / 100 == 2) return std::nullopt;
  return SendFailure{"the server answered with status " + std::to_string(status),
                     status < 500 && status != 408 && status != 429};
}

std::optional<SendFailure> mail(const Destination& to, const MailSettings& settings,
                                const std::vector<std::string>& recipients, const AlertMessage& message,
                                const std::stop_token& stop) {
  const std::string text = mail_text(message, settings.sender, recipients);
  std::string_view unsent = text;
  const CurlList envelope = list_of(recipients);
  Transfer transfer(to);
  if (settings.security == MailSecurity::kTls)
    transfer.set(CURLOPT_USE_SSL, static_cast<long>(CURLUSESSL_ALL));
  transfer.set(CURLOPT_MAIL_FROM, settings.sender.c_str());
  transfer.set(CURLOPT_MAIL_RCPT, envelope.get());
  // One dead address must not keep an alert from the others, but a test must show it.
  transfer.set(CURLOPT_MAIL_RCPT_ALLOWFAILS, message.report.rule == "test" ? 0L : 1L);
  transfer.set(CURLOPT_UPLOAD, 1L);
  transfer.set(CURLOPT_READFUNCTION, read_from_view);
  transfer.set(CURLOPT_READDATA, &unsent);
  std::optional<SendFailure> failure = transfer.run(stop);
  if (failure && transfer.status() / 100 == 5) failure->lasting = true;
  return failure;
}

OutletPlan plan_of(const std::string& name, const AlertAction& action, const DeliverySettings& settings,
                   const Sender& send) {
  OutletPlan plan{.name = name, .critical_only = action.critical_only};
  plan.work = [=](Outlet& outlet, const std::stop_token& stop) {
    deliver_alerts(outlet, send, settings, stop);
  };
  return plan;
}

OutletPlan plan_with_no_server(const AlertAction& action, const DeliverySettings& settings) {
  constexpr const char* kCause = "nothing is sent, as alerts.email.server is not set";
  OutletPlan plan = plan_of("email", action, settings, [](const AlertMessage&, const std::stop_token&) {
    return SendFailure{kCause, true};
  });
  plan.work = [work = plan.work](Outlet& outlet, const std::stop_token& stop) {
    outlet.set_trouble(kCause);
    work(outlet, stop);
  };
  return plan;
}

}  // namespace

OutletPlan webhook_plan(const AlertAction& action, const DeliverySettings& settings) {
  const std::string url = action.url.empty() ? std::string(trimmed(secret_in(action.url_file))) : action.url;
  if (!is_web_address(url))
    throw InputError({action.url_file}, "expected http://HOST/PATH or https://HOST/PATH, with no login");
  const Destination to{url, action.user, secret_in(action.password_file),
                       trusted_certificates(settings.ca_file), settings.timeout_s};
  return plan_of(
      "webhook " + parse_address(url)->origin(), action, settings,
      [to](const AlertMessage& message, const std::stop_token& stop) { return post(to, message, stop); });
}

OutletPlan email_plan(const AlertAction& action, const DeliverySettings& settings) {
  constexpr int kSubmissionPort = 587;
  std::optional<Address> server = parse_address(settings.mail.server);
  if (!server) return plan_with_no_server(action, settings);
  if (server->scheme.empty()) server->scheme = server->port == 465 ? "smtps" : "smtp";
  if (!server->port && server->scheme == "smtp" && settings.mail.security == MailSecurity::kTls)
    server->port = kSubmissionPort;
  const Destination to{server->origin(), settings.mail.user, secret_in(settings.mail.password_file),
                       trusted_certificates(settings.ca_file), settings.timeout_s};
  return plan_of("email " + to.url, action, settings,
                 [=](const AlertMessage& message, const std::stop_token& stop) {
                   return mail(to, settings.mail, action.recipients, message, stop);
                 });
}

}  // namespace voxwatch
