#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/scene/scene.hpp"
#include "app/scene/view.hpp"

namespace gridscope {

enum class ThemeName : std::uint8_t { light, dark, print };
enum class Preset : std::uint8_t { slide, page, column };

/// An animation says what changes from frame to frame. With none, a lecture goes through its steps.
enum class Animation : std::uint8_t { none, build_up, sweep, steps, phases };

// Scene files and options use these names for the values of the enumerations.
inline constexpr std::array<std::string_view, 3> theme_names = {"light", "dark", "print"};
inline constexpr std::array<std::string_view, 3> preset_names = {"slide", "page", "column"};
inline constexpr std::array<std::string_view, 5> animation_names = {"none", "build-up", "sweep", "steps", "phases"};
inline constexpr std::array<std::string_view, 3> label_names = {"index", "threadIdx", "blockIdx"};
inline constexpr std::array<std::string_view, 3> element_label_names = {"index", "value", "thread"};
inline constexpr std::array<std::string_view, 3> camera_names = {"threads", "data", "volume"};
inline constexpr std::array<std::string_view, 2> item_names = {"thread", "element"};
inline constexpr std::array<std::string_view, 6> stage_names = {"data",    "blocks", "threads",
                                                                "indices", "check",  "arrows"};
inline constexpr std::array<std::string_view, 8> view_names = {"mapping", "warps",  "memory", "sms",
                                                               "steps",   "shapes", "tiles",  "results"};
inline constexpr std::array<std::string_view, 7> card_names = {"own",     "t4",   "rtx3060", "a100",
                                                               "rtx4090", "h100", "orin"};
inline constexpr std::array<std::string_view, 4> question_names = {"none", "filtered", "element", "number"};
inline constexpr auto panel_names =
    std::to_array<std::pair<std::string_view, std::optional<bool> Panels::*>>({{"source", &Panels::source},
                                                                               {"formula", &Panels::formula},
                                                                               {"legend", &Panels::legend},
                                                                               {"sliders", &Panels::sliders}});

/// Returns how many of the views suit the scene. The last is only for exercises.
inline int views_of(const Scene& scene) { return static_cast<int>(view_names.size()) - (scene.exercise ? 0 : 1); }

/// The style says how a picture is composed for the page.
struct FigureStyle {
  ThemeName theme = ThemeName::light;
  Preset preset = Preset::page;
  /// The width is in points. With 0, the preset's own width is used.
  double width = 0;
  /// A PNG has this many pixels for each point.
  double scale = 3;

  bool headline = true;
  bool legend = true;
  bool source = false;
  bool formula = false;
  bool selection = true;
  /// A zoomed figure shows what the view shows, and not the whole launch.
  bool zoomed = false;
  bool transparent = false;
  bool operator==(const FigureStyle&) const = default;
};

inline constexpr double narrowest_figure = 230;
inline constexpr double widest_figure = 2400;
inline constexpr double smallest_scale = 0.25;
inline constexpr double largest_scale = 12;

struct FigureSwitch {
  std::string_view name;
  bool FigureStyle::* value;
  std::string_view meaning;
};

/// Scene files, options and the window all go by this table.
inline constexpr auto figure_switches = std::to_array<FigureSwitch>({
    {"headline", &FigureStyle::headline, "Headline"},
    {"legend", &FigureStyle::legend, "Legend"},
    {"source", &FigureStyle::source, "Source and launch"},
    {"formula", &FigureStyle::formula, "The selected thread's formula"},
    {"selection", &FigureStyle::selection, "A ring on the selected thread"},
    {"zoomed", &FigureStyle::zoomed, "Current zoom, not the whole launch"},
    {"transparent", &FigureStyle::transparent, "Transparent background"},
});

/// A slide is one picture: a launch, a view of it, and a note.
struct Slide {
  Scene scene;
  View view;
  std::string note;
  /// The slide's launch is compared with this one.
  std::optional<Scene> pinned;
  bool operator==(const Slide&) const = default;
};

/// An experiment is a change that the user can try with one click.
struct Experiment {
  std::string label;
  /// The notice says what to look for after the change.
  std::string notice;
  Slide slide;

  bool operator==(const Experiment&) const = default;
};

/// A guide makes a scene a lesson. None of it goes on a figure.
struct Guide {
  /// The lesson stands under this heading in the gallery.
  std::string group;
  std::string notice;
  std::vector<Experiment> experiments;

  bool operator==(const Guide&) const = default;
};

/// A document is what a scene file holds, which is all that is needed to see the same picture again.
struct Document : Slide {
  FigureStyle figure;
  /// A lecture has these steps. Any other document has none.
  std::vector<Slide> lecture;
  Guide guide;
  bool operator==(const Document&) const = default;

  Slide& slide() { return *this; }
  const Slide& slide() const { return *this; }
};

}  // namespace gridscope
