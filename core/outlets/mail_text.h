// An alert as an e-mail. Whatever a name holds, it stays inside the subject or the body. Any thread.
#pragma once

#include <span>
#include <string>

#include "core/outlets/reports.h"

namespace voxwatch {

// Headers and body, in short lines of ASCII that end in CR LF. The addresses must pass is_mailbox().
std::string mail_text(const AlertMessage& message, const std::string& sender,
                      std::span<const std::string> recipients);

}  // namespace voxwatch
