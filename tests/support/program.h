// Runs a program that was built beside the test, as a user would, with no shell in between.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {

struct Outcome {
  int status = 0;  // 128 + the signal, where one ended the program
  std::string out;
  std::string err;
};

class Program {
 public:
  Program(const std::string& name, std::vector<std::string> arguments);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void signal(int number) const;
  std::string err_so_far() const { return streams_.read("err"); }
  Outcome wait();

 private:
  ScratchFolder streams_;
  pid_t process_ = 0;
};

Outcome run_voxwatch(std::vector<std::string> arguments);

}  // namespace voxwatch::testing
