// OpenCV's FileStorage, in YAML, XML or JSON. It fixes no names, so keys are known by those in common use. A
// key may carry its camera's label, as in M1 or K_left, and a camera may have one file for its lens and one
// for its pose, as in intr_north.xml and extr_north.xml.
#include <algorithm>
#include <format>
#include <map>

#include "core/files/words.h"
#include "core/importing/camera_values.h"
#include "core/importing/readers.h"
#include "core/site/site_values.h"

namespace voxwatch::importing {
namespace {

namespace fs = std::filesystem;

enum class Role : std::uint8_t {
  kMatrix,
  kDistortion,
  kRotation,
  kTranslation,
  kPose,
  kSize,
  kWidth,
  kHeight,
  kModel,
  kXi
};

// In lower case, and without underscores.
constexpr std::array<std::pair<Role, std::string_view>, 10> kKeys{{
    {Role::kMatrix, "cameramatrix cameramat cammatrix intrinsicmatrix intrinsics intrinsic matrix mtx k m"},
    {Role::kDistortion,
     "distortioncoefficients distortioncoeffs distortioncoeff distcoefficients distcoeffs distcoeff "
     "distcoefs distortionmatrix distortions distortion dist d"},
    {Role::kRotation, "rotationmatrix rotationvector rotation rvec rmat rot r"},
    {Role::kTranslation, "translationvector translation tvec trans t"},
    {Role::kPose, "extrinsicmatrix extrinsics extrinsic rt"},
    {Role::kSize, "imagesize imgsize cameraresolution resolution size"},
    {Role::kWidth, "imagewidth imgwidth width w"},
    {Role::kHeight, "imageheight imgheight height h"},
    {Role::kModel, "fisheyemodel usefisheye fisheye distortionmodel cameramodel model"},
    {Role::kXi, "xi"},
}};

std::optional<Role> role_of(std::string word) {
  std::erase(word, '_');
  for (const auto& [role, names] : kKeys) {
    if (std::ranges::count(words_of(names), word) > 0) return role;
  }
  return std::nullopt;
}

bool is_side(std::string_view label) {
  return label == "left" || label == "right" || label == "l" || label == "r";
}

// A key's role, and its camera's label.
std::optional<std::pair<Role, std::string>> meaning_of(const std::string& key) {
  if (key.size() > 100) return std::nullopt;
  for (std::size_t end = key.size(); end > 0; --end) {
    const auto role = role_of(key.substr(0, end));
    const std::string label = key.substr(end);
    if (role && (label.empty() || key[end - 1] == '_' || is_side(label) || parse_whole(label)))
      return {{*role, label}};
  }
  const std::size_t gap = key.find('_');
  if (gap == std::string::npos || !is_side(key.substr(0, gap))) return std::nullopt;
  const auto role = role_of(key.substr(gap + 1));
  return role ? std::optional(std::pair(*role, key.substr(0, gap))) : std::nullopt;
}

using Parts = std::map<Role, YamlNode>;

// The files of one camera, or of one rig.
struct Bundle {
  std::string name;
  std::vector<std::string> labels;  // of the lenses, in the files' order
  std::map<std::string, Parts> parts;
  std::vector<YamlNode> unused;

