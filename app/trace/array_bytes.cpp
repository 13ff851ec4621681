#include "app/trace/array_bytes.hpp"

#include <cstring>

namespace gridscope {

std::vector<std::byte> bytes_of(const Trace& trace, std::size_t array, const Range& elements, Moment moment) {
  const Array& described = trace.launch->arrays[array];
  const Count size = described.element.bytes;
  std::vector<std::byte> bytes((elements.end - elements.begin) * size);
  const Count step = described.fill.bytes;
  if (!described.initial.empty()) described.initial.read(elements.begin * size, bytes);
  for (Count at = 0; described.initial.empty() && at + step <= std::ssize(bytes); at += step) {
    const std::uint64_t bits = record::fill_bits(described.fill, (elements.begin * size + at) / step);
    std::memcpy(&bytes[at], &bits, step);
  }
  const ArrayRecord& record = trace.summary->arrays[array];
  if (moment == Moment::before || !record.contents) return bytes;
  std::vector<std::byte> after(bytes.size());
  record.contents->read(elements.begin * size, after);
  record.marks.for_each_kind(elements, [&](record::Mark mark, const Range& run) {
    const Count start = (run.begin - elements.begin) * size;
    if (record::was_written(mark) && run.begin < run.end)
      std::copy_n(&after[start], (run.end - run.begin) * size, &bytes[start]);
  });
  return bytes;
}

}  // namespace gridscope
