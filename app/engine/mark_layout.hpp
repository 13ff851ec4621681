#pragma once

// Both engines use this layout for the marks that they keep while a kernel runs.

#include "app/trace/trace.hpp"

namespace gridscope {

struct MarkLayout {
  /// The places are the elements, then `overrun_room` more. Only a global array has any.
  Count places = 0;
  /// A mark stands for 2^grain_shift bytes: as few as the kernel's narrowest store writes, so that two threads that
  /// write different members of one element are not taken to collide. An element's mark is the `strongest` of its
  /// grains'.
  int grain_shift = 0;
  Count grains_per_element = 1;

  Count grains() const { return places * grains_per_element; }
  Count pages() const { return ceil_div(places, record::page_size); }
  /// Neighbouring lanes that each touch this many bytes, one after another, can share a mark. The result is 0 if none
  /// can.
  Count group_bytes() const { return places > 0 && grains_per_element == 1 ? Count{1} << grain_shift : 0; }
};

MarkLayout mark_layout(const Code& code, const Launch& launch, const Array& array);

}  // namespace gridscope
