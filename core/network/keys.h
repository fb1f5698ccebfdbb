// Zenoh's keys, and so who may do what: with certificates, the engine lets each role at its own keys alone.
// Any thread.
#pragma once

#include <string>
#include <string_view>

namespace voxwatch {

// Below these three a console adds its own name, or the engine a subject: "voxwatch/show/steps".
inline constexpr std::string_view kShowKey = "voxwatch/show";      // the engine, to all consoles
inline constexpr std::string_view kLookKey = "voxwatch/look";      // any console, to the engine
inline constexpr std::string_view kChangeKey = "voxwatch/change";  // an operator's console, to the engine

// Of that node alone. Its name may hold any character.
std::string key_from_node(std::string_view node);
std::string key_to_node(std::string_view node);

}  // namespace voxwatch
