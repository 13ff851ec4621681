// Why a finding is likely to have come about, and what might mend it.
#pragma once

#include "app/analysis/findings.hpp"

namespace gridscope {

/// Sets the finding's cause and remedies from the first of those below that the record supports.
void find_cause(const Evidence& evidence, Finding& finding);

// Each returns whether it applies. In launch_causes.cpp: what the host passes.
bool grid_axes_swapped(const Evidence& evidence, Finding& finding);
bool grid_too_small(const Evidence& evidence, Finding& finding);
bool grid_from_bytes(const Evidence& evidence, Finding& finding);
bool bytes_as_length(const Evidence& evidence, Finding& finding);
bool too_few_shared_bytes(const Evidence& evidence, Finding& finding);
bool pointer_to_host(const Evidence& evidence, Finding& finding);

// In index_causes.cpp: how the kernel works out and checks its index.
bool block_idx_unused(const Evidence& evidence, Finding& finding);
bool wrong_name_in_index(const Evidence& evidence, Finding& finding);
bool global_index_into_shared(const Evidence& evidence, Finding& finding);
bool sizes_swapped(const Evidence& evidence, Finding& finding);
bool inclusive_check(const Evidence& evidence, Finding& finding);
bool no_check(const Evidence& evidence, Finding& finding);

// In overflow_causes.cpp: indices that 32 bits do not hold.
bool index_overflowed(const Evidence& evidence, Finding& finding);
bool index_wrapped(const Evidence& evidence, Finding& finding);

// In order_causes.cpp: how threads share memory.
bool stride_of_one_block(const Evidence& evidence, Finding& finding);
bool update_not_atomic(const Evidence& evidence, Finding& finding);
bool missing_barrier(const Evidence& evidence, Finding& finding);
bool blocks_unordered(const Evidence& evidence, Finding& finding);

/// A remedy that runs this source in place of the kernel's.
Change source_change(std::string title, std::string source);

/// The scalar's value in this launch.
Count argument_of(const Evidence& evidence, std::size_t parameter);

}  // namespace gridscope
