#include "core/outlets/mail_text.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"

namespace voxwatch {
namespace {

bool is_plain(unsigned char letter) {
  return letter >= ' ' && letter < 0x7F && letter != '=';
}

bool begins_a_character(unsigned char byte) {
  return (byte & 0xC0) != 0x80;
}

std::string escaped(unsigned char byte) {
  return std::format("={:02X}", static_cast<int>(byte));
}

// As RFC 2047's encoded words, where it needs them. Each holds whole characters.
std::string subject_text(std::string text) {
  constexpr std::size_t kMostBytes = 200;
  constexpr std::size_t kWordLetters = 40;
  if (text.size() > kMostBytes) {
    std::size_t length = kMostBytes;
    while (length > 0 && !begins_a_character(text[length])) --length;
    text.replace(length, std::string::npos, "...");
  }
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string words = "=?UTF-8?Q?";
  std::size_t word_start = words.size();
  for (const char byte : text) {
    if (words.size() - word_start >= kWordLetters && begins_a_character(byte)) {
      words += "?=\r\n =?UTF-8?Q?";
      word_start = words.size();
    }
    words +=
        is_plain(byte) && byte != ' ' && byte != '?' && byte != '_' ? std::string(1, byte) : escaped(byte);
  }
  return words + "?=";
}

// Quoted-printable.
std::string body_line(const std::string& text) {
  constexpr std::size_t kLineLetters = 72;
  std::string lines;
  std::size_t line_start = 0;
  for (const char byte : text) {
    if (lines.size() - line_start >= kLineLetters) {
      lines += "=\r\n";
      line_start = lines.size();
    }
    lines += is_plain(byte) ? std::string(1, byte) : escaped(byte);
  }
  return lines + "\r\n";
}

}  // namespace

std::string mail_text(const AlertMessage& message, const std::string& sender,
                      std::span<const std::string> recipients) {
  const AlertReport& report = message.report;
  const std::string at_site = report.site.empty() ? "" : " at " + report.site;
  std::string to;
  for (const std::string& recipient : recipients) to += (to.empty() ? "" : ",\r\n ") + recipient;
  std::string mail = std::format(
      "Date: {:%a, %d %b %Y %T} +0000\r\nFrom: Voxwatch <{}>\r\nTo: {}\r\nSubject: {}\r\n"
      "Message-ID: <{}.{}.{}>\r\nAuto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
      "Content-Type: text/plain; charset=UTF-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n",
      std::chrono::floor<std::chrono::seconds>(report.alert.time), sender, to,
      subject_text(
          on_one_line("Voxwatch" + at_site + ", " + state_of(report.alert) + ": " + report.alert.text)),
      report.alert.time.time_since_epoch().count(), report.alert.id, sender);
  mail += body_line(log_line(report));
  if (message.held_back == 0) return mail;
  mail += "\r\n" + body_line(std::format("Alerts held back since the last message: {}", message.held_back));
  for (const AlertReport& held : message.held) mail += body_line(log_line(held));
  return mail;
}

}  // namespace voxwatch
