#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "app/base/dim3.hpp"
#include "kernels/recording.hpp"

namespace gridscope::gpu {

using record::DeviceAddress;

struct KernelCall {
  const std::string& ptx;
  const char* kernel;
  Dim3 grid;
  Dim3 block;
  Count shared_bytes;
  std::span<const std::byte> arguments;
};

/// The little that the GPU engine asks of a GPU. Tests put the CPU engine behind it, so that the recorder runs where
/// there is none.
class Device {
 public:
  virtual ~Device() = default;
  virtual std::string name() const = 0;

  /// Zeroed, and at least one byte.
  virtual DeviceAddress allocate(Count bytes) = 0;
  virtual void release(DeviceAddress memory) noexcept = 0;
  virtual void upload(DeviceAddress to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, DeviceAddress from) = 0;
  /// Returns when the kernel has ended.
  virtual void launch(const KernelCall& call) = 0;
};

/// The machine's first NVIDIA GPU. Throws an `Error` that says why there is none to use.
std::unique_ptr<Device> open_cuda_device();

/// Device memory that is released when this goes.
class Buffer {
 public:
  Buffer(Device& device, Count bytes) : device_(device), address_(device.allocate(bytes > 0 ? bytes : 1)) {}
  ~Buffer() { device_.release(address_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  DeviceAddress address() const { return address_; }

 private:
  Device& device_;
  DeviceAddress address_;
};

}  // namespace gridscope::gpu
