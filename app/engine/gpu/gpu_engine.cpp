#include "app/engine/gpu/gpu_engine.hpp"

#include <cstddef>
#include <utility>

#include "app/base/error.hpp"
#include "app/engine/gpu/print_room.hpp"
#include "app/engine/gpu/rewrite.hpp"
#include "app/engine/gpu/slicer.hpp"
#include "app/engine/mark_layout.hpp"

namespace gridscope {
namespace gpu {
namespace {

using record::page_size;
using record::Recording;

constexpr Count pool_page_bytes = page_size * sizeof(record::Mark);
constexpr Count most_outcome_bytes = Count{1} << 28;

/// A capacity is the room for what a launch only shows by running.
struct Capacity {
  /// Each warp has this many words of outcomes for each condition.
  Count depth;
  /// A launch needs the large pool if it marks more pages of grains than the small pool has.
  bool large_pool = false;
  PrintNeeds prints;
  bool operator==(const Capacity&) const = default;
};

struct Job {
  Device& device;
  const Packer& packer;
  ArrayStore& store;
  const RecorderText& recorder;
  const SharedBudget& host_budget;
  const Program& program;
  const Launch& launch;
  const RunRequest& request;
};

/// This is one run of the rewritten kernel, with the device memory that it needs.
class Run {
 public:
  Run(const Job& job, const Capacity& given, Detail& detail)
      : job_(job),
        device_(job.device),
        launch_(job.launch),
        conditions_(std::ssize(job.program.conditions)),
        given_(given),
        detail_(detail),
        budget_(launch_, usable_share(device_.memory_bytes()), "the GPU's") {
    if (job.request.whole) budget_.reserve(SparseArrays::whole, job.request.stop);
    recording_ = {.max_steps = static_cast<std::uint64_t>(launch_.max_steps),
                  .whole = whole(),
                  .conditions = static_cast<std::uint32_t>(conditions_),
                  .variables = static_cast<std::uint32_t>(detail.variables),
                  .events_per_thread = static_cast<std::uint32_t>(detail.events_per_thread),
                  .headers = mirror(detail.headers.span()),
                  .first_values = mirror(detail.values.span()),
                  .events = mirror(detail.events.span())};
    std::ranges::transform(launch_.index, recording_.extents.begin(), &IndexAxis::extent);
    for (const Array& array : launch_.arrays) place(array);
    if (whole()) place_summary();
    if (counts_requests()) place_requests();
  }

  /// Returns the capacity that the launch needs. If that is not what it was given, the run is of no use.
  Capacity attempt() {
    const auto bytes = std::as_writable_bytes(std::span(&recording_, 1));
    const Buffer recording(device_, bytes);
    // A failure here also fails the launch, which reports it.
    const std::stop_callback on_stop(job_.request.stop, [&]() noexcept {
      try {
        device_.upload(recording.address() + offsetof(Recording, cancelled), arguments_of(std::uint64_t{1}));
      } catch (const Error&) {
        return;
      }
    });
    const Progress::Task task(job_.request.progress, job_.request.task(launch_), job_.request.blocks(launch_));
    Slicer slicer(launch_, detail_, job_.request, slice_sizes());
    while (const std::optional<Slice> slice = slicer.next()) {
      const auto start = std::chrono::steady_clock::now();
      run_slice(*slice, recording.address());
      if (const Capacity needed = settle(*slice, recording.address()); needed != given_) return needed;
      slicer.took(std::chrono::steady_clock::now() - start);
      task.add(slice->blocks.end - slice->blocks.begin);
      if (job_.request.whole) task.note_blocks(launch_.grid.size, slice->blocks);
    }
    device_.download(bytes, recording.address());
    return {given_.depth, given_.large_pool, prints_ ? prints_->needs_shown(recording_.printing) : given_.prints};
  }

