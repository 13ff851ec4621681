#include <map>

#include "app/compile/compile_program.hpp"
#include "tests/support/engines.hpp"

namespace gridscope::testing {
namespace {

/// This "GPU" is the CPU engine. Each allocation is one of its arrays, so a stray access by the recorder is caught.
class SimulatedDevice final : public gpu::Device {
 public:
  explicit SimulatedDevice(std::function<void()> before_launch) : before_launch_(std::move(before_launch)) {}

  std::string name() const override { return "simulated device"; }
  Card card() const override { return {name(), 75, 1, 1024, 65'536}; }
  Count memory_bytes() const override { return Count{1} << 30; }
  /// The number is low, so that small launches too are cut into slices.
  Count resident_threads() const override { return 1024; }

  gpu::DeviceAddress allocate(Count bytes) override {
    record::Region region = record::first_allocation_region;
    while (memory_.contains(region)) ++region;
    (memory_[region] = Bytes(bytes)).fill({0, bytes}, std::byte{0xa5});
    return record::address_of(region);
  }

  void release(gpu::DeviceAddress memory) noexcept override { memory_.erase(record::region_of(memory)); }

  void clear(gpu::DeviceAddress memory, Count bytes) override {
    const Count start = record::offset_of(memory);
    allocation_at(memory, bytes).fill({start, start + bytes}, std::byte{0});
  }

  void upload(gpu::DeviceAddress to, std::span<const std::byte> from) override {
    allocation_at(to, std::ssize(from)).write(record::offset_of(to), from);
  }

  void download(std::span<std::byte> to, gpu::DeviceAddress from) override {
    allocation_at(from, std::ssize(to)).read(record::offset_of(from), to);
  }

  /// Each kernel is read at its first launch, as only then its name is known.
  void load(const std::string& /*ptx*/) override {}

  void launch(const gpu::KernelCall& call) override {
    if (before_launch_) before_launch_();
    const auto [entry, added] = programs_.try_emplace(call.ptx + call.kernel);
    if (added) entry->second = program_from_ptx(call.ptx, "", call.kernel);
    const Program& program = entry->second;
    if (std::ssize(call.arguments) != program.code.argument_bytes) throw Error("The arguments have the wrong size.");
    Launch launch{.grid = {call.grid},
                  .block = {call.block},
                  .shared_bytes = call.shared_bytes,
                  .arguments = {call.arguments.begin(), call.arguments.end()},
                  .max_steps = std::numeric_limits<Count>::max()};
    for (const auto& [region, bytes] : memory_) {
      launch.arrays.push_back({.region = region, .shape = {{bytes.size()}}, .initial = bytes});
    }
    add_symbols(program.code, launch);
    const Summary summary = CpuEngine().run(program, launch, {}).summary;
    if (summary.faults != Summary().faults) throw Error("The rewritten kernel faulted.");
    for (std::size_t i = 0; i < memory_.size(); ++i) copy_written(summary.arrays[i], memory_[launch.arrays[i].region]);
  }

  void wait() override {}
  double timed(const gpu::KernelCall& call) override {
    const auto start = std::chrono::steady_clock::now();
    launch(call);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::optional<gpu::DeviceAddress> symbol(const std::string& /*ptx*/, const std::string& /*name*/) override {
    return std::nullopt;
  }

 private:
  Bytes& allocation_at(gpu::DeviceAddress address, Count size) {
    Bytes& bytes = memory_.at(record::region_of(address));
    const Count offset = record::offset_of(address);
    if (offset < 0 || offset + size > bytes.size()) throw Error("A copy leaves its allocation.");
    return bytes;
  }

  std::function<void()> before_launch_;
  std::map<record::Region, Bytes> memory_;
  std::map<std::string, Program> programs_;
};

}  // namespace

std::unique_ptr<gpu::Device> simulated_device(std::function<void()> before_launch) {
  return std::make_unique<SimulatedDevice>(std::move(before_launch));
}

}  // namespace gridscope::testing
