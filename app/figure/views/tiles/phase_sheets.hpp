// These functions draw each array of a phase, once it has been given its place.
#pragma once

#include "app/figure/parts/sheet.hpp"

namespace gridscope {

/// A phase's picture has a sheet for each array, and one more for the result of an image that is changed in place.
struct PhaseSheet {
  enum class Role : std::uint8_t { input, shared, close_up, output };
  Role role;
  Sheet sheet;
};

/// Returns the sheets without their boxes. A block without shared memory gets a close-up of what it reads, if that has
/// a halo.
std::vector<PhaseSheet> sheets_of_phase(const FigureData& figure_data, const Phase& phase);

/// Draws the sheet with its name above it. The name may take the width of `room`.
void draw_phase_sheet(ViewContext& context, const Phase& phase, const PhaseSheet& placed, const Box& room);

/// Returns the box around the elements of a sheet that the phase loads, or else stores.
std::optional<Box> part_in_phase(const BlockFlow& flow, const Phase& phase, const PhaseSheet& placed);

}  // namespace gridscope
