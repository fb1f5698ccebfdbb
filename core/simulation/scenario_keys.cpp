#include "core/simulation/scenario_keys.h"

#include <format>
#include <limits>
#include <type_traits>

#include "core/simulation/script_keys.h"
#include "core/site/site_values.h"

namespace voxwatch {
namespace {

// One number stands alone; several make a list.
template <class Number>
ScenarioKey numbers(std::string section, std::string name, const std::vector<Number*>& values, double least,
                    double most) {
  std::string text;
  for (const Number* value : values) text += std::format("{}{}", text.empty() ? "" : ", ", *value);
  const auto read = [=](const YamlNode& node) {
    const std::vector<YamlNode> items = values.size() == 1 ? std::vector{node} : node.items(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if constexpr (std::is_integral_v<Number>) {
        *values[i] = items[i].whole(static_cast<int>(least), static_cast<int>(most));
      } else {
        *values[i] = items[i].real(least, most);
      }
    }
  };
  return {std::move(section), std::move(name), values.size() == 1 ? text : "[" + text + "]", read};
}

template <class Number>
ScenarioKey number(std::string section, std::string name, Number& value, double least, double most) {
  return numbers<Number>(std::move(section), std::move(name), {&value}, least, most);
}

ScenarioKey only_if(bool applies, ScenarioKey key) {
  if (!applies) key.text.clear();
  return key;
}

template <class BoxOrNothing>
ScenarioKey box(std::string section, std::string name, BoxOrNothing& value) {
  const auto point_text = [](Vec3 p) { return std::format("[{}, {}, {}]", p.x, p.y, p.z); };
  const auto read = [&value](const YamlNode& node) {
    node.allow_keys({"min", "max"});
    value = Box{read_point(node.at("min")), read_point(node.at("max"))};
  };
  const std::optional<Box> present = value;
  return {
      std::move(section), std::move(name),
      present ? std::format("{{min: {}, max: {}}}", point_text(present->min), point_text(present->max)) : "",
      read};
}

ScenarioKey bits(std::vector<int>& depths) {
  std::string text;
  for (const int depth : depths) text += std::format("{}{}", text.empty() ? "" : ", ", depth);
  const auto read = [&depths](const YamlNode& node) {
    depths.clear();
    for (const YamlNode& item : node.is_list() ? node.items() : std::vector{node}) {
      depths.push_back(item.whole(8, 16));
      if (depths.back() % 8 != 0) item.fail_expecting("8 or 16");
    }
    if (depths.empty()) node.fail_expecting("8, 16 or a list of them");
  };
  return {"picture", "bits", depths.size() == 1 ? text : "[" + text + "]", read};
}

ScenarioKey shade(Shade& value) {
  static const std::vector<std::string> words{"mixed", "darker", "brighter"};
  return {"flyers", "shade", words[static_cast<std::size_t>(value)],
          [&value](const YamlNode& node) { value = static_cast<Shade>(node.choice(words)); }};
}

std::vector<ScenarioKey> ring_keys(Ring& ring) {
  auto& [k1, k2, p1, p2, k3] = ring.distortion;
  return {number("ring", "stations", ring.stations, 1, kMaxCameras / 2.0),
          number("ring", "pair_spacing_m", ring.pair_spacing_m, 0, 1e4),
          number("ring", "radius_m", ring.radius_m, 0.01, 1e5),
          number("ring", "height_m", ring.height_m, -1e5, 1e5),
          numbers<double>("ring", "aim", {&ring.aim.x, &ring.aim.y, &ring.aim.z}, -kFarthestM, kFarthestM),
          numbers<int>("ring", "size", {&ring.size.width, &ring.size.height}, kLeastSimulatedSide,
                       kMaxPictureSide),
          number("ring", "field_of_view_deg", ring.field_of_view_deg, 1, 150),
          numbers<double>("ring", "distortion", {&k1, &k2, &p1, &p2, &k3}, -10, 10),
          number("ring", "fps", ring.fps, 0.1, 1000),
          number("ring", "readout_s", ring.readout_s, 0, 1)};
}

// Any key of a kind of clutter brings it to all cameras, unless `cameras`, which is read last, says
// otherwise.
void add_clutter(std::vector<ScenarioKey>& keys, const std::string& section, CameraChoice& cameras,
                 std::vector<ScenarioKey> own, Episodes* episodes = nullptr) {
  if (episodes != nullptr) {
    own.push_back(number("", "first_s", episodes->first_s, 0, kLongestScenarioS));
    own.push_back(number("", "every_s", episodes->every_s, kShortestScenarioS, kLongestScenarioS));
  }
  own.push_back({"", "cameras", camera_choice_yaml(cameras),
                 [&cameras](const YamlNode& node) { cameras = read_camera_choice(node); }});
  for (ScenarioKey& key : own) {
    key.section = section;
    key.read = [&cameras, read = key.read](const YamlNode& node) {
      if (!cameras.any()) cameras.all = true;
      read(node);
    };
    keys.push_back(only_if(cameras.any(), std::move(key)));
  }
}

void add_clutter_keys(std::vector<ScenarioKey>& keys, Clutter& clutter) {
  auto& [leaves, rain, insects, exposure, shake, codec, shutter, bump] = clutter;
  const auto key = [](const char* name, auto& value, double least, double most) {
    return number("", name, value, least, most);
  };
  const auto lasts = [&](Episodes& episodes) {
    return key("lasts_s", episodes.lasts_s, 0, kLongestScenarioS);
  };
  add_clutter(keys, "leaves", leaves.cameras,
              {key("reach", leaves.reach, 0, 1), key("contrast", leaves.contrast, 0, 255),
               key("sway_px", leaves.sway_px, 0, 8)});
  add_clutter(
      keys, "rain", rain.cameras,
      {key("streaks", rain.streaks, 0, 10'000), key("contrast", rain.contrast, 0, 255), lasts(rain.showers)},
      &rain.showers);
  add_clutter(keys, "insects", insects.cameras,
              {key("per_s", insects.per_s, 0.001, 100), key("contrast", insects.contrast, 0, 255)});
  add_clutter(keys, "exposure", exposure.cameras,
              {key("step", exposure.step, 0, 3), key("hunting", exposure.hunting, 0, 0.5)}, &exposure.steps);
  add_clutter(keys, "shake", shake.cameras, {key("jitter_px", shake.jitter_px, 0, 10), lasts(shake.bouts)},
              &shake.bouts);
  add_clutter(
      keys, "codec", codec.cameras,
      {key("error", codec.error, 0, 100), key("key_interval_frames", codec.key_interval_frames, 1, 100'000)});
  add_clutter(keys, "shutter", shutter.cameras,
              {key("shift", shutter.shift, -255, 255), lasts(shutter.closings)}, &shutter.closings);
  add_clutter(keys, "bump", bump.cameras,
              {key("at_s", bump.at_s, 0, kLongestScenarioS), key("turn_deg", bump.turn_deg, -10, 10),
               key("slip_s", bump.slip_s, -1, 1)});
}

}  // namespace

std::vector<ScenarioKey> scenario_keys(Scenario& scenario) {
  Flyers& flyers = scenario.flyers;
  FlightLimits& limits = flyers.limits;
  std::vector<ScenarioKey> keys{
      number("", "seed", scenario.seed, 0, std::numeric_limits<int>::max()),
      number("", "duration_s", scenario.duration_s, kShortestScenarioS, kLongestScenarioS),
      box("", "volume", scenario.volume),
      {"", "scripted", scripts_yaml(scenario.scripted),
       [&scenario](const YamlNode& node) { scenario.scripted = read_scripts(node); }},
      bits(scenario.picture.bits),
      number("picture", "brightness", scenario.picture.brightness, 0, 255),
      number("picture", "noise", scenario.picture.noise, 0, 100),
      number("clouds", "contrast", scenario.clouds.contrast, 0, 255),
      number("clouds", "speed_mps", scenario.clouds.speed_mps, 0, 1000),
      number("flyers", "count", flyers.count, 0, kMaxFlyers),
      box("flyers", "region", limits.region),
      numbers<double>("flyers", "speed_mps", {&limits.min_speed_mps, &limits.max_speed_mps}, 0.001, 1000),
      number("flyers", "max_turn_mps2", limits.max_turn_mps2, 0.001, 1000),
      only_if(flyers.radius_m == 0, number("flyers", "sigma_px", flyers.sigma_px, 0, 50)),
      only_if(flyers.radius_m != 0, number("flyers", "radius_m", flyers.radius_m, 0.001, 100)),
      number("flyers", "contrast", flyers.contrast, 0, 255),
      shade(flyers.shade),
      number("errors", "aim_px", scenario.errors.aim_px, 0, 1000),
      number("errors", "clock_spread_frames", scenario.errors.clock_spread_frames, 0, 1),
      number("errors", "detection_px", scenario.errors.detection_px, 0, 100)};
  for (ScenarioKey& key : ring_keys(scenario.ring))
    keys.push_back(only_if(scenario.cameras.empty(), std::move(key)));
  add_clutter_keys(keys, scenario.clutter);
  return keys;
}

}  // namespace voxwatch
