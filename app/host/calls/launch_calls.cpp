#include "app/analysis/hardware/occupancy.hpp"
#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

using runtime::Word;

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

Count static_shared_bytes(const HostKernel& kernel) {
  Count bytes = 0;
  for (const Symbol& symbol : kernel.program->code.symbols)
    bytes += symbol.space == record::Space::shared ? symbol.bytes : 0;
  return bytes;
}

Count shared_limit_of(const Context& context, Address function) {
  const auto allowed = context.dynamic_shared_limits.find(function);
  return allowed == context.dynamic_shared_limits.end()
             ? max_shared_bytes
             : allowed->second + static_shared_bytes(kernel_at(context, function));
}

void require_resident(const Context& context, const Configuration& configuration) {
  const Launch launch{.grid = {configuration.grid}, .block = {configuration.block}};
  if (!configuration.is_cooperative || launch.block_size() < 1 || launch.blocks() <= launch.most_resident_blocks())
    return;
  context.blame(FindingKind::invalid_launch,
                fmt::format("CUDA would refuse this cooperative launch, as no GPU holds its {} at once.",
                            counted(launch.blocks(), "block")),
                "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, and let each thread loop.");
  throw Failure{cudaErrorCooperativeLaunchTooLarge};
}

void launch_with(Context& context, Address function, Configuration configuration, Address arguments, Word stream) {
  const HostKernel& kernel = kernel_at(context, function);
  Step& step = context.show(Step::Kind::launch, kernel.program->name);

  context.use_stream(stream);
  // The device has stopped, though the host has yet to learn of it.
  if (context.coming != cudaSuccess) {
    step.error = error_name(context.coming);
    return;
  }
  // A GPU prints what earlier kernels have left at the start of each launch.
  context.flush_output();
  configuration.shared_limit = shared_limit_of(context, function);
  require_resident(context, configuration);
  const Binding binding(kernel, arguments_of(context, kernel, arguments), context.allocations, context.modules);
  LaunchResult launched = context.launcher.launch(kernel, configuration, binding, context.site());
  step.launch = launched.group;
  if (launched.group) step.subject = launched.text;
  if (!launched.group) step = {Step::Kind::fill, "launch", "a library's kernel", context.site()};
  if (launched.refused) throw Failure{cudaErrorInvalidValue};
  for (MemoryUse& use : launched.uses) use.expects_host = kernel.expects_host;
  context.submit(kernel.in_library ? "A library's kernel" : kernel.program->name, std::move(launched.uses));
  context.coming = launched.fault;
  context.unflushed_site = context.site();
  context.unflushed = std::move(launched.printed);
}

Count as_shared_bytes(Word bytes) { return static_cast<Count>(std::min<Word>(bytes, max_array_bytes)); }

void launch(Context& context, Address function, Count grid_x, Count grid_y, Count grid_z, Count block_x, Count block_y,
            Count block_z, Address arguments, Word shared_bytes, Word stream) {
  launch_with(context, function,
              {.grid = {grid_x, grid_y, grid_z},
               .block = {block_x, block_y, block_z},
               .shared_bytes = as_shared_bytes(shared_bytes),
               .is_cooperative = context.name() == "cudaLaunchCooperativeKernel"},
              arguments, stream);
}

void launch_configured(Context& context, Address place, Address function, Address arguments) {
  const auto with = context.get<cudaLaunchConfig_t>(place);
  Configuration configuration{{with.gridDim.x, with.gridDim.y, with.gridDim.z},
                              {with.blockDim.x, with.blockDim.y, with.blockDim.z},
                              as_shared_bytes(with.dynamicSmemBytes)};
  for (unsigned i = 0; i < with.numAttrs; ++i) {
    const auto attribute =
        context.get<cudaLaunchAttribute>(std::bit_cast<Address>(with.attrs) + i * sizeof(cudaLaunchAttribute));
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      throw Error("The program uses clusters, which gridscope does not support.");
    configuration.is_cooperative |= attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
  }
  launch_with(context, function, configuration, arguments, std::bit_cast<Word>(with.stream));
}

/// A release build takes seconds, and a library asks only to tune its own kernels.
Optimised usage_of(Context& context, const HostKernel& kernel) {
  constexpr int usual_registers = 32;
  if (kernel.in_library) return {.registers = usual_registers, .shared_bytes = static_shared_bytes(kernel)};
  return context.build.usage_of(kernel.symbol, context.card.capability);
}

void describe_kernel(Context& context, Address result, Address function) {
  const HostKernel& kernel = kernel_at(context, function);
  const Optimised usage = usage_of(context, kernel);
  Count threads = kernel.most_threads > 0 ? kernel.most_threads : max_block_size;
  while (threads > record::warp_size && occupancy_of(context.card, usage, threads, 0).blocks == 0)
    threads -= record::warp_size;
  context.put(result, cudaFuncAttributes{.sharedSizeBytes = static_cast<std::size_t>(usage.shared_bytes),
                                         .maxThreadsPerBlock = static_cast<int>(threads),
                                         .numRegs = usage.registers,
                                         .ptxVersion = built_capability,
                                         .binaryVersion = context.card.capability,
                                         .maxDynamicSharedSizeBytes =
                                             static_cast<int>(shared_limit_of(context, function) - usage.shared_bytes),
                                         .preferredShmemCarveout = cudaSharedmemCarveoutDefault});
}

void count_resident_blocks(Context& context, Address result, Address function, int block_size, Count shared_bytes) {
  const Optimised usage = usage_of(context, kernel_at(context, function));
  require_valid(block_size > 0 && shared_bytes >= 0);
  const bool fits =
      block_size <= max_block_size && shared_bytes <= shared_limit_of(context, function) - usage.shared_bytes;
  context.put(result, fits ? occupancy_of(context.card, usage, block_size, shared_bytes).blocks : 0);
}

void set_attribute(Context& context, Address function, int attribute, int value) {
  kernel_at(context, function);
  require_valid(attribute == cudaFuncAttributePreferredSharedMemoryCarveout ? value >= -1 && value <= 100 : value >= 0);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
  require_valid(value + static_shared_bytes(kernel_at(context, function)) <= max_opt_in_shared_bytes);
  context.dynamic_shared_limits[function] = value;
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
      {"cudaLaunchCooperativeKernel", launch},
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
