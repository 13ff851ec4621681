#include "app/engine/gpu/gpu_engine.hpp"

#include <cstring>
#include <deque>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/engine/gpu/rewrite.hpp"
#include "app/engine/summary_layout.hpp"
#include "app/platform/files.hpp"
#include "app/trace/limits.hpp"
#include "kernels/print.hpp"

namespace gridscope {
namespace gpu {
namespace {

constexpr Count most_outcome_bytes = Count{1} << 30;
constexpr Count most_print_room = max_printed * Count{sizeof(record::MessageHeader) + record::most_message_bytes};
constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// What a launch needs, but only shows by running.
struct Needs {
  /// Words of outcomes for each warp and condition.
  Count depth = 1;
  /// As in `record::Printing`.
  Count print_room = Count{1} << 16;
  std::uint64_t print_limit = no_limit;
  bool operator==(const Needs&) const = default;
};

std::vector<PrintCall> calls_in(std::span<const std::byte> messages) {
  std::vector<PrintCall> calls;
  for (record::MessageHeader header{}; messages.size() >= sizeof header;
       messages = messages.subspan(room_for(header))) {
    std::memcpy(&header, messages.data(), sizeof header);
    if (header.bytes == 0) break;
    const auto* start = reinterpret_cast<const char*>(messages.data());
    calls.push_back({header.order, static_cast<int>(header.line), {start + sizeof header, start + header.bytes}});
  }
  return calls;
}

template <class T>
void append(std::vector<std::byte>& bytes, const T& value) {
  std::ranges::copy(std::as_bytes(std::span(&value, 1)), std::back_inserter(bytes));
}

/// One launch of the rewritten kernel, with the device memory that it needs.
class Run {
 public:
  Run(Device& device, const std::string& ptx, const Program& program, const Launch& launch, Record& record)
      : device_(device), ptx_(ptx), program_(program), launch_(launch), record_(record) {}

  /// Returns what the launch needs. If that is not what it was given, the record is left as it was.
  Needs attempt(const Needs& given) {
    const Count depth = given.depth;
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
    if (whole) place_printing(given);

    launch_kernel();
    if (const Needs needs = needs_shown(given); needs != given) return needs;
    for (const auto& [host, address] : mirrors_) device_.download(host, address);
    if (whole) {
      summary.faults = recording_.faults;
      summary.printf_calls = static_cast<Count>(recording_.printing.calls);
      summary.printed = printed_lines(calls_in(messages_.span()));
      find_divergence(outcomes.span(), depth);
      for (std::size_t i = 0; i < launch_.arrays.size(); ++i) {
        if (launch_.arrays[i].is_sparse()) fetch_sparse_marks(i);
      }
      fold_grains(program_.code, launch_, summary);
      for (std::size_t i = 0; i < launch_.arrays.size(); ++i) fetch_contents(i);
    }
    return given;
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
    const std::span<record::Mark> marks = record_.summary.arrays[i].marks.span();
    placed.marks = array.is_sparse() ? allocate(static_cast<Count>(marks.size_bytes())) : mirror(marks);
    placed.mark_count = record_.summary.arrays[i].marks.size();
  }

  void place_printing(const Needs& given) {
    if (std::ranges::count(program_.code.instructions, Role::print, &Instruction::role) == 0) return;
    messages_ = ZeroedArray<std::byte>(given.print_room);
    recording_.printing = {.limit = given.print_limit,
                           .messages = mirror(messages_.span()),
                           .room = static_cast<std::uint64_t>(given.print_room),
                           .calls_by_thread = allocate(launch_.threads() * Count{sizeof(std::uint32_t)})};
  }

  /// The `print_order` that has `max_printed` calls ahead of it.
  std::uint64_t print_limit() {
    ZeroedArray<std::uint32_t> calls(launch_.threads());
    device_.download(std::as_writable_bytes(calls.span()), recording_.printing.calls_by_thread);
    Count thread = 0;
    Count left = max_printed;
    for (; std::cmp_less(calls[thread], left); ++thread) left -= calls[thread];
    return record::print_order(thread, left);
  }

