#include "app/engine/gpu/gpu_engine.hpp"

#include <deque>
#include <utility>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/engine/gpu/rewrite.hpp"
#include "app/engine/summary_layout.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace gpu {
namespace {

constexpr Count most_outcome_bytes = Count{1} << 30;

template <class T>
void append(std::vector<std::byte>& bytes, const T& value) {
  std::ranges::copy(std::as_bytes(std::span(&value, 1)), std::back_inserter(bytes));
}

/// One launch of the rewritten kernel, with the device memory that it needs.
class Run {
 public:
  Run(Device& device, const std::string& ptx, const Program& program, const Launch& launch, Record& record)
      : device_(device), ptx_(ptx), program_(program), launch_(launch), record_(record) {}

  /// Returns how many words of outcomes each warp needs for each condition. If that is more than `depth`, the record
  /// is left as it was.
  Count attempt(Count depth) {
    Summary& summary = record_.summary;
    Detail& detail = record_.detail;
    const bool whole = summary.threads.size() > 0;
    ZeroedArray<std::uint64_t> outcomes(whole ? launch_.warps() * std::ssize(program_.conditions) * depth : 0);
    recording_ = {.index_count = static_cast<std::uint32_t>(launch_.index.size()),
                  .max_steps = static_cast<std::uint64_t>(launch_.max_steps),
                  .whole = whole,
                  .thread_flags = mirror(summary.threads.span()),
                  .tallies = mirror(std::span(summary.tallies)),
                  .outcomes = mirror(outcomes.span()),
                  .conditions = static_cast<std::uint32_t>(program_.conditions.size()),
                  .outcome_depth = static_cast<std::uint64_t>(depth),
                  .detailed_blocks = uploaded(std::as_bytes(std::span(detail.blocks))),
                  .detailed_count = static_cast<std::uint32_t>(detail.blocks.size()),
                  .variables = static_cast<std::uint32_t>(detail.variables),
                  .events_per_thread = static_cast<std::uint32_t>(detail.events_per_thread),
                  .headers = mirror(detail.headers.span()),
                  .first_values = mirror(detail.values.span()),
                  .events = mirror(detail.events.span())};
    std::ranges::transform(launch_.index, recording_.index.begin(), [](const IndexAxis& axis) {
      return record::IndexBound{static_cast<std::uint32_t>(axis.variable), static_cast<std::uint64_t>(axis.extent)};
    });
    for (std::size_t i = 0; i < launch_.arrays.size(); ++i) place_array(i, whole);

    launch_kernel();
    if (std::cmp_greater(recording_.needed_depth, depth)) return static_cast<Count>(recording_.needed_depth);
    for (const auto& [host, address] : mirrors_) device_.download(host, address);
    if (whole) {
      summary.faults = recording_.faults;
      find_divergence(outcomes.span(), depth);
      fold_grains(program_.code, launch_, summary);
      for (std::size_t i = 0; i < launch_.arrays.size(); ++i) fetch_contents(i);
    }
    return depth;
  }

 private:
  DeviceAddress allocate(Count bytes) { return buffers_.emplace_back(device_, bytes).address(); }

  DeviceAddress uploaded(std::span<const std::byte> bytes) {
    const DeviceAddress address = allocate(std::ssize(bytes));
    device_.upload(address, bytes);
    return address;
  }

  /// Zeroed device memory that is copied to `host` after the launch.
  template <class T>
  DeviceAddress mirror(std::span<T> host) {
    return mirrors_.emplace_back(std::as_writable_bytes(host), allocate(static_cast<Count>(host.size_bytes()))).second;
  }

  DeviceAddress filled(const Array& array) {
    const DeviceAddress data = allocate(array.bytes());
    const Count numbers = array.bytes() / array.fill.bytes;
    if (numbers == 0 || array.fill.pattern == record::Pattern::zero) return data;
    std::vector<std::byte> arguments;
    append(arguments, data);
    append(arguments, numbers);
    append(arguments, array.fill);
    constexpr Count block = 256;
    device_.launch({ptx_, "gridscope_fill", {ceil_div(numbers, block)}, {block}, 0, arguments});
    return data;
  }

