// Passwords and certificates, from their files. Each throws InputError. Any thread.
#pragma once

#include <string>

namespace voxwatch {

// The file's first line; empty where no file is named.
std::string secret_in(const std::string& file);

// That file; or else the system's own, which the libraries do not know; or else nothing.
std::string trusted_certificates(const std::string& ca_file);

}  // namespace voxwatch
