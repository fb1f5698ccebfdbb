// What the readers of an import have found so far, and what they lacked. One thread at a time.
#pragma once

#include <string>
#include <vector>

#include "core/importing/importer.h"

namespace voxwatch::importing {

class Findings {
 public:
  explicit Findings(const ImportOptions& options) : options_(options) {}

  const ImportOptions& options() const { return options_; }
  void note(const Place& place, const std::string& text);
  void name_format(const std::string& format);

  // Where the option is missing, each of these three remembers so and gives a stand-in, so that one message
  // can name them all.
  double unknown_unit_m(const Place& place);
  PictureSize size_of_coming_camera(const Place& place, std::size_t after_next = 0);
  bool four_terms_are_fisheye(const Place& place);

  // For a format whose lengths are metres.
  double known_unit_m() const { return options_.metres_in_unit.value_or(1); }

  // A camera with no size gets that of the options, and one with another's name gets a number.
  void add(SiteCamera camera);

  // For a format whose names are the user's own: one file must not give a name twice.
  void add_named(SiteCamera camera);

  // Throws MissingOptions.
  ImportedSite finish();

 private:
  void require_options() const;

  const ImportOptions& options_;
  ImportedSite imported_;
  std::string lacks_unit_, lacks_size_, lacks_lens_;  // the first file that does
};

}  // namespace voxwatch::importing
