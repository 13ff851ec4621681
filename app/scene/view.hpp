#pragma once

// A view says how a picture is being looked at.

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "app/base/geometry.hpp"

namespace gridscope {

/// An item is a thread, or an element of an array. The elements of a shared or constant array are numbered on from
/// block to block.
struct Item {
  enum class Kind : std::uint8_t { thread, element };
  Kind kind = Kind::thread;
  Count number = 0;
  /// The name is empty for the main array.
  std::string array;
  bool operator==(const Item&) const = default;
};

struct Camera {
  /// At a zoom of 1 the whole picture fits.
  double zoom = 1;
  /// The centre is a position in cells. For a volume it is an offset from the middle, in layout units at zoom 1.
  Point centre;
  bool operator==(const Camera&) const = default;
};

enum class CameraId : std::uint8_t { threads, data, volume };

inline constexpr double steepest_pitch = 1.5;
inline constexpr double widest_yaw = 7;
inline constexpr double farthest_camera = 1e12;

struct Orbit {
  /// The angles are in radians. At 0 the camera looks along z.
  double yaw = 0.52;
  double pitch = 0.40;
  /// These two go from 0 to 1.
  double pulled_apart = 0.4;
  double cut_away = 0;
  bool operator==(const Orbit&) const = default;
};

enum class Labels : std::uint8_t { global_index, thread_idx, block_idx };

/// An element with room for only one label shows this one.
enum class ElementLabels : std::uint8_t { index, value, thread };

/// These choices of a layout would flicker if they were made afresh at each step of a drag.
struct Arrangement {
  /// With all threads on one line, the diagram has more height.
  bool one_line = false;
  /// Stacked data is under the threads, and not beside them.
  bool stacked = false;
  double cell_size = 0;
  bool operator==(const Arrangement&) const = default;
};

/// A picture is built up in these stages. The last shows all of it.
enum class Stage : std::uint8_t { data, blocks, threads, indices, check, arrows };
/// The audience is asked to predict this.
enum class Question : std::uint8_t { none, filtered, element, number };

/// This number of the picture is hidden while it is asked about.
struct AskedNumber {
  std::string text;
  /// This counts from 1 among the labels that are just this number. With 0 it is hidden in every sentence.
  Count label = 0;
  bool operator==(const AskedNumber&) const = default;
};

/// A step of a lecture can show or hide these parts. What it leaves open is as the figure's style or the window has it.
struct Panels {
  std::optional<bool> source;
  std::optional<bool> formula;
  std::optional<bool> legend;
  std::optional<bool> sliders;
  bool operator==(const Panels&) const = default;
};

/// app/figure/views.cpp has a row for each kind of view.
enum class ViewKind : std::uint8_t { mapping, warps, memory, sms, steps, shapes, tiles, results };

/// `own` is the GPU that the launch ran on. Without a GPU it is the first of the models.
enum class CardChoice : std::uint8_t { own, t4, rtx3060, a100, rtx4090, h100, orin };

struct View {
  ViewKind kind = ViewKind::mapping;
  std::array<Camera, 3> cameras;
  Orbit orbit;
  Labels labels = Labels::global_index;
  ElementLabels element_labels = ElementLabels::index;
  /// A flat view also shows the main array as the line that it is in memory.
  bool flat = false;
  /// The window can show the PTX beside the source.
  bool ptx = false;
  std::optional<Item> selected;
  Stage stage = Stage::arrows;
  Question question = Question::none;
  AskedNumber asked;
  /// In a lecture, a still picture does not go on through its later stages or steps.
  bool still = false;
  /// These words replace the view's own headline, and "Pinned" and "Now" in a comparison.
  std::string headline;
  std::array<std::string, 2> sides;
  Panels panels;
  /// The memory view shows this access, and this one of the warp's requests with it. Both count from 1, and 0 picks the
  /// one that wastes most.
  Count access = 0;
  Count request = 0;
  /// The steps view shows this step, from 1, or the last for 0. With `one_warp` it follows only the selected thread's
  /// warp. The tiles view shows this phase, or picks one for 0.
  Count step = 0;
  bool one_warp = false;
  CardChoice card = CardChoice::own;
  /// The layout keeps this arrangement where it can.
  std::optional<Arrangement> held;

  /// An open question holds back whatever would answer it.
  bool shows(Stage part) const {
    if (kind != ViewKind::mapping) return true;
    return part <= stage && part <= (question == Question::element    ? Stage::threads
                                     : question == Question::filtered ? Stage::indices
                                                                      : stage);
  }
  /// Returns the choices that hold from one launch of a kernel to another.
  View options() const {
    return {.kind = kind, .element_labels = element_labels, .flat = flat, .ptx = ptx, .card = card};
  }
  Camera& camera(CameraId id) { return cameras[static_cast<std::size_t>(id)]; }
  const Camera& camera(CameraId id) const { return cameras[static_cast<std::size_t>(id)]; }
  bool operator==(const View&) const = default;
};

}  // namespace gridscope
