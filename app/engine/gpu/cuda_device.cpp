#include <cuda.h>

#include <array>
#include <map>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/engine/gpu/device.hpp"
#include "app/platform/shared_library.hpp"

// Two levels, as cuda.h turns a name such as cuMemAlloc into that of its current version, cuMemAlloc_v2.
#define GRIDSCOPE_QUOTED(name) #name
#define GRIDSCOPE_DRIVER(function) driver_function<decltype(function)>(GRIDSCOPE_QUOTED(function))

namespace gridscope::gpu {
namespace {

/// CUDA 13 dropped everything before Turing.
constexpr int oldest_capability = 75;
constexpr std::size_t most_modules = 32;

/// The driver is loaded at run time, so that the same binary starts on a machine that has none.
class CudaDevice final : public Device {
 public:
  CudaDevice() {
    if (!driver_.loaded()) throw Error("No NVIDIA driver is installed.");
    const CUresult started = GRIDSCOPE_DRIVER(cuInit)(0);
    if (started == CUDA_ERROR_NO_DEVICE) throw Error("No NVIDIA GPU was found.");
    check(started, "start");
    int version = 0;
    check(GRIDSCOPE_DRIVER(cuDriverGetVersion)(&version), "give its version");
    if (version / 1000 < CUDA_VERSION / 1000) {
      throw Error("The NVIDIA driver is for CUDA {}.{}, and gridscope needs one for CUDA {}.", version / 1000,
                  version % 1000 / 10, CUDA_VERSION / 1000);
    }
    check(GRIDSCOPE_DRIVER(cuDeviceGet)(&device_, 0), "find a GPU");
    std::array<char, 256> text{};
    check(GRIDSCOPE_DRIVER(cuDeviceGetName)(text.data(), text.size() - 1, device_), "name the GPU");
    name_ = text.data();
    const int capability = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (capability < oldest_capability)
      throw Error("The {} is older than Turing, the oldest that CUDA 13 runs on.", name_);
    check(GRIDSCOPE_DRIVER(cuDevicePrimaryCtxRetain)(&context_, device_), "open the GPU");
  }

  ~CudaDevice() override {
    make_current_(context_);
    unload_modules();
    release_context_(device_);
  }
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  std::string name() const override { return name_; }

  DeviceAddress allocate(Count bytes) override {
    check(make_current_(context_), "use the GPU");
    CUdeviceptr memory = 0;
    check(GRIDSCOPE_DRIVER(cuMemAlloc)(&memory, bytes), "allocate " + counted(bytes, "byte"));
    const CUresult cleared = GRIDSCOPE_DRIVER(cuMemsetD8)(memory, 0, bytes);
    if (cleared != CUDA_SUCCESS) release(memory);
    check(cleared, "clear memory");
    return memory;
  }

  void release(DeviceAddress memory) noexcept override { free_(memory); }

  void upload(DeviceAddress to, std::span<const std::byte> from) override {
    if (!from.empty()) check(GRIDSCOPE_DRIVER(cuMemcpyHtoD)(to, from.data(), from.size()), "copy to the GPU");
  }

  void download(std::span<std::byte> to, DeviceAddress from) override {
    if (!to.empty()) check(GRIDSCOPE_DRIVER(cuMemcpyDtoH)(to.data(), from, to.size()), "copy from the GPU");
  }

  void launch(const KernelCall& call) override {
    CUfunction function = nullptr;
    check(GRIDSCOPE_DRIVER(cuModuleGetFunction)(&function, module_of(call.ptx), call.kernel), "find the kernel");
    std::size_t size = call.arguments.size();
    std::array<void*, 5> extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::byte*>(call.arguments.data()),
                                  CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    check(GRIDSCOPE_DRIVER(cuLaunchKernel)(function, call.grid.x, call.grid.y, call.grid.z, call.block.x, call.block.y,
                                           call.block.z, call.shared_bytes, nullptr, nullptr, extra.data()),
          "launch the kernel");
    check(GRIDSCOPE_DRIVER(cuStreamSynchronize)(nullptr), "run the kernel");
  }

 private:
  template <class Function>
  Function* driver_function(const char* symbol) const {
    if (!driver_.loaded()) return nullptr;
    void* const address = driver_.symbol(symbol);
    if (address == nullptr) throw Error("The NVIDIA driver is too old: it has no {}.", symbol);
    return reinterpret_cast<Function*>(address);
  }

  void check(CUresult result, std::string_view action, std::string_view log = "") const {
    if (result == CUDA_SUCCESS) return;
    const char* reason = nullptr;
    GRIDSCOPE_DRIVER(cuGetErrorString)(result, &reason);
    throw Error("The NVIDIA driver could not {}: {}.{}{}", action, reason == nullptr ? "unknown error" : reason,
                log.empty() ? "" : " ", log);
  }

  int attribute(CUdevice_attribute which) const {
    int value = 0;
    check(GRIDSCOPE_DRIVER(cuDeviceGetAttribute)(&value, which, device_), "describe the GPU");
    return value;
  }

  /// Loading compiles the PTX, which takes longer than most launches.
  CUmodule module_of(const std::string& ptx) {
    if (const auto known = modules_.find(ptx); known != modules_.end()) return known->second;
    if (modules_.size() >= most_modules) unload_modules();
    std::array<char, 4096> log{};
    std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes every option's value as a pointer.
    std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
    CUmodule module = nullptr;
    const CUresult loaded =
        GRIDSCOPE_DRIVER(cuModuleLoadDataEx)(&module, ptx.c_str(), options.size(), options.data(), values.data());
    check(loaded, "load the kernel", log.data());
    return modules_[ptx] = module;
  }

  void unload_modules() noexcept {
    for (const auto& [ptx, module] : modules_) unload_(module);
    modules_.clear();
  }

  SharedLibrary driver_ = SharedLibrary::cuda_driver();
  // Looked up early, as clean-up may not throw.
  decltype(&cuCtxSetCurrent) make_current_ = GRIDSCOPE_DRIVER(cuCtxSetCurrent);
  decltype(&cuMemFree) free_ = GRIDSCOPE_DRIVER(cuMemFree);
  decltype(&cuModuleUnload) unload_ = GRIDSCOPE_DRIVER(cuModuleUnload);
  decltype(&cuDevicePrimaryCtxRelease) release_context_ = GRIDSCOPE_DRIVER(cuDevicePrimaryCtxRelease);
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  std::string name_;
  std::map<std::string, CUmodule> modules_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device() { return std::make_unique<CudaDevice>(); }

}  // namespace gridscope::gpu
