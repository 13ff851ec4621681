#include <cuda.h>

#include <array>
#include <map>

#include "app/base/error.hpp"
#include "app/base/limits.hpp"
#include "app/base/words.hpp"
#include "app/engine/gpu/device.hpp"
#include "app/engine/gpu/ptx_version.hpp"
#include "app/engine/memory_budget.hpp"
#include "app/platform/shared_library.hpp"

// Two levels of macros are needed, as cuda.h turns a name such as cuMemAlloc into that of its current version,
// cuMemAlloc_v2.
#define GRIDSCOPE_QUOTED(name) #name
#define GRIDSCOPE_DRIVER(function) driver_function<decltype(function)>(GRIDSCOPE_QUOTED(function))

namespace gridscope::gpu {
namespace {

/// CUDA 13 dropped everything before Turing.
constexpr int oldest_capability = 75;
constexpr std::size_t most_modules = 32;

/// Returns text such as "12.2" or "13".
std::string version_text(int version) {
  const int minor = version % 1000 / 10;
  return minor == 0 ? std::to_string(version / 1000) : fmt::format("{}.{}", version / 1000, minor);
}

/// The driver is loaded at run time, so that the same binary starts on a machine that has none.
/// Each thread has a stream of its own, so that none waits for another's kernel.
class CudaDevice final : public Device {
 public:
  CudaDevice() {
    if (!driver_.loaded()) throw Error("No NVIDIA driver is installed.");
    const CUresult started = GRIDSCOPE_DRIVER(cuInit)(0);
    if (started == CUDA_ERROR_NO_DEVICE) throw Error("No NVIDIA GPU was found.");
    check(started, "start");
    check(GRIDSCOPE_DRIVER(cuDriverGetVersion)(&version_), "give its version");
    if (version_ < oldest_driver) {
      throw Error("The NVIDIA driver is for CUDA {}, and gridscope needs one for CUDA {} or later.",
                  version_text(version_), version_text(oldest_driver));
    }
    check(GRIDSCOPE_DRIVER(cuDeviceGet)(&device_, 0), "find a GPU");
    std::array<char, 256> text{};
    check(GRIDSCOPE_DRIVER(cuDeviceGetName)(text.data(), text.size() - 1, device_), "name the GPU");
    name_ = text.data();
    if (capability() < oldest_capability)
      throw Error("The {} is older than Turing, the oldest that gridscope's compiler knows.", name_);
    if (attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0)
      throw Error("The driver offers no memory pools on the {}, and gridscope needs them.", name_);
    check(GRIDSCOPE_DRIVER(cuDevicePrimaryCtxRetain)(&context_, device_), "open the GPU");
    std::size_t bytes = 0;
    check(GRIDSCOPE_DRIVER(cuDeviceTotalMem)(&bytes, device_), "describe the GPU");
    memory_bytes_ = static_cast<Count>(bytes);
    // Memory that is released stays with the process for the next launch, as getting it takes longer than most
    // launches.
    auto kept = static_cast<cuuint64_t>(usable_share(memory_bytes_));
    CUmemoryPool pool = nullptr;
    check(GRIDSCOPE_DRIVER(cuDeviceGetDefaultMemPool)(&pool, device_), "pool the GPU's memory");
    check(GRIDSCOPE_DRIVER(cuMemPoolSetAttribute)(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept),
          "pool the GPU's memory");
  }

  ~CudaDevice() override {
    make_current_(context_);
    unload_modules();
    release_context_(device_);
  }
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  std::string name() const override { return name_; }

  Card card() const override {
    return {name_,
            capability(),
            attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)};
  }
  Count memory_bytes() const override { return memory_bytes_; }
  Count resident_threads() const override {
    return attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) * max_block_size;
  }

  DeviceAddress allocate(Count bytes) override {
    CUdeviceptr memory = 0;
    check(GRIDSCOPE_DRIVER(cuMemAllocAsync)(&memory, bytes, stream()), "allocate " + bytes_text(bytes));
    return memory;
  }

  void release(DeviceAddress memory) noexcept override {
    make_current_(context_);
    free_(memory, CU_STREAM_PER_THREAD);
  }

  void clear(DeviceAddress memory, Count bytes) override {
    check(GRIDSCOPE_DRIVER(cuMemsetD8Async)(memory, 0, bytes, stream()), "clear memory");
  }

  void upload(DeviceAddress to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    finish(GRIDSCOPE_DRIVER(cuMemcpyHtoDAsync)(to, from.data(), from.size(), stream()), "copy to the GPU");
  }

  void download(std::span<std::byte> to, DeviceAddress from) override {
    if (to.empty()) return;
    // A copy that waited for the kernel could hold up other threads' copies.
    wait();
    finish(GRIDSCOPE_DRIVER(cuMemcpyDtoHAsync)(to.data(), from, to.size(), stream()), "copy from the GPU");
  }

