// These functions put the user's own data into a launch.
#pragma once

#include "app/program/compiler.hpp"
#include "app/scene/scene.hpp"
#include "app/trace/launch.hpp"

namespace gridscope {

enum class ArraySize : std::uint8_t { follows_dataset, stays };

/// The array comes with the size that it would have for `data`. An image gets as many channels as that has numbers for
/// each element of `data`. If the size stays, the dataset is cut or repeated to fit. Throws for a value that the
/// array's type cannot hold.
void fill_from(const Dataset& dataset, Array& array, const Shape& data, ArraySize size);

/// Gives each array that holds an image its channels and its rows.
void recognise_images(Launch& launch);

/// If the scene's data is open, the largest dataset among the kernel's parameters gives its size.
Scene sized_by_own_data(Scene scene, const Program& program);

}  // namespace gridscope
