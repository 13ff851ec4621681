#include "app/engine/memory_budget.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/system.hpp"

namespace gridscope {

Count host_budget() { return usable_share(static_cast<Count>(machine_memory())); }

MemoryBudget::MemoryBudget(const Launch& launch, Count bytes, std::string whose)
    : launch_(launch), limit_(bytes), whose_(std::move(whose)) {}

void MemoryBudget::take_certain(bool whole_arrays) {
  // Tables with an entry for each page.
  constexpr Count elements_per_byte = 128;
  Count arrays = 0;
  for (const Array& array : launch_.arrays) {
    arrays += array.elements() / elements_per_byte;
    if (whole_arrays || !array.is_sparse()) arrays += array.bytes() + array.elements();
  }
  const Count threads = launch_.threads() + launch_.warps();
  used_ += arrays + threads;
  if (used_ <= limit_) return;
  throw Error(arrays > threads ? Blame::data : Blame::grid,
              "This launch of {} needs {} of memory, and gridscope uses at most {} of {}.",
              counted(launch_.threads(), "thread"), bytes_text(used_), bytes_text(limit_), whose_);
}

void MemoryBudget::take(Count bytes) {
  if (used_.fetch_add(bytes) + bytes > limit_) throw_spent();
}

void MemoryBudget::throw_spent() const {
  throw Error(Blame::data, "Recording what these {} touch needs more memory than the {} that gridscope uses of {}.",
              counted(launch_.threads(), "thread"), bytes_text(limit_), whose_);
}

}  // namespace gridscope
