#pragma once

#include <memory>
#include <string>

#include "app/engine/engine.hpp"
#include "app/engine/gpu/device.hpp"

namespace gridscope {

/// Runs the kernel on a device with the recorder woven in, and copies the record back.
class GpuEngine final : public Engine {
 public:
  explicit GpuEngine(std::unique_ptr<gpu::Device> device);

  std::string device_name() const { return device_->name(); }
  Record run(const Program& program, const Launch& launch, const RunRequest& request) override;

 private:
  std::unique_ptr<gpu::Device> device_;
  std::string recorder_;
};

}  // namespace gridscope
