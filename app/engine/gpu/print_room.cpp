#include "app/engine/gpu/print_room.hpp"

#include <cstring>
#include <utility>

#include "kernels/record/print.hpp"

namespace gridscope::gpu {

PrintRoom::PrintRoom(Device& device, Count threads, const PrintNeeds& given)
    : device_(device),
      threads_(threads),
      given_(given),
      messages_(device, given.room),
      calls_by_thread_(device, threads * bytes_per_thread) {}

record::Printing PrintRoom::printing() const {
  return {.limit = given_.limit,
          .messages = messages_.address(),
          .room = static_cast<std::uint64_t>(given_.room),
          .calls_by_thread = calls_by_thread_.address()};
}

std::uint64_t PrintRoom::order_after_max_printed() const {
  constexpr Count batch = Count{1} << 22;
  Count left = max_printed;
  for (Count first = 0; first < threads_; first += batch) {
    std::vector<std::uint32_t> calls(std::min(batch, threads_ - first));
    device_.download(std::as_writable_bytes(std::span(calls)), calls_by_thread_.address() + first * bytes_per_thread);
    for (Count i = 0; i < std::ssize(calls); left -= calls[i++]) {
      if (std::cmp_greater_equal(calls[i], left)) return record::print_order(first + i, left);
    }
  }
  return PrintNeeds().limit;
}

PrintNeeds PrintRoom::needs_shown(const record::Printing& printing) const {
  constexpr Count most_room = max_printed * Count{sizeof(record::MessageHeader) + record::most_message_bytes};
  PrintNeeds needs = given_;
  // The room is doubled, as a kernel with a race may print more the next time.
  if (std::cmp_greater(printing.needed_room, needs.room))
    needs.room = std::min(2 * static_cast<Count>(printing.needed_room), most_room);
  // Messages come in any order, so a full room would not keep the first ones. A limit on their order does.
  if (std::cmp_greater(printing.calls, max_printed) && needs.limit == PrintNeeds().limit)
    needs.limit = order_after_max_printed();
  return needs;
}

std::vector<PrintedLine> PrintRoom::lines() const {
  ZeroedArray<std::byte> room(given_.room);
  std::span<std::byte> messages = room.span();
  device_.download(messages, messages_.address());
  std::vector<PrintCall> calls;
  for (record::MessageHeader header{}; messages.size() >= sizeof header;
       messages = messages.subspan(room_for(header))) {
    std::memcpy(&header, messages.data(), sizeof header);
    if (header.bytes == 0) break;
    const auto* start = reinterpret_cast<const char*>(messages.data());
    calls.push_back({header.order, static_cast<int>(header.line), {start + sizeof header, start + header.bytes}});
  }
  return printed_lines(std::move(calls));
}

}  // namespace gridscope::gpu
