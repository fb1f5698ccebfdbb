#include "core/outlets/credentials.h"

#include <unistd.h>

#include "core/files/input_error.h"
#include "core/files/text_file.h"

namespace voxwatch {

std::string secret_in(const std::string& file) {
  if (file.empty()) return "";
  const std::string text = read_text_file(file, 64 << 10);
  if (text.empty() || text.front() == '\n') throw InputError({file}, "its first line is empty");
  return text.substr(0, text.find('\n'));
}

std::string trusted_certificates(const std::string& ca_file) {
  if (!ca_file.empty()) {
    if (read_text_file(ca_file, 16 << 20).find("-----BEGIN ") != std::string::npos) return ca_file;
    throw InputError({ca_file}, "expected certificates in PEM form");
  }
  for (const char* bundle :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    if (access(bundle, R_OK) == 0) return bundle;
  }
  return "";
}

}  // namespace voxwatch
