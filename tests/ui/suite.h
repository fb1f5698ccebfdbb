// Qt Test runs one class a program. Here every class is a named suite of one program, which links once.
#pragma once

#include <QObject>
#include <QTest>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace voxwatch::testing {

inline auto& suites() {
  static std::map<std::string, std::function<std::unique_ptr<QObject>()>> by_name;
  return by_name;
}

// The name is the file's, less "_test.cpp": CMake makes a test of each.
template <typename Suite>
bool add_suite(const std::string& name) {
  return suites().emplace(name, [] { return std::make_unique<Suite>(); }).second;
}

}  // namespace voxwatch::testing
