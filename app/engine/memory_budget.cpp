#include "app/engine/memory_budget.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/platform/system.hpp"

namespace gridscope {

Count host_budget() { return usable_share(static_cast<Count>(machine_memory())); }

MemoryBudget::MemoryBudget(const Launch& launch, const SharedBudget& shared, std::string whose)
    : launch_(launch), shared_(shared.state_), whose_(std::move(whose)) {}

MemoryBudget::~MemoryBudget() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->used -= used_;
  shared_->released.notify_all();
}

void MemoryBudget::reserve(SparseArrays sparse_arrays, const std::stop_token& stop) {
  // The tables that have an entry for each page take this much.
  constexpr Count elements_per_byte = 128;
  Count arrays = 0;
  for (const Array& array : launch_.arrays) {
    arrays += array.elements() / elements_per_byte;
    if (sparse_arrays == SparseArrays::whole || !array.is_sparse()) arrays += array.bytes() + array.elements();
  }
  const Count threads = launch_.threads() + launch_.warps();
  const Count needed = arrays + threads;
  if (needed > shared_->limit) {
    throw Error(arrays > threads ? Blame::data : Blame::grid,
                "This launch of {} needs {} of memory, and gridscope uses at most {} of {}.",
                counted(launch_.threads(), "thread"), bytes_text(needed), bytes_text(shared_->limit), whose_);
  }
  // A run waits only here, where it holds nothing yet, so no two runs wait for each other.
  std::unique_lock lock(shared_->mutex);
  if (!shared_->released.wait(lock, stop, [&] { return needed <= left(); })) throw Cancelled();
  used_ += needed;
  shared_->used += needed;
}

void MemoryBudget::take(Count bytes) {
  used_ += bytes;
  if (shared_->used.fetch_add(bytes) + bytes > shared_->limit) throw_spent();
}

void MemoryBudget::throw_spent() const {
  const bool fits_alone = used_ <= shared_->limit && shared_->used > shared_->limit;
  throw Error(Blame::data, "Recording what these {} touch needs more memory than the {} that gridscope uses of {}.{}",
              counted(launch_.threads(), "thread"), bytes_text(shared_->limit), whose_,
              fits_alone ? " Another launch is using part of it. Try again when that one has ended." : "");
}

}  // namespace gridscope