  void place_array(std::size_t i, bool marked) {
    const Array& array = launch_.arrays[i];
    record::DeviceArray& placed = recording_.arrays[array.region];
    placed = {.space = array.space,
              .grain_shift = static_cast<std::uint32_t>(grain_shift(program_.code, array)),
              .bytes = array.bytes()};
    if (array.space == record::Space::shared) {
      constexpr Count widest_access = 8;
      placed.data = ceil_div(shared_bytes_, widest_access) * widest_access;
      shared_bytes_ = static_cast<Count>(placed.data) + array.bytes();
    } else if (array.space != record::Space::local) {
      placed.data = array.initial.empty() ? filled(array) : uploaded(array.initial);
    }
    if (!marked) return;
    placed.marks = mirror(record_.summary.arrays[i].marks.span());
    placed.mark_count = record_.summary.arrays[i].marks.size();
  }

  void launch_kernel() {
    const std::span<std::byte> recording = std::as_writable_bytes(std::span(&recording_, 1));
    const DeviceAddress address = uploaded(recording);
    std::vector<std::byte> arguments;
    append(arguments, address);
    arguments.insert(arguments.end(), launch_.arguments.begin(), launch_.arguments.end());
    if (launch_.arguments.empty()) arguments.emplace_back();
    device_.launch({ptx_, rewritten_kernel, launch_.grid.size, launch_.block.size, shared_bytes_, arguments});
    device_.download(recording, address);
  }

  void find_divergence(std::span<const std::uint64_t> outcomes, Count depth) {
    const Count conditions = std::ssize(program_.conditions);
    for (Count i = 0; i < std::ssize(outcomes) / depth; ++i) {
      const auto saw_both = [](std::uint64_t word) { return (word & word >> record::outcomes_per_word) != 0; };
      if (std::ranges::none_of(outcomes.subspan(i * depth, depth), saw_both)) continue;
      record_.summary.divergent[i / conditions] = true;
      ++record_.summary.divergent_warps[i % conditions];
    }
  }

  void fetch_contents(std::size_t i) {
    ArrayRecord& array = record_.summary.arrays[i];
    if (std::ranges::none_of(array.marks.span(), record::was_written)) return;
    array.contents = ZeroedArray<std::byte>(launch_.arrays[i].bytes());
    device_.download(array.contents.span(), recording_.arrays[launch_.arrays[i].region].data);
  }

  Device& device_;
  const std::string& ptx_;
  const Program& program_;
  const Launch& launch_;
  Record& record_;
  std::deque<Buffer> buffers_;
  std::vector<std::pair<std::span<std::byte>, DeviceAddress>> mirrors_;
  record::Recording recording_{};
  Count shared_bytes_ = 0;
};

}  // namespace
}  // namespace gpu

GpuEngine::GpuEngine(std::unique_ptr<gpu::Device> device)
    : device_(std::move(device)), recorder_(read_file(resource_path("recorder.ptx"))) {}

Record GpuEngine::run(const Program& program, const Launch& launch, const RunRequest& request) {
  const std::string ptx = gpu::rewrite(program, recorder_);
  Record record{request.whole ? empty_summary(program, launch) : Summary(),
                Detail(program, launch, request.detailed_blocks)};
  // How often a condition is evaluated is known only afterwards, so a kernel with long loops runs twice.
  for (Count depth = 1;;) {
    if (request.stop.stop_requested()) throw Cancelled();
    const Count needed = gpu::Run(*device_, ptx, program, launch, record).attempt(depth);
    if (needed == depth) return record;
    depth = needed;
    const Count words = saturating_product(launch.warps() * std::ssize(program.conditions), depth);
    if (words > gpu::most_outcome_bytes / Count{sizeof(std::uint64_t)}) {
      throw Error("The kernel loops too long for the GPU engine to record {}.", counted(launch.warps(), "warp"));
    }
  }
}

}  // namespace gridscope
