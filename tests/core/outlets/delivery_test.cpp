#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/files/words.h"
#include "core/outlets/mail_text.h"
#include "core/outlets/outlet_set.h"
#include "core/outlets/rate_limit.h"
#include "core/outlets/test_alert.h"
#include "tests/core/outlets/receivers.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using Json = nlohmann::json;

Report alert(std::uint64_t id, AlertLevel level = AlertLevel::kWarning, bool open = true) {
  const auto report = std::make_shared<AlertReport>();
  report->alert.id = id;
  report->alert.level = level;
  report->alert.open = open;
  report->alert.text = "Camera \"süd\"\r\nBcc: other@example.org\r\n\r\n.\r\nis lost";
  report->rule = "camera_lost";
  return {.alert = report};
}

Report step(double time_s) {
  const auto report = std::make_shared<StepReport>();
  report->time_s = time_s;
  report->tracks.push_back({.id = 7, .position = {1, 2, 3}, .cameras = 4, .measured = true});
  return {.step = report};
}

Json json_in(const std::string& request) {
  return Json::parse(body_of(request));
}

std::string webhook(const Receiver& receiver, const std::string& more = "",
                    const std::string& scheme = "http") {
  return "{type: webhook, url: '" + scheme + "://" + receiver.address() + "/secret'" + more + "}";
}

class Delivery : public ::testing::Test {
 protected:
  Delivery() { settings_.alerts.timeout_s = 60; }

  void open() {
    outlets_.emplace(settings_, [this](const std::string& text) {
      const std::scoped_lock lock(mutex_);
      told_ += text + '\n';
    });
  }
  void start(const std::string& actions = "") {
    settings_.alerts.actions = "[" + actions + "]";
    open();
    outlets_->start();
  }
  OutletStatus close() {
    outlets_->close([](const OutletPlan&, double waited_s) { return waited_s < 60; });
    return status();
  }
  OutletStatus status() const { return outlets_->status().at(0); }
  std::string test_failure() const { return send_test_alert(settings_, {}).at(0).failure; }
  std::string told() {
    const std::scoped_lock lock(mutex_);
    return told_;
  }

  ScratchFolder folder_;
  OutletSettings settings_;
  std::mutex mutex_;
  std::string told_;
  std::optional<OutletSet> outlets_;
};

TEST(RateLimit, AllowsAMinutesWorthAtOnceAndThenItsPace) {
  RateLimit limit(10);
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(limit.wait_s(1000), 0);
    limit.spend(1000);
  }
  EXPECT_EQ(limit.wait_s(1000), 6);
  limit.spend(1006);
  EXPECT_EQ(limit.wait_s(1007), 5);
}

TEST_F(Delivery, AWebhookGetsJsonAndIsTriedAgainAfterAServersFault) {
  const auto receiver = Receiver::http({503, 200});
  start(webhook(*receiver,
                ", user: me, password_file: '" + folder_.write("password", "pw\r\n").string() + "'"));
  outlets_->offer(alert(5, AlertLevel::kCritical));
  const std::vector<std::string> requests = receiver->await(2);
  EXPECT_EQ(close().sent, 1);
  EXPECT_EQ(requests[0], requests[1]);
  EXPECT_TRUE(
      mentions(requests[1], {"POST /secret ", "application/json", "Authorization: Basic bWU6cHc=\r\n"}));
  const Json json = json_in(requests[1]);
  EXPECT_EQ(json["id"], 5);
  EXPECT_EQ(json["level"], "critical");
  EXPECT_EQ(json["text"], alert(5).alert->alert.text);
  EXPECT_TRUE(mentions(told(), {"status 503", "works again"}));
  EXPECT_EQ(told().find("secret"), std::string::npos);
}

TEST_F(Delivery, ARefusalIsNotTriedAgainAndTheNextMessageCountsIt) {
  const auto receiver = Receiver::http({404, 200});
  start(webhook(*receiver));
  outlets_->offer(alert(1));
  outlets_->offer(alert(2));
  const Json second = json_in(receiver->await(2)[1]);
  EXPECT_EQ(second["id"], 2);
  EXPECT_EQ(second["held_back"], 1);
  EXPECT_EQ(close().failed, 1);
}