  /// Fetches the record after a good attempt. Its summary is empty unless the run is whole.
  Record fetch() {
    for (const auto& [host, address] : mirrors_) device_.download(host, address);
    Summary summary = whole() ? fetch_summary() : Summary();
    if (job_.request.whole) summary.arrays.resize(launch_.arrays.size());
    for (auto& [i, stored] : stored_) {
      const Array& array = launch_.arrays[i];
      if (!recording_.arrays[array.region].written && !(whole() && summary.arrays[i].marks.any(record::was_written))) {
        job_.store.give_back_unchanged(array, std::move(stored));
      } else if (job_.request.whole) {
        summary.arrays[i].contents = job_.store.contents_of(std::move(stored));
      }
    }
    requests_.add(request_copies_);
    for (const Count each : flops_) requests_.flops += each;
    return {std::move(summary), std::move(detail_), std::move(requests_)};
  }

 private:
  /// Says whether the run makes a summary.
  bool whole() const { return job_.request.whole && !job_.request.only_contents; }
  bool counts_requests() const { return whole() && job_.request.requests; }
  DeviceAddress allocate(Count bytes) { return buffers_.emplace_back(device_, bytes).address(); }
  DeviceAddress flags_for(Count places) { return allocate(ceil_div(places, page_size) * page_size); }

  /// Returns zeroed device memory that is copied to `host` after the launch.
  template <class T>
  DeviceAddress mirror(std::span<T> host) {
    return mirrors_.emplace_back(std::as_writable_bytes(host), allocate(static_cast<Count>(host.size_bytes()))).second;
  }

  void place(const Array& array) {
    record::DeviceArray& placed = recording_.arrays[array.region];
    placed = {.bytes = array.bytes(), .space = array.space};
    if (array.space == record::Space::shared) {
      constexpr Count widest_access = 8;
      placed.data = ceil_div(shared_bytes_, widest_access) * widest_access;
      shared_bytes_ = static_cast<Count>(placed.data) + array.bytes();
    } else if (array.space == record::Space::local) {
      placed.data = local_bytes_;
      local_bytes_ += Code::local_room_for(array.bytes());
    } else {
      placed.data =
          stored_.emplace_back(&array - launch_.arrays.data(), job_.store.take(array)).second.buffer.address();
    }
    const MarkLayout layout = mark_layout(job_.program.code, launch_, array);
    if (!whole() || layout.places == 0) return;
    const Count grain_pages = layout.pages() * layout.grains_per_element;
    grain_pages_ += grain_pages;
    placed.marks = {
        .groups = allocate(layout.pages() * page_size / record::warp_size * Count{sizeof(record::GroupMarks)}),
        .slots = allocate(grain_pages * Count{sizeof(record::Slot)}),
        .grains = layout.grains(),
        .grains_per_element = static_cast<std::uint32_t>(layout.grains_per_element),
        .grain_shift = static_cast<std::uint32_t>(layout.grain_shift)};
    placed.group_bytes = static_cast<std::uint32_t>(layout.group_bytes());
  }

  Count outcome_bytes_per_block() const {
    return launch_.warps_per_block() * std::max<Count>(conditions_, 1) * given_.depth * Count{sizeof(std::uint32_t)};
  }

  Slicer::Sizes slice_sizes() const {
    // Blocks with loops may differ widely in their work, so the last slice says less about the next.
    const Count most_waves = job_.program.code.has_loops() ? 32 : 4096;
    const Count wave = ceil_div(device_.resident_threads(), launch_.warps_per_block() * record::warp_size);
    return {wave, std::clamp<Count>(most_outcome_bytes / outcome_bytes_per_block(), 1,
                                    std::min(wave * most_waves, launch_.blocks()))};
  }

