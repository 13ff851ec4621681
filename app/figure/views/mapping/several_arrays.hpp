#pragma once

#include "app/figure/layout.hpp"

namespace gridscope {

/// Each array in its own shape, after the threads if those are asked for, packed as large as they will go.
void draw_several_arrays(ViewContext& context, const Box& box, bool with_threads);

/// The headings of a plane of threads and of an array's, which `draw_plane` has labelled or not.
void head_threads(ViewContext& context, const Box& box, bool labelled, bool has_edge);
void head_array(ViewContext& context, const Box& box, const ShownArray& shown, bool labelled);

/// What the labels on threads are: "threadIdx", or the index variable's name.
std::string labels_remark(const ViewContext& context);

}  // namespace gridscope
