#include "app/engine/gpu/packer.hpp"

#include <bit>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::gpu {

using record::page_size;

Packer::Packer(Device& device) : device_(device), ptx_(read_file(resource_path("packer.ptx"))) {}

void Packer::launch(const char* kernel, Count threads, std::span<const std::byte> arguments) const {
  constexpr Count block = 256;
  device_.launch({ptx_, kernel, {ceil_div(threads, block)}, {block}, 0, arguments});
}

void Packer::fill(DeviceAddress data, const Array& array) const {
  constexpr Count numbers_per_thread = 16;
  const Count numbers = array.bytes() / array.fill.bytes;
  if (numbers == 0) return;
  if (array.fill.pattern == record::Pattern::zero) return device_.clear(data, array.bytes());
  launch("gridscope_fill", ceil_div(numbers, numbers_per_thread), arguments_of(data, numbers, array.fill));
}

void Packer::find_divergence(DeviceAddress recording, Count warps, DeviceAddress divergent) const {
  launch("gridscope_find_divergence", warps, arguments_of(recording, warps, divergent));
}

PackedMarks Packer::fetch(const record::PackerInput& input, Count places, MemoryBudget& budget,
                          const std::stop_token& stop) const {
  constexpr Count pages_per_batch = 1024;
  const Count pages = ceil_div(places, page_size);
  PackedMarks packed(places);
  if (pages == 0) return packed;

  const auto table_size = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(2 * pages)));
  const Buffer table(device_, table_size * Count{sizeof(std::uint32_t)});
  const Buffer found(device_, pages * Count{sizeof(record::PageLikeness)}, Buffer::Start::unset);
  launch("gridscope_compare_pages", pages * record::warp_size,
         arguments_of(input, pages, table.address(), table_size, found.address()));
  std::vector<record::PageLikeness> likenesses(pages);
  device_.download(std::as_writable_bytes(std::span(likenesses)), found.address());

  std::vector<Count> distinct;
  for (Count page = 0; page < pages; ++page) {
    if (likenesses[page].like == page) distinct.push_back(page);
  }
  std::vector<record::Mark> marks(std::min(std::ssize(distinct), pages_per_batch) * page_size);
  const Buffer unfolded(device_, static_cast<Count>(std::span(marks).size_bytes()), Buffer::Start::unset);
  for (Count first = 0; first < std::ssize(distinct); first += pages_per_batch) {
    const auto batch = std::span(distinct).subspan(first, std::min(std::ssize(distinct) - first, pages_per_batch));
    const Buffer list(device_, std::as_bytes(batch));
    launch("gridscope_unfold_pages", std::ssize(batch) * page_size,
           arguments_of(input, list.address(), unfolded.address()));
    device_.download(std::as_writable_bytes(std::span(marks).first(batch.size() * page_size)), unfolded.address());
    const auto describe = [&](Count i, PackedMarks::PageWriter& writer) {
      for (const record::Mark mark : std::span(marks).subspan(i * page_size, page_size)) writer.add(mark);
      budget.take(writer.bytes());
    };
    packed.describe(batch, describe, stop);
  }
  for (Count page = 0; page < pages; ++page) packed.repeat(page, likenesses[page].like, likenesses[page].shift);
  packed.finish();
  return packed;
}

}  // namespace gridscope::gpu