  bool holds(Role role) const {
    return std::ranges::any_of(parts, [&](const auto& labelled) { return labelled.second.contains(role); });
  }
  bool posed() const { return holds(Role::kTranslation) || holds(Role::kPose); }
  void join(Bundle other) {
    for (auto& [label, own] : other.parts) parts[label].merge(own);
    std::ranges::move(other.labels, std::back_inserter(labels));
    std::ranges::move(other.unused, std::back_inserter(unused));
  }
};

// Without the words that tell a lens's file from a pose's.
std::string bare_name(std::string name) {
  for (const std::string_view word :
       {"intrinsics", "extrinsics", "intrinsic", "extrinsic", "intri", "extri", "intr", "extr"}) {
    if (const std::size_t at = lower_case(name).find(word); at != std::string::npos)
      name.erase(at, word.size());
  }
  name.erase(0, name.find_first_not_of("_-. "));
  return name.erase(name.find_last_not_of("_-. ") + 1);
}

Bundle bundle_of(const YamlNode& root) {
  const fs::path file = fs::absolute(root.place().origin).lexically_normal();
  constexpr std::size_t kMostKeys = 10'000;
  if (root.entries().size() > kMostKeys) root.fail(std::format("more than {} keys", kMostKeys));
  Bundle bundle{bare_name(file.stem())};
  if (bundle.name.empty()) bundle.name = bare_name(file.parent_path().filename());
  for (const YamlNode& entry : root.entries()) {
    const auto meaning = meaning_of(entry.key());
    const bool is_number =
        !entry.is_map() && !entry.is_list() && (entry.is_empty() || words_of(entry.text()).size() < 2);
    if (!meaning || (is_number && meaning->first <= Role::kSize)) {
      bundle.unused.push_back(entry);
      continue;
    }
    const auto [first, is_new] = bundle.parts[meaning->second].emplace(meaning->first, entry);
    if (!is_new && first->second.key() == entry.key()) {
      throw InputError(entry.key_place(),
                       std::format("duplicate key {}; it is also on line {}", in_quotes(entry.key()),
                                   first->second.key_place().line));
    }
    if (!is_new) bundle.unused.push_back(entry);
    if (is_new && meaning->first == Role::kMatrix) bundle.labels.push_back(meaning->second);
  }
  return bundle;
}

// Each file of poses alone joins the file of lenses that has its name, or else the only one.
std::vector<Bundle> bundles_of(std::span<const YamlNode> roots, Findings& findings) {
  std::vector<Bundle> lenses;
  std::vector<std::pair<Bundle, std::string>> others;
  for (const YamlNode& root : roots) {
    Bundle bundle = bundle_of(root);
    if (bundle.labels.empty()) {
      others.emplace_back(std::move(bundle), root.place().origin);
    } else {
      lenses.push_back(std::move(bundle));
    }
  }
  for (auto& [bundle, origin] : others) {
    const auto suits = [&, &own = bundle](const Bundle& lens) {
      return (roots.size() == 2 || lens.name == own.name) && !(lens.posed() && own.posed());
    };
    const auto lens = std::ranges::find_if(lenses, suits);
    if (std::ranges::count_if(lenses, suits) != 1) {
      throw InputError(
          {origin},
          "it holds no camera matrix, and no one file of lenses goes with it; give each camera's "
          "files like names, such as intr_north.xml and extr_north.xml");
    }
    if (lens->name != bundle.name)
      findings.note({origin},
                    std::format("it is taken to go with {}, the only other file", in_quotes(lens->name)));
    lens->join(std::move(bundle));
  }
  return lenses;
}

bool is_fisheye(const YamlNode* model, const YamlNode& distortion, Findings& findings) {
  if (model != nullptr) {
    const std::string word = lower_case(model->text());
    if (const auto number = parse_whole(word); number && model->key().find("fisheye") != std::string::npos)
      return *number != 0;
    if (const auto truth = parse_boolean(word)) return *truth;
    if (word.find("fisheye") != std::string::npos || word == "equidistant") return true;
    if (word == "plumb_bob" || word == "radtan" || word.starts_with("rational") || word == "opencv")
      return false;
    if (word != "pinhole") model->fail(std::format("the lens model {} cannot be modelled", in_quotes(word)));
  }
  return numbers_of(distortion).size() == 4 && findings.four_terms_are_fisheye(distortion.place());
}

std::optional<Pose> pose_in(const Parts& parts, Findings& findings) {
  if (const auto both = parts.find(Role::kPose); both != parts.end() && !parts.contains(Role::kTranslation)) {
    const YamlNode& node = both->second;
    const std::vector<double> p = numbers_of(node).size() == 16 ? numbers_of(node) : numbers_of(node, 12);
    return pose_of(exact_rotation(matrix_of(p, 4), node), {p[3], p[7], p[11]},
                   findings.unknown_unit_m(node.place()));
  }
  // A rotation alone, such as R1, is for rectifying.
  if (!parts.contains(Role::kTranslation)) return std::nullopt;
  const YamlNode& translation = parts.at(Role::kTranslation);
  if (!parts.contains(Role::kRotation)) translation.fail("this translation has no rotation to go with it");
  return pose_of(rotation_of(parts.at(Role::kRotation)), vector_of(translation),
                 findings.unknown_unit_m(translation.place()));
}

SiteCamera camera_of(const Bundle& bundle, const std::string& label, Findings& findings) {
  const auto part = [&](Role role) -> const YamlNode* {
    for (const std::string& owner : {label, std::string()}) {
      const auto parts = bundle.parts.find(owner);
      if (parts != bundle.parts.end() && parts->second.contains(role)) return &parts->second.at(role);
    }
    return nullptr;
  };
  SiteCamera camera{.name = label.empty() ? bundle.name : label, .place = part(Role::kMatrix)->key_place()};
  if (const YamlNode* xi = part(Role::kXi))
    xi->fail("an omnidirectional (Mei) lens cannot be modelled; calibrate it as a fisheye");
  read_camera_matrix(*part(Role::kMatrix), camera);
  if (const YamlNode* distortion = part(Role::kDistortion)) {
    read_distortion(*distortion, is_fisheye(part(Role::kModel), *distortion, findings), camera);
  } else {
    for (const YamlNode& entry : bundle.unused) {
      if (entry.key().find("dist") != std::string::npos)
        entry.fail("if this is the distortion, name it distortion_coefficients");
    }
    findings.note(camera.place, std::format("camera {} has no distortion_coefficients, so none are used",
                                            in_quotes(camera.name)));
  }
  if (const YamlNode* size = part(Role::kSize)) {
    camera.size = size_of(*size);
  } else if (part(Role::kWidth) != nullptr && part(Role::kHeight) != nullptr) {
    camera.size = PictureSize{part(Role::kWidth)->whole(1, kMaxPictureSide),
                              part(Role::kHeight)->whole(1, kMaxPictureSide)};
  }
  return camera;
}

void note_unused(const Bundle& bundle, Findings& findings) {
  std::vector<YamlNode> unused = bundle.unused;
  for (const auto& [label, parts] : bundle.parts) {
    const bool known =
        std::ranges::count(bundle.labels, label) > 0 || (label.empty() && bundle.labels.size() <= 2);
    for (const auto& [role, node] : parts) {
      if (!known || (role == Role::kRotation && !parts.contains(Role::kTranslation))) unused.push_back(node);
    }
  }
  std::map<std::string, std::vector<std::string>> keys;
  for (const YamlNode& entry : unused) {
    if (entry.is_map()) keys[entry.place().origin].push_back(entry.key());
  }
  for (const auto& [origin, words] : keys)
    findings.note({origin}, "these are passed over: " + listed(words, "and"));
}

}  // namespace

bool is_opencv(const YamlNode& root) {
  const Bundle bundle = bundle_of(root);
  return !bundle.labels.empty() || bundle.posed() || bundle.holds(Role::kDistortion);
}

void read_opencv(std::span<const YamlNode> roots, Findings& findings) {
  findings.name_format("OpenCV");
  for (Bundle& bundle : bundles_of(roots, findings)) {
    const std::vector<std::string>& labels = bundle.labels;
    const std::optional<Pose> unlabelled = pose_in(bundle.parts[""], findings);
    // stereoCalibrate's R and T take points from the first camera's frame to the second's.
    const bool stereo = labels.size() == 2 && unlabelled;
    if (stereo) std::ranges::sort(bundle.labels);
    for (const std::string& label : labels) {
      SiteCamera camera = camera_of(bundle, label, findings);
      std::optional<Pose> pose =
          labels.size() == 1 && unlabelled ? unlabelled : pose_in(bundle.parts[label], findings);
      if (stereo) pose = label == labels.front() ? Pose{} : unlabelled;
      if (stereo && label == labels.front())
        findings.note(
            {camera.place.origin},
            std::format("the world is the frame of camera {}, whose z looks ahead", in_quotes(camera.name)));
      if (pose) set_pose(camera, *pose);
      findings.add(std::move(camera));
    }
    note_unused(bundle, findings);
  }
}

}  // namespace voxwatch::importing
