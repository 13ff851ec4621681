#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/base/dim3.hpp"
#include "app/trace/card.hpp"
#include "kernels/record/recording.hpp"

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

/// Returns the bytes of a kernel's arguments, each of which must be a multiple of eight bytes long.
template <class... T>
std::vector<std::byte> arguments_of(const T&... values) {
  std::vector<std::byte> bytes;
  (std::ranges::copy(std::as_bytes(std::span(&values, 1)), std::back_inserter(bytes)), ...);
  return bytes;
}

/// This interface is all that the GPU engine asks of a GPU. Tests put the CPU engine behind it, so that the recorder
/// runs where there is none. One thread at a time launches; others may copy and release meanwhile, and do not wait for
/// it.
class Device {
 public:
  virtual ~Device() = default;
  virtual std::string name() const = 0;
  virtual Card card() const = 0;
  virtual Count memory_bytes() const = 0;
  /// Returns about how many threads the device runs at once.
  virtual Count resident_threads() const = 0;

  /// `bytes` must be at least 1. The memory may have any contents.
  virtual DeviceAddress allocate(Count bytes) = 0;
  virtual void release(DeviceAddress memory) noexcept = 0;
  virtual void clear(DeviceAddress memory, Count bytes) = 0;
  virtual void upload(DeviceAddress to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, DeviceAddress from) = 0;
  /// Compiles the PTX now, and not at its first launch.
  virtual void load(const std::string& ptx) = 0;
  /// A launch may return before the kernel has ended. `wait` and this thread's copies do not.
  virtual void launch(const KernelCall& call) = 0;
  virtual void wait() = 0;
  /// Launches and waits. Returns the seconds that the kernel took by the device's own clock.
  virtual double timed(const KernelCall& call) = 0;
  /// Returns the address of the module's `__constant__` or `__device__` variable with this name, if there is one.
  virtual std::optional<DeviceAddress> symbol(const std::string& ptx, const std::string& name) = 0;
};

/// Opens the machine's first NVIDIA GPU. Throws an `Error` that says why there is none to use.
std::unique_ptr<Device> open_cuda_device();

/// A buffer owns device memory, and releases it.
class Buffer {
 public:
  enum class Start : std::uint8_t { zeroed, unset };

  Buffer(Device& device, Count bytes, Start start = Start::zeroed)
      : memory_(&device, Release{device.allocate(std::max<Count>(bytes, 1))}) {
    if (start == Start::zeroed && bytes > 0) device.clear(address(), bytes);
  }
  Buffer(Device& device, std::span<const std::byte> contents) : Buffer(device, std::ssize(contents), Start::unset) {
    device.upload(address(), contents);
  }

  DeviceAddress address() const { return memory_.get_deleter().address; }

 private:
  struct Release {
    DeviceAddress address;
    void operator()(Device* device) const { device->release(address); }
  };
  std::unique_ptr<Device, Release> memory_;
};

}  // namespace gridscope::gpu