TEST_F(Delivery, PastTheRateLimitTheGravestLeadsAndTheRestAreCounted) {
  const auto receiver = Receiver::http();
  settings_.alerts.max_per_minute = 2;
  start(webhook(*receiver));
  for (int id = 1; id <= 50; ++id)
    outlets_->offer(alert(id, id == 9 ? AlertLevel::kCritical : AlertLevel::kWarning));
  receiver->await(2);
  const OutletStatus closed = close();
  ASSERT_EQ(receiver->received().size(), 3);
  const Json last = json_in(receiver->received()[2]);
  EXPECT_EQ(last["id"], 9);
  EXPECT_EQ(last["held_back"], 47);
  EXPECT_EQ(last["held"].back()["id"], 50);
  EXPECT_EQ(closed.sent + closed.held_back, 50);
}

TEST_F(Delivery, AWebhookThatHangsStarvesNoOtherAndItsQueueIsBounded) {
  const auto hanging = Receiver::http({0});
  const auto working = Receiver::http();
  settings_.alerts.timeout_s = 600;
  start(webhook(*hanging) + ", " + webhook(*working, ", level: critical"));
  outlets_->offer(alert(1));
  hanging->await(1);
  for (int id = 2; id <= 3000; ++id) outlets_->offer(alert(id));
  outlets_->offer(alert(2, AlertLevel::kCritical));
  outlets_->offer(alert(2, AlertLevel::kWarning, false));
  const std::vector<std::string> requests = working->await(2);
  EXPECT_EQ(json_in(requests[0])["level"], "critical");
  EXPECT_EQ(json_in(requests[1])["open"], false);
  EXPECT_EQ(status().dropped, 2001);
  EXPECT_TRUE(mentions(told(), {"does not keep up"}));
  outlets_->close([](const OutletPlan&, double) { return false; });
  EXPECT_EQ(status().dropped + status().failed, 3002);
}

TEST_F(Delivery, ATryEndsAtItsTimeOut) {
  const auto hanging = Receiver::http({0});
  settings_.alerts.timeout_s = 0.1;
  settings_.alerts.retries = 0;
  start(webhook(*hanging));
  outlets_->offer(alert(1));
  EXPECT_EQ(close().failed, 1);
  EXPECT_TRUE(mentions(lower_case(told()), {"timed out"}));
}

TEST_F(Delivery, HttpsNeedsATrustedCertificate) {
  const Certificate certificate;
  const auto receiver = Receiver::http({200}, &certificate);
  settings_.alerts.actions = "[" + webhook(*receiver, "", "https") + "]";
  EXPECT_TRUE(mentions(test_failure(), {"certificate"}));
  settings_.alerts.ca_file = certificate.file;
  EXPECT_EQ(test_failure(), "");
  ASSERT_EQ(receiver->received().size(), 1);
  EXPECT_EQ(json_in(receiver->received()[0])["rule"], "test");
}

TEST_F(Delivery, AMailGoesOverTlsWithALoginAndANameAddsNoHeader) {
  const Certificate certificate;
  const auto receiver = Receiver::smtp(&certificate);
  settings_.alerts.ca_file = certificate.file;
  settings_.alerts.mail.server = receiver->address();
  settings_.alerts.mail.user = "me";
  settings_.alerts.mail.password_file = folder_.write("password", "pw");
  start("{type: email, recipients: [a@example.org, b@example.org]}");
  outlets_->offer(alert(1, AlertLevel::kCritical));
  ASSERT_EQ(close().sent, 1) << told();
  const std::string said = receiver->received().at(0);
  EXPECT_TRUE(mentions(said.substr(said.find("STARTTLS")),
                       {"AG1lAHB3", "RCPT TO:<a@example.org>", "RCPT TO:<b@example.org>",
                        "Subject: =?UTF-8?Q?Voxwatch,=20critical:=20Camera"}));
  EXPECT_EQ(said.find("\nBcc:"), std::string::npos);
  std::string body = body_of(said);
  while (body.find("=\r\n") != std::string::npos) body.erase(body.find("=\r\n"), 3);  // soft line breaks
  EXPECT_TRUE(mentions(body, {"s=C3=BCd", "is lost"}));
}

TEST_F(Delivery, NoMailGoesToAServerThatCannotProveItself) {
  const Certificate anothers("127.0.0.2");
  const auto misnamed = Receiver::smtp(&anothers);
  const auto plain = Receiver::smtp(nullptr);
  settings_.alerts.actions = "[{type: email, recipients: [a@example.org]}]";
  EXPECT_TRUE(mentions(test_failure(), {"alerts.email.server is not set"}));
  settings_.alerts.mail.server = misnamed->address();
  EXPECT_TRUE(mentions(test_failure(), {"certificate"}));
  settings_.alerts.ca_file = anothers.file;
  EXPECT_TRUE(mentions(test_failure(), {"127.0.0.1"}));
  settings_.alerts.mail.server = plain->address();
  EXPECT_TRUE(mentions(test_failure(), {"STARTTLS"}));
  EXPECT_TRUE(misnamed->received().empty() && plain->received().empty());
  settings_.alerts.mail.security = MailSecurity::kNone;
  EXPECT_EQ(test_failure(), "");
}

