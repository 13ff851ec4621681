// These functions say why a finding is likely to have come about, and what might mend it.
#pragma once

#include "app/analysis/findings.hpp"

namespace gridscope {

/// Sets the finding's cause and remedies from the first of those below that the record supports.
void find_cause(const CheckInput& input, Finding& finding);

// Each function returns whether its cause applies. launch_causes.cpp looks at what the host passes.
bool grid_axes_swapped(const CheckInput& input, Finding& finding);
bool grid_too_small(const CheckInput& input, Finding& finding);
bool grid_from_bytes(const CheckInput& input, Finding& finding);
bool bytes_as_length(const CheckInput& input, Finding& finding);
bool too_few_shared_bytes(const CheckInput& input, Finding& finding);
bool pointer_to_host(const CheckInput& input, Finding& finding);

// index_causes.cpp looks at how the kernel works out and checks its index.
bool block_idx_unused(const CheckInput& input, Finding& finding);
bool wrong_name_in_index(const CheckInput& input, Finding& finding);
bool global_index_into_shared(const CheckInput& input, Finding& finding);
bool sizes_swapped(const CheckInput& input, Finding& finding);
bool inclusive_check(const CheckInput& input, Finding& finding);
bool no_check(const CheckInput& input, Finding& finding);
bool tile_past_edge(const CheckInput& input, Finding& finding);

// overflow_causes.cpp looks for indices that 32 bits do not hold.
bool index_overflowed(const CheckInput& input, Finding& finding);
bool index_wrapped(const CheckInput& input, Finding& finding);

// order_causes.cpp looks at how threads share memory.
bool stride_of_one_block(const CheckInput& input, Finding& finding);
bool missing_fence(const CheckInput& input, Finding& finding);
bool update_not_atomic(const CheckInput& input, Finding& finding);
bool missing_barrier(const CheckInput& input, Finding& finding);
bool blocks_unordered(const CheckInput& input, Finding& finding);

// value_causes.cpp looks for values that are not there.
bool sum_not_zeroed(const CheckInput& input, Finding& finding);
bool mask_too_short(const CheckInput& input, Finding& finding);

/// Adds a remedy that makes these edits to the source. There is none if an edit has no place, as inside a macro.
void offer_edit(Finding& finding, std::string title, const Syntax& syntax, std::vector<TextEdit> edits);
/// Returns the scalar's value in this launch.
Count argument_of(const CheckInput& input, std::size_t parameter);

}  // namespace gridscope
