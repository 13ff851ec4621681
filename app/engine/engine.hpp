#pragma once

#include <set>
#include <stop_token>
#include <vector>

#include "app/base/progress.hpp"
#include "app/base/words.hpp"
#include "app/trace/requests.hpp"
#include "app/trace/trace.hpp"

namespace gridscope {

struct RunRequest {
  std::vector<Count> detailed_blocks;
  /// If this is false, only the detailed blocks run, and the record has no summary.
  bool whole = true;
  /// The run throws `Cancelled` soon after this is triggered.
  std::stop_token stop;
  /// The progress may be null.
  Progress* progress = nullptr;
  /// A whole run can also count the requests that warps make of memory, which slows it down.
  bool requests = false;
  /// The caller needs nothing of the summary but the arrays' contents, so an engine may leave out the rest.
  bool only_contents = false;

  /// Returns the number of blocks that run.
  Count blocks(const Launch& launch) const {
    return whole ? launch.blocks() : std::ssize(std::set(detailed_blocks.begin(), detailed_blocks.end()));
  }
  /// Returns the name under which `progress` shows the run.
  std::string task(const Launch& launch) const {
    return "Running " + counted(blocks(launch) * launch.block_size(), "thread");
  }
};

struct Record {
  Summary summary;
  Detail detail;
  /// The table is empty unless the requests were asked for.
  RequestTable requests;
};

/// Runs a launch that CUDA accepts, from the arrays' initial contents. All engines give the same record for a kernel
/// that has no race, and throw an `Error` for a launch that they have no memory for.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual Record run(const Program& program, const Launch& launch, const RunRequest& request) = 0;
};

}  // namespace gridscope
