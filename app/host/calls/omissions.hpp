#pragma once

#include <cuda_runtime_api.h>
#include <set>

#include "app/host/device/allocations.hpp"
#include "app/host/program_run.hpp"

namespace gridscope {

struct Context;

/// Keeps what may turn out to be a mistake of the host code, depending on what the program does later.
class Omissions {
 public:
  /// The current call has failed.
  void note_failure(Context& context, cudaError_t error);
  /// The thread has asked for its last error.
  void forget_failures(runtime::Word thread) { failures_.erase(thread); }
  /// `variable` is where the program keeps the allocation's address.
  void note_allocation(const Context& context, const Allocation& allocation, Address variable);
  void note_memset(Context& context, const Allocation& allocation, int value);

  /// Finds the lines whose allocations pile up. A reset frees them all, so this must come before it.
  void find_piles(Context& context);
  /// The program has ended by itself.
  void find_all(Context& context);

 private:
  struct Made {
    const Allocation* allocation;
    /// This is the number of the device's last work before it.
    Count after_work;
  };
  struct Memset {
    const Allocation* allocation;
    int value;
  };

  void find_memsets(Context& context) const;
  void find_unfreed(Context& context) const;

  /// The key is a thread of the host.
  std::map<runtime::Word, std::map<Site, HostFinding>> failures_;
  /// The key is the lines that led to the call, and the variable.
  std::map<std::pair<std::vector<Site>, Address>, std::vector<Made>> made_;
  std::set<const Allocation*> piled_;
  std::map<Site, Memset> memsets_;
};

}  // namespace gridscope
