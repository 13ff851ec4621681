#pragma once

#include <memory>
#include <string>

#include "app/engine/engine.hpp"
#include "app/engine/gpu/array_store.hpp"
#include "app/engine/gpu/plain_run.hpp"
#include "app/engine/gpu/recorder_text.hpp"

namespace gridscope {

/// Runs the kernel on a device with the recorder added, and fetches the record packed.
class GpuEngine final : public Engine {
 public:
  explicit GpuEngine(std::shared_ptr<gpu::Device> device, SharedBudget host_budget = {});
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;

  std::string device_name() const { return device_->name(); }
  Card card() const { return device_->card(); }
  /// The plain run must not outlive this engine, or any of the arguments.
  gpu::PlainRun plain_run(const Program& program, const Optimised& kernel, const Launch& launch);
  Record run(const Program& program, const Launch& launch, const RunRequest& request) override;

 private:
  std::shared_ptr<gpu::Device> device_;
  SharedBudget host_budget_;
  gpu::Packer packer_;
  gpu::ArrayStore store_;
  gpu::RecorderText recorder_;
};

}  // namespace gridscope
