#include "app/engine/gpu/packer.hpp"

#include <bit>
#include <cstring>

#include "app/base/error.hpp"
#include "app/platform/files.hpp"

namespace gridscope::gpu {

using record::page_size;

Packer::Packer(Device& device) : device_(device), ptx_(read_file(resource_path("packer.ptx"))) { device_.load(ptx_); }

void Packer::launch(const char* kernel, Count threads, std::span<const std::byte> arguments) const {
  constexpr Count block = 256;
  device_.launch({ptx_, kernel, {ceil_div(threads, block)}, {block}, 0, arguments});
}

void Packer::fill(DeviceAddress data, const Array& array) const {
  constexpr Count numbers_per_thread = 32;
  const Count numbers = array.bytes() / array.fill.bytes;
  if (numbers == 0) return;
  if (array.fill.pattern == record::Pattern::zero) return device_.clear(data, array.bytes());
  // Dividing takes longer than all the rest. So where there are few choices, each is worked out only once.
  constexpr std::uint64_t most_listed = 4096;
  const record::Fill& fill = array.fill;
  std::optional<Buffer> listed;
  if (fill.pattern == record::Pattern::random && fill.choices <= most_listed) {
    std::vector<std::byte> bytes(fill.choices * fill.bytes);
    for (std::uint64_t choice = 0; choice < fill.choices; ++choice) {
      const std::uint64_t bits = record::bits_for(fill, fill.lowest + choice);
      std::memcpy(&bytes[choice * fill.bytes], &bits, fill.bytes);
    }
    listed.emplace(device_, bytes);
  }
  launch("gridscope_fill", ceil_div(numbers, numbers_per_thread),
         arguments_of(data, numbers, fill, listed ? listed->address() : 0));
}

void Packer::find_divergence(DeviceAddress recording, Count warps, DeviceAddress divergent) const {
  launch("gridscope_find_divergence", warps, arguments_of(recording, warps, divergent));
}

std::vector<record::PageSeries> Packer::series_of(const record::PackerInput& input, Count pages) const {
  constexpr Count entry_bytes = sizeof(record::PageSeries);
  const auto table_size = static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(2 * pages)));
  const Buffer table(device_, table_size * Count{sizeof(std::uint32_t)});
  const Buffer likenesses(device_, pages * Count{sizeof(record::PageLikeness)}, Buffer::Start::unset);
  const Buffer list(device_, (1 + pages) * entry_bytes);
  launch("gridscope_compare_pages", pages * record::warp_size,
         arguments_of(input, pages, table.address(), table_size, likenesses.address()));
  launch("gridscope_list_series", pages, arguments_of(likenesses.address(), pages, list.address()));
  Count count = 0;
  device_.download(std::as_writable_bytes(std::span(&count, 1)), list.address());
  std::vector<record::PageSeries> series(count);
  device_.download(std::as_writable_bytes(std::span(series)), list.address() + entry_bytes);
  std::ranges::sort(series, {}, &record::PageSeries::first_page);
  return series;
}

PackedMarks Packer::fetch(const record::PackerInput& input, Count places, MemoryBudget& budget,
                          const std::stop_token& stop) const {
  constexpr Count pages_per_batch = 512;
  const Count pages = ceil_div(places, page_size);
  PackedMarks packed(places);
  if (pages == 0) return packed;

  const std::vector<record::PageSeries> series = series_of(input, pages);
  std::vector<Count> distinct(series.size());
  std::ranges::transform(series, distinct.begin(), [](const record::PageSeries& each) { return each.first.like; });
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  ZeroedArray<record::Mark> marks(std::min<Count>(std::ssize(distinct), pages_per_batch) * page_size);
  const Buffer unfolded(device_, static_cast<Count>(marks.span().size_bytes()), Buffer::Start::unset);
  for (Count first = 0; first < std::ssize(distinct); first += pages_per_batch) {
    const auto batch = std::span(distinct).subspan(first, std::min(std::ssize(distinct) - first, pages_per_batch));
    const Buffer list(device_, std::as_bytes(batch));
    launch("gridscope_unfold_pages", std::ssize(batch) * page_size,
           arguments_of(input, list.address(), unfolded.address()));
    device_.download(std::as_writable_bytes(marks.span().first(batch.size() * page_size)), unfolded.address());
    const auto describe = [&](Count i, PackedMarks::PageWriter& writer) {
      for (const record::Mark mark : marks.span().subspan(i * page_size, page_size)) writer.add(mark);
      budget.take(writer.bytes());
    };
    packed.describe(batch, describe, stop);
  }
  packed.finish(series);
  return packed;
}

}  // namespace gridscope::gpu