TEST(MailText, ALongNameLeavesItsLinesShortAndAscii) {
  AlertMessage message{*alert(1).alert};
  for (int i = 0; i < 900; ++i) message.report.alert.text += "ü=?";
  const std::vector<std::string> recipients{"a@example.org"};
  const std::string mail = mail_text(message, "b@example.org", recipients);
  for (std::size_t start = 0; start < mail.size(); start = mail.find("\r\n", start) + 2)
    ASSERT_LE(mail.find("\r\n", start) - start, 76) << mail.substr(start, 100);
  for (const char byte : mail) ASSERT_LT(static_cast<unsigned char>(byte), 0x7F);
}

TEST_F(Delivery, LinesAreAddedToTheirFileAndFollowItsRotation) {
  settings_.json_lines = folder_.write("run.jsonl", R"({"type":"st)");
  start("{type: log, file: '" + (folder_ / "log").string() + "'}");
  outlets_->offer(step(1.5));
  ASSERT_TRUE(eventually([&] { return outlets_->status().at(1).sent == 1; }));
  std::filesystem::rename(folder_ / "run.jsonl", folder_ / "old");
  outlets_->offer(alert(1));
  close();
  const std::string old = folder_.read("old");
  const Json first = Json::parse(old.substr(old.find('\n')));
  EXPECT_EQ(first["time"], 1.5);
  EXPECT_EQ(first["tracks"][0]["y"], 2);
  EXPECT_EQ(Json::parse(folder_.read("run.jsonl"))["rule"], "camera_lost");
  EXPECT_EQ(std::ranges::count(folder_.read("log"), '\n'), 1);
}

TEST_F(Delivery, AFileOfAnotherKindOrAMissingPasswordIsRefusedAtTheStart) {
  settings_.json_lines = folder_.write("site.yaml", "version: 1\n");
  EXPECT_TRUE(mentions(refusal_of([&] { open(); }), {"site.yaml", "something else"}));
  settings_.json_lines.clear();
  settings_.alerts.actions = "[{type: webhook, url_file: '" + (folder_ / "gone").string() + "'}]";
  EXPECT_TRUE(mentions(refusal_of([&] { open(); }), {"gone", "No such file"}));
}

TEST_F(Delivery, MqttCarriesStepsAndAlertsAndOutlivesItsBroker) {
  Broker broker;
  settings_.mqtt.broker = broker.address();
  start();
  outlets_->offer(step(2));
  outlets_->offer(alert(1));
  ASSERT_TRUE(eventually([&] { return !broker.heard("voxwatch/alerts").empty() && status().sent == 2; }));
  EXPECT_EQ(Json::parse(broker.heard("voxwatch/tracks").at(0))["tracks"][0]["id"], 7);

  broker.kill();
  ASSERT_TRUE(eventually([&] { return !status().trouble.empty(); }));
  outlets_->offer(alert(2));
  for (int i = 0; i < 1000; ++i) outlets_->offer(step(i));
  EXPECT_EQ(status().dropped, 700);
  broker.start();
  ASSERT_TRUE(eventually([&] { return status().sent == 303; }));
  outlets_->offer(alert(3));
  close();
  ASSERT_TRUE(eventually([&] { return broker.heard("voxwatch/status").size() == 2; }));
  EXPECT_EQ(broker.heard("voxwatch/status"), (std::vector<std::string>{"online", "offline"}));
  EXPECT_EQ(Json::parse(broker.heard("voxwatch/alerts").back())["id"], 3);
}

TEST_F(Delivery, MqttsNeedsATrustedCertificate) {
  const Certificate certificate;
  const Broker broker(&certificate);
  settings_.mqtt.broker = "mqtts://" + broker.address();
  EXPECT_TRUE(mentions(test_failure(), {"certificate"}));
  settings_.mqtt.ca_file = certificate.file;
  EXPECT_EQ(test_failure(), "");
  EXPECT_TRUE(eventually([&] { return broker.heard("voxwatch/alerts").size() == 1; }));
  EXPECT_TRUE(broker.heard("voxwatch/status").empty());
}

}  // namespace
}  // namespace voxwatch::testing
