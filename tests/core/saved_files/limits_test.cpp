// Input beyond each of docs/formats.md's limits, read in a child process that has little memory and CPU time.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

#include "core/capture/detections_source.h"
#include "core/files/table_reader.h"
#include "core/files/yaml_tree.h"
#include "core/importing/importer.h"
#include "core/importing/metadata.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

constexpr rlim_t kSpareBytes = 400U << 20U;
constexpr rlim_t kCpuS = 20;

[[noreturn]] void run_capped(const std::function<void()>& read) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + kSpareBytes;
  const rlimit memory{bytes, bytes};
  const rlimit time{kCpuS, kCpuS};
  if (setrlimit(RLIMIT_AS, &memory) != 0 || setrlimit(RLIMIT_CPU, &time) != 0) _exit(3);
  try {
    read();
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    _exit(2);
  }
  _exit(0);
}

void expect_refusal(const char* pattern, const std::function<void()>& read) {
  EXPECT_EXIT(run_capped(read), ::testing::ExitedWithCode(2), pattern);
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  text.reserve(part.size() * count);
  for (std::size_t i = 0; i < count; ++i) text += part;
  return text;
}

class Limits : public ::testing::Test {
 protected:
  using Reader = void (*)(const fs::path&);

  static void site(const fs::path& file) { read_site_or_metadata(file); }
  static void table(const fs::path& file) { open_detections(file, std::nullopt); }
  static void calibration(const fs::path& file) { import_site({&file, 1}, {}); }

  void refuses(Reader read, std::string_view text, const char* pattern) const {
    const fs::path file = folder_.write("input.txt", text);
    expect_refusal(pattern, [&] { read(file); });
  }
  // It takes no room on the disk.
  fs::path file_of(std::uintmax_t bytes) const {
    const fs::path file = folder_.write("large", "");
    fs::resize_file(file, bytes);
    return file;
  }

  ScratchFolder folder_;
};

TEST_F(Limits, ALargeFileIsRefusedUnread) {
  expect_refusal("16 MiB", [&] { site(file_of(kMaxYamlBytes + 1)); });
  expect_refusal("16 MiB", [&] { calibration(file_of(kMaxYamlBytes + 1)); });
  expect_refusal("2048 MiB", [&] { table(file_of(kMaxTableBytes + 1)); });
  expect_refusal("not a text file", [&] { table(file_of(kMaxTableBytes)); });
}

TEST_F(Limits, OfASite) {
  refuses(site, "cameras:\n" + repeated("- {name: a}\n", kMaxCameras + 1), "at most 256 cameras");
  refuses(site, "cameras: [{name: a, size: [16385, 2]}]", "from 1 to 16384");
  refuses(site, "cameras: []\nzones:\n" + repeated("- {name: a}\n", 257), "at most 256 zones");
  refuses(site, "cameras: []\ntracking: {max_tracks: 1000001}", "from 1 to 1000000");
}

TEST_F(Limits, OfYamlsNesting) {
  refuses(site, repeated("{", kMaxYamlBytes), "more than 250000");
  refuses(site, "a: " + repeated("[", 1000) + repeated("]", 1000), "nested more than 32");
  refuses(site, repeated("- ", 4'000'000), "nested more than 32");
  const std::string in = repeated("[", 20);
  const std::string out = repeated("]", 20);
  refuses(site, "a: &a " + in + out + "\nb: " + in + "*a" + out, "nested more than 32");
}

TEST_F(Limits, OfYamlsValuesAndAliases) {
  refuses(site, "[" + repeated("1,", 8'000'000) + "]", "more than 250000");
  const std::string thousand = "a: &a [" + repeated("1, ", 1000) + "]\n";
  refuses(site, thousand + "b: [" + repeated("*a, ", 1000) + "]", "more than 1000000 values");
  const std::string long_text = "cameras:\n- &a {name: a, source: " + repeated("x", 1 << 20) + "}\n";
  refuses(site, long_text + repeated("- *a\n", 200), "more than 16 MiB of text");
}

TEST_F(Limits, OfATable) {
  refuses(table, "time,x,y" + repeated(",", 20'000), "more than 16384 columns");
  refuses(table, repeated("time,x,y,", 4'000'000), "longer than 1 MiB");
  refuses(table, "time,x,y\n1,2,3" + std::string(50'000'000, ','), "at least 16385 cells");
  refuses(table, "time,x,y\n1,2," + repeated("\u00A01", 2'000'000), "expected a number");
  refuses(table, "time,x,y" + std::string(kMaxTableLines + 1, '\n'), "more than 100000000 lines");
  std::string crowd = "time,x,y\n";
  for (int i = 0; i <= 100'000; ++i)
    crowd += "0," + std::to_string(i % 1000) + "," + std::to_string(i / 1000) + "\n";
  refuses(table, crowd, "more than 100000 points");
}

TEST_F(Limits, OfMetadata) {
  refuses(site, "[{\"a\": " + repeated("[", 16'000'000), "entry 1: nested more than 32");
  refuses(site, "[{\"a\": [" + repeated("0,", 8'000'000), "entry 1: more than 10000 values");
  std::string many = "[";
  for (int i = 0; i <= kMaxCameras; ++i)
    many +=
        R"({"camera_position": [0, 0, 0], "image_file": "a", "camera_index": )" + std::to_string(i) + "},";
  many.back() = ']';
  refuses(site, many, "257 cameras");
}

TEST_F(Limits, OfImportedFiles) {
  refuses(calibration, "[cam]\n" + repeated("a.", 400'000) + "a = 1", "more than 2000 points");
  refuses(calibration, "[cam]\n" + repeated("1.", 400'000) + "1 = 1", "more than 2000 points");
  refuses(calibration, "[cam]\n" + repeated("a.", 40) + "a = 1", "nested more than 32");
  refuses(calibration, "[cam]\na = [" + repeated("0,", 600'000) + "]", "1 MiB");
  refuses(calibration, repeated("<a>", 100'000) + repeated("</a>", 100'000), "nested more than 32");
  refuses(calibration, "<a>" + repeated("<b/>", 4'000'000) + "</a>", "more than 1000000 tags");
  refuses(calibration, "1 PINHOLE 640 480" + repeated(" 1", 20'000'000), "PINHOLE has 4 parameters");
  std::string lenses;
  for (int i = 0; i <= kMaxCameras; ++i) lenses += std::to_string(i) + " PINHOLE 640 480 500 500 320 240\n";
  refuses(calibration, lenses, "256 cameras at most");
  const std::vector files{folder_.write("cameras.txt", lenses),
                          folder_.write("images.txt", repeated("1 1 0 0 0 0 0 0 1 a.png\n", 30'001))};
  expect_refusal("more than 30000 images", [&] { import_site(files, {}); });
}

}  // namespace
}  // namespace voxwatch::testing