  void place_summary() {
    constexpr Count small_pool_pages = 2048;
    const Count outcome_bytes = slice_sizes().most_blocks * outcome_bytes_per_block();
    budget_.take(outcome_bytes);
    if (std::ranges::count(job_.program.code.instructions, Role::print, &Instruction::role) > 0) {
      budget_.take(launch_.threads() * PrintRoom::bytes_per_thread);
      recording_.printing = prints_.emplace(device_, launch_.threads(), given_.prints).printing();
    }
    tallies_.resize(record::tally_copies * conditions_);
    divergent_ = flags_for(launch_.warps());
    recording_.thread_flags = flags_for(launch_.threads());
    recording_.tallies = mirror(std::span(tallies_));
    recording_.outcomes = allocate(outcome_bytes);
    recording_.outcome_depth = static_cast<std::uint64_t>(given_.depth);
    const Count pool_pages =
        std::min(grain_pages_, given_.large_pool ? budget_.left() / pool_page_bytes : small_pool_pages);
    recording_.pool = allocate(pool_pages * pool_page_bytes);
    recording_.pool_pages = static_cast<std::uint32_t>(pool_pages);
  }

  void place_requests() {
    constexpr std::size_t most_tallies = 1 << 15;
    requests_ = RequestTable(job_.program.code, launch_);
    const std::size_t size = requests_.tallies.size();
    const std::size_t copies = std::clamp<std::size_t>(most_tallies / (size + 1), 1, record::tally_copies);
    request_copies_.resize(copies * size);
    recording_.requests = mirror(std::span(request_copies_));
    recording_.request_copies = static_cast<std::uint32_t>(copies);
    recording_.operations = static_cast<std::uint32_t>(job_.program.code.operations.size());
    recording_.request_columns = static_cast<std::uint32_t>(requests_.arrays.size());
    recording_.request_column = requests_.columns;
    recording_.flops = mirror(std::span<Count>(flops_));
  }

  void run_slice(const Slice& slice, DeviceAddress recording) {
    std::string& ptx = slice.detail ? detailed_ptx_ : brief_ptx_;
    if (ptx.empty())
      ptx = rewrite(job_.program, launch_.index,
                    {slice.detail.has_value(), counts_requests(), launch_.trusts_bounded_loops}, job_.recorder);
    const Dim3& grid = launch_.grid.size;
    const Dim3 first = grid.position(slice.blocks.begin);
    std::vector<std::byte> arguments = arguments_of(record::SliceArguments{recording,
                                                                           slice.blocks.begin,
                                                                           slice.detail.value_or(0),
                                                                           {first.x, first.y, first.z},
                                                                           {grid.x, grid.y, grid.z}});
    arguments.insert(arguments.end(), launch_.arguments.begin(), launch_.arguments.end());
    if (launch_.arguments.empty()) arguments.emplace_back();
    device_.launch(
        {ptx, rewritten_kernel, {slice.blocks.end - slice.blocks.begin}, launch_.block.size, shared_bytes_, arguments});
  }

  /// Waits for the slice, and finds its divergent warps, unless it has shown that the launch needs more than it was
  /// given.
  Capacity settle(const Slice& slice, DeviceAddress recording) {
    record::Demand demand{};
    const DeviceAddress address = recording + offsetof(Recording, demand);
    device_.download(std::as_writable_bytes(std::span(&demand, 1)), address);
    if (job_.request.stop.stop_requested()) throw Cancelled();
    Capacity needed = given_;
    if (std::cmp_greater(demand.depth, given_.depth)) needed.depth = 2 * static_cast<Count>(demand.depth);
    if (demand.pool_pages > recording_.pool_pages && std::exchange(needed.large_pool, true)) budget_.throw_spent();
    if (needed != given_ || demand.depth == 0) return needed;
    const Count warps = launch_.warps_per_block();
    job_.packer.find_divergence(recording, (slice.blocks.end - slice.blocks.begin) * warps,
                                divergent_ + slice.blocks.begin * warps);
    device_.clear(address + offsetof(record::Demand, depth), sizeof demand.depth);
    return needed;
  }

