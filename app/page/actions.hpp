#pragma once

// What these actions do depends on the picture. The page's script changes the address itself for all others.

#include "app/page/address.hpp"
#include "app/page/picture.hpp"

namespace gridscope::page {

struct Action {
  enum class Kind : std::uint8_t {
    show,
    /// This changes nothing, and explains what is at `at`.
    hover,
    click,
    drag,
    /// The picture grows by `amount` octaves, about `at` or else about the selected thread.
    zoom,
    fit,
    /// These move the selection by `amount` threads or blocks.
    move_thread,
    move_block,
    unselect,
    /// This shows an open question's answer, or else moves through the lecture or the build-up.
    present,
    /// This moves through the view's warps, accesses, blocks or lines.
    advance
  };
  Kind kind = Kind::show;
  std::optional<Point> at;
  Point shift;
  int amount = 0;
};

/// `picture` shows `state`, or is null if that has a problem.
State after(const Action& action, State state, const Document& document, const Picture* picture);

}  // namespace gridscope::page