  Needs needs_shown(Needs needs) {
    const record::Printing& printing = recording_.printing;
    needs.depth = std::max(needs.depth, static_cast<Count>(recording_.needed_depth));
    if (std::cmp_greater(printing.needed_room, needs.print_room)) {
      // With some to spare, as a kernel with a race may print more the next time.
      needs.print_room = std::min(2 * static_cast<Count>(printing.needed_room), most_print_room);
    }
    // Messages come in any order, so which to keep cannot be left to the end of the room.
    if (std::cmp_greater(printing.calls, max_printed) && needs.print_limit == no_limit)
      needs.print_limit = print_limit();
    return needs;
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

  /// Keeps only the pieces that have a mark.
  void fetch_sparse_marks(std::size_t i) {
    constexpr Count batch = Count{1} << 22;
    constexpr Count piece = Count{1} << 10;
    const Array& array = launch_.arrays[i];
    const record::DeviceArray& placed = recording_.arrays[array.region];
    const Count per_element = array.element.bytes >> placed.grain_shift;
    ArrayRecord& kept = record_.summary.arrays[i];
    std::vector<record::Mark> marks(batch);
    Count touched = 0;
    for (Count first = 0; first < placed.mark_count; first += batch) {
      const auto fetched = std::span(marks).first(std::min(batch, placed.mark_count - first));
      device_.download(std::as_writable_bytes(fetched), placed.marks + first * sizeof(record::Mark));
      for (Count at = 0; at < std::ssize(fetched); at += piece) {
        const auto part = fetched.subspan(at, std::min(piece, std::ssize(fetched) - at));
        if (std::reduce(part.begin(), part.end(), record::Mark{0}, std::bit_or()) == 0) continue;
        require_within_limits(array, touched += piece << placed.grain_shift);
        std::ranges::copy(part, &kept.marks[first + at]);
        kept.note_touched({(first + at) / per_element, ceil_div(first + at + std::ssize(part), per_element)});
      }
    }
    kept.note_touched({placed.mark_count / per_element, std::numeric_limits<Count>::max()});
  }

  void fetch_contents(std::size_t i) {
    const Array& array = launch_.arrays[i];
    ArrayRecord& kept = record_.summary.arrays[i];
    if (kept.marks.size() == 0) return;
    for (const auto& [begin, end] : kept.touched_within(0, array.elements())) {
      if (std::ranges::none_of(kept.marks.span().subspan(begin, end - begin), record::was_written)) continue;
      if (kept.contents.size() == 0) kept.contents = ZeroedArray<std::byte>(array.bytes());
      const Count offset = begin * array.element.bytes;
      device_.download(kept.contents.span().subspan(offset, (end - begin) * array.element.bytes),
                       recording_.arrays[array.region].data + offset);
    }
  }

  Device& device_;
  const std::string& ptx_;
  const Program& program_;
  const Launch& launch_;
  Record& record_;
  std::deque<Buffer> buffers_;
  std::vector<std::pair<std::span<std::byte>, DeviceAddress>> mirrors_;
  record::Recording recording_{};
  ZeroedArray<std::byte> messages_;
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
  // A kernel that loops long or prints much runs twice.
  for (gpu::Needs given;;) {
    if (request.stop.stop_requested()) throw Cancelled();
    const gpu::Needs needs = gpu::Run(*device_, ptx, program, launch, record).attempt(given);
    if (needs == given) return record;
    given = needs;
    const Count words = saturating_product(launch.warps() * std::ssize(program.conditions), given.depth);
    if (words > gpu::most_outcome_bytes / Count{sizeof(std::uint64_t)}) {
      throw Error("The kernel loops too long for the GPU engine to record {}.", counted(launch.warps(), "warp"));
    }
  }
}

}  // namespace gridscope