  void load(const std::string& ptx) override {
    stream();
    module_of(ptx);
  }

  void launch(const KernelCall& call) override {
    CUstream own = stream();
    CUfunction function = function_of(call);
    // The gaps between shared arrays can take a legal launch past what a kernel gets without asking.
    if (call.shared_bytes > max_shared_bytes) {
      check(GRIDSCOPE_DRIVER(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                 static_cast<int>(call.shared_bytes)),
            "give the kernel its shared memory");
    }
    std::size_t size = call.arguments.size();
    std::array<void*, 5> extra = {CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::byte*>(call.arguments.data()),
                                  CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    check(GRIDSCOPE_DRIVER(cuLaunchKernel)(function, call.grid.x, call.grid.y, call.grid.z, call.block.x, call.block.y,
                                           call.block.z, call.shared_bytes, own, nullptr,
                                           size > 0 ? extra.data() : nullptr),
          "launch the kernel");
  }

  void wait() override { check(GRIDSCOPE_DRIVER(cuStreamSynchronize)(stream()), "run the kernel"); }

  double timed(const KernelCall& call) override {
    const auto make_event = [&] {
      CUevent event = nullptr;
      check(GRIDSCOPE_DRIVER(cuEventCreate)(&event, CU_EVENT_DEFAULT), "time the kernel");
      return std::unique_ptr<CUevent_st, decltype(&cuEventDestroy)>(event, GRIDSCOPE_DRIVER(cuEventDestroy));
    };
    CUstream own = stream();
    const auto start = make_event();
    const auto end = make_event();
    function_of(call);
    check(GRIDSCOPE_DRIVER(cuEventRecord)(start.get(), own), "time the kernel");
    launch(call);
    finish(GRIDSCOPE_DRIVER(cuEventRecord)(end.get(), own), "run the kernel");
    float milliseconds = 0;
    // The newer version of this function, which cuda.h would choose, came with CUDA 12.8.
    check(driver_function<decltype(cuEventElapsedTime)>("cuEventElapsedTime")(&milliseconds, start.get(), end.get()),
          "time the kernel");
    return milliseconds / 1000.0;
  }

  std::optional<DeviceAddress> symbol(const std::string& ptx, const std::string& name) override {
    stream();
    CUdeviceptr address = 0;
    const CUresult result = GRIDSCOPE_DRIVER(cuModuleGetGlobal)(&address, nullptr, module_of(ptx), name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return std::nullopt;
    check(result, "find a variable");
    return address;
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

  /// Returns this thread's stream, and makes the GPU current for this thread.
  CUstream stream() const {
    check(make_current_(context_), "use the GPU");
    return CU_STREAM_PER_THREAD;
  }

  /// Waits for what has been started.
  void finish(CUresult started, std::string_view action) const {
    check(started, action);
    check(GRIDSCOPE_DRIVER(cuStreamSynchronize)(CU_STREAM_PER_THREAD), action);
  }

  int attribute(CUdevice_attribute which) const {
    int value = 0;
    check(GRIDSCOPE_DRIVER(cuDeviceGetAttribute)(&value, which, device_), "describe the GPU");
    return value;
  }

  int capability() const {
    return attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  CUfunction function_of(const KernelCall& call) {
    CUfunction function = nullptr;
    check(GRIDSCOPE_DRIVER(cuModuleGetFunction)(&function, module_of(call.ptx), call.kernel), "find the kernel");
    return function;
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
    const CUresult loaded = GRIDSCOPE_DRIVER(cuModuleLoadDataEx)(&module, for_driver(ptx, version_).c_str(),
                                                                 options.size(), options.data(), values.data());
    check(loaded, "load the kernel", log.data());
    return modules_[ptx] = module;
  }

  void unload_modules() noexcept {
    for (const auto& [ptx, module] : modules_) unload_(module);
    modules_.clear();
  }

  SharedLibrary driver_ = SharedLibrary::cuda_driver();
  // These functions are looked up early, as clean-up must not throw.
  decltype(&cuCtxSetCurrent) make_current_ = GRIDSCOPE_DRIVER(cuCtxSetCurrent);
  decltype(&cuMemFreeAsync) free_ = GRIDSCOPE_DRIVER(cuMemFreeAsync);
  decltype(&cuModuleUnload) unload_ = GRIDSCOPE_DRIVER(cuModuleUnload);
  decltype(&cuDevicePrimaryCtxRelease) release_context_ = GRIDSCOPE_DRIVER(cuDevicePrimaryCtxRelease);
  int version_ = 0;
  CUdevice device_ = 0;
  CUcontext context_ = nullptr;
  std::string name_;
  Count memory_bytes_ = 0;
  std::map<std::string, CUmodule> modules_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device() { return std::make_unique<CudaDevice>(); }

}  // namespace gridscope::gpu
