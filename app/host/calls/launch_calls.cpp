#include "app/analysis/hardware/occupancy.hpp"
#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

using runtime::Word;

/// Like CUDA's, the buffer for printf keeps the newest text.
constexpr std::size_t most_unflushed_bytes = std::size_t{64} << 20;

const HostKernel& kernel_at(const Context& context, Address function) {
  const HostKernel* kernel = context.modules.kernel_at(function);
  if (kernel == nullptr) throw Failure{function == 0 ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle};
  return *kernel;
}

Bytes arguments_of(Context& context, const HostKernel& kernel, Address list) {
  const Code& code = kernel.program->code;
  Bytes arguments(code.argument_bytes);
  std::vector<Address> places(kernel.parameter_bytes.size());
  const auto read = [&](Address address, std::span<std::byte> into) {
    if (!into.empty() && context.process.read(address, into) != std::ssize(into)) context.fail_on_pointer(address);
  };
  read(list, std::as_writable_bytes(std::span(places)));
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<std::byte> bytes(kernel.parameter_bytes[i]);
    read(places[i], bytes);
    arguments.write(code.argument_offsets[i], bytes);
  }
  return arguments;
}

void launch(Context& context, Address function, Count grid_x, Count grid_y, Count grid_z, Count block_x, Count block_y,
            Count block_z, Address arguments, Word shared_bytes, Word stream) {
  const HostKernel& kernel = kernel_at(context, function);
  Step& step = context.show(Step::Kind::launch, kernel.program->name);

  context.require_stream(stream);
  // The device has stopped, though the host has yet to learn of it.
  if (context.coming != cudaSuccess) {
    step.error = error_name(context.coming);
    return;
  }
  const Configuration configuration{{grid_x, grid_y, grid_z},
                                    {block_x, block_y, block_z},
                                    static_cast<Count>(std::min<Word>(shared_bytes, max_array_bytes))};
  const Binding binding(kernel, arguments_of(context, kernel, arguments), context.allocations, context.modules);
  const LaunchResult launched = context.launcher.launch(kernel, configuration, binding, context.site());
  step.launch = launched.group;
  step.subject = launched.text;
  if (launched.refused) {
    std::vector<Unchecked>& unchecked = context.unchecked[context.call.thread];
    // The other ways to launch return the error themselves.
    if (context.name() == "launch" && std::ranges::count(unchecked, context.site(), &Unchecked::site) == 0)
      unchecked.push_back({context.site(), kernel.program->name});
    throw Failure{cudaErrorInvalidValue};
  }
  context.coming = launched.fault;
  if (context.unflushed.empty()) context.unflushed_site = context.site();
  context.unflushed += launched.printed;
  if (context.unflushed.size() > most_unflushed_bytes)
    context.unflushed.erase(0, context.unflushed.size() - most_unflushed_bytes / 2);
}

void launch_configured(Context& context, Address configuration, Address function, Address arguments) {
  const auto with = context.get<cudaLaunchConfig_t>(configuration);
  if (with.numAttrs > 0) throw Error("The program uses launch attributes, which gridscope does not support.");
  launch(context, function, with.gridDim.x, with.gridDim.y, with.gridDim.z, with.blockDim.x, with.blockDim.y,
         with.blockDim.z, arguments, with.dynamicSmemBytes, std::bit_cast<Word>(with.stream));
}

void describe_kernel(Context& context, Address result, Address function) {
  const HostKernel& kernel = kernel_at(context, function);
  const Optimised usage = context.build.usage_of(kernel.symbol, context.card.capability);
  Count threads = kernel.most_threads > 0 ? kernel.most_threads : max_block_size;
  while (threads > record::warp_size && occupancy_of(context.card, usage, threads, 0).blocks == 0)
    threads -= record::warp_size;
  context.put(result,
              cudaFuncAttributes{.sharedSizeBytes = static_cast<std::size_t>(usage.shared_bytes),
                                 .maxThreadsPerBlock = static_cast<int>(threads),
                                 .numRegs = usage.registers,
                                 .ptxVersion = context.card.capability,
                                 .binaryVersion = context.card.capability,
                                 .maxDynamicSharedSizeBytes = static_cast<int>(max_shared_bytes - usage.shared_bytes),
                                 .preferredShmemCarveout = cudaSharedmemCarveoutDefault});
}

void count_resident_blocks(Context& context, Address result, Address function, int block_size, Count shared_bytes) {
  const Optimised usage = context.build.usage_of(kernel_at(context, function).symbol, context.card.capability);
  require_valid(block_size > 0 && shared_bytes >= 0);
  const bool fits = block_size <= max_block_size && shared_bytes <= max_shared_bytes - usage.shared_bytes;
  context.put(result, fits ? occupancy_of(context.card, usage, block_size, shared_bytes).blocks : 0);
}

void set_attribute(Context& context, Address function, int attribute, int value) {
  kernel_at(context, function);
  require_valid(attribute == cudaFuncAttributePreferredSharedMemoryCarveout ? value >= -1 && value <= 100 : value >= 0);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value <= max_shared_bytes) return;
  throw Error("The program asks for {} of shared memory for a block, and gridscope supports {}.",
              counted(value, "byte"), grouped(max_shared_bytes));
}

}  // namespace

Calls launch_calls() {
  const auto hint = [](Context& context, Address function) { kernel_at(context, function); };
  return {
      {"__cudaRegisterFatBinary",
       [](Context& context, Address wrapper) { return context.modules.add_module(wrapper); }},
      {"__cudaRegisterFunction",
       [](Context& context, std::size_t module, Address function, Address, Address name) {
         context.modules.add_kernel(module, function, context.process.text_at(name));
       }},
      {"__cudaRegisterVar",
       [](Context& context, std::size_t module, Address shadow, Address, Address name) {
         context.modules.add_variable(module, context.process.text_at(name), shadow);
       }},
      {"__cudaRegisterManagedVar",
       [](Context& context, std::size_t module, Address pointer, Address, Address name) {
         context.put(pointer,
                     context.modules.add_variable(module, context.process.text_at(name), std::nullopt).address);
       }},
      {"launch", launch},
      {"cudaLaunchKernel", launch},
      {"cudaLaunchKernelExC", launch_configured},
      {"cudaFuncGetAttributes", describe_kernel},
      {"cudaFuncSetAttribute", set_attribute},
      {"cudaFuncSetCacheConfig", hint},
      {"cudaFuncSetSharedMemConfig", hint},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", count_resident_blocks},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", count_resident_blocks},
  };
}

}  // namespace gridscope