  Summary fetch_summary() const {
    MemoryBudget host(launch_, job_.host_budget);
    const auto packed = [&](const record::PackerInput& input, Count places) {
      return job_.packer.fetch(input, places, host, job_.request.stop);
    };
    Summary summary{.threads = packed({.flags = recording_.thread_flags}, launch_.threads()),
                    .divergent = packed({.flags = divergent_}, launch_.warps()),
                    .tallies = std::vector<record::ConditionTally>(conditions_),
                    .divergent_warps = std::vector<Count>(conditions_),
                    .faults = recording_.faults,
                    .printed = prints_ ? prints_->lines() : std::vector<PrintedLine>(),
                    .printf_calls = static_cast<Count>(recording_.printing.calls)};
    for (Count i = 0; i < std::ssize(tallies_); ++i) {
      summary.tallies[i % conditions_].add(tallies_[i].tally);
      summary.divergent_warps[i % conditions_] += static_cast<Count>(tallies_[i].divergent_warps);
    }
    for (const Array& array : launch_.arrays) summary.arrays.push_back(fetch_marks(array, host));
    return summary;
  }

  ArrayRecord fetch_marks(const Array& array, MemoryBudget& host) const {
    const Code& code = job_.program.code;
    const record::DeviceArray& placed = recording_.arrays[array.region];
    const MarkLayout layout = mark_layout(code, launch_, array);
    std::uint64_t contested = 0;
    const auto contested_bytes = std::as_writable_bytes(std::span(&contested, 1));
    const Buffer flag(device_, std::ssize(contested_bytes));
    ArrayRecord record{job_.packer.fetch({0, placed.marks, recording_.pool, launch_.block_size(), flag.address()},
                                         layout.places, host, job_.request.stop)};
    if (layout.grains_per_element > 1) device_.download(contested_bytes, flag.address());
    const bool only_atomics = notes_plain_accesses(code) && !placed.has_plain_access;
    record.may_race = code.releases() || (!only_atomics && (layout.grains_per_element == 1 || contested != 0));
    return record;
  }

  const Job& job_;
  Device& device_;
  const Launch& launch_;
  Count conditions_;
  Capacity given_;
  Detail& detail_;
  MemoryBudget budget_;
  std::vector<Buffer> buffers_;
  std::vector<std::pair<std::span<std::byte>, DeviceAddress>> mirrors_;
  /// Each stored array comes with its position in the launch's arrays.
  std::vector<std::pair<std::size_t, StoredArray>> stored_;
  std::optional<PrintRoom> prints_;
  std::vector<record::DeviceTally> tallies_;
  RequestTable requests_;
  std::vector<record::RequestTally> request_copies_;
  std::array<Count, record::tally_copies> flops_{};
  Recording recording_{};
  DeviceAddress divergent_ = 0;
  Count grain_pages_ = 0;
  Count shared_bytes_ = 0;
  Count local_bytes_ = 0;
  std::string brief_ptx_;
  std::string detailed_ptx_;
};

}  // namespace
}  // namespace gpu

GpuEngine::GpuEngine(std::shared_ptr<gpu::Device> device, SharedBudget host_budget)
    : device_(std::move(device)), host_budget_(std::move(host_budget)), packer_(*device_), store_(device_, packer_) {}

gpu::PlainRun GpuEngine::plain_run(const Program& program, const Optimised& kernel, const Launch& launch) {
  return {*device_, store_, program, kernel, launch};
}

Record GpuEngine::run(const Program& program, const Launch& launch, const RunRequest& request) {
  constexpr Count depth_for_loops = 64;
  const gpu::Job job{*device_, packer_, store_, recorder_, host_budget_, program, launch, request};
  Detail detail(program, launch, request.detailed_blocks);
  store_.keep_only_for(launch);
  // A kernel that loops long, prints much or scatters its accesses widely starts again, with more room.
  for (gpu::Capacity given{program.code.has_loops() ? depth_for_loops : 1};;) {
    if (request.stop.stop_requested()) throw Cancelled();
    gpu::Run run(job, given, detail);
    const gpu::Capacity needed = run.attempt();
    if (needed == given) return run.fetch();
    given = needed;
  }
}

}  // namespace gridscope
