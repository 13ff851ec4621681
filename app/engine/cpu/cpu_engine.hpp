#pragma once

#include "app/engine/engine.hpp"

namespace gridscope {

/// Interprets the kernel's PTX a warp at a time, with the blocks spread over all cores.
class CpuEngine final : public Engine {
 public:
  Record run(const Program& program, const Launch& launch, const RunRequest& request) override;
};

}  // namespace gridscope
