#include "app/engine/gpu/plain_run.hpp"

#include <fmt/format.h>

#include <cstring>

#include "app/base/error.hpp"

namespace gridscope::gpu {
namespace {

/// This code leaves the address of the block's stamp in `stamp`, and the SM's clock in `now`.
constexpr std::string_view find_stamp = R"(
{
.reg .pred first;
.reg .b32 number, part, size;
.reg .b64 stamp, now, sm;
mov.u64 now, %clock64;
mov.u32 number, %ctaid.z;
mov.u32 size, %nctaid.y;
mov.u32 part, %ctaid.y;
mad.lo.u32 number, number, size, part;
mov.u32 size, %nctaid.x;
mov.u32 part, %ctaid.x;
mad.lo.u32 number, number, size, part;
ld.param.u64 stamp, [gridscope_stamps];
mad.wide.u32 stamp, number, 24, stamp;
)";
static_assert(sizeof(BlockStamp) == 24 && offsetof(BlockStamp, start) == 8 && offsetof(BlockStamp, end) == 16);

/// The block's first thread runs this code.
constexpr std::string_view note_start = R"(mov.u32 number, %tid.x;
mov.u32 part, %tid.y;
or.b32 number, number, part;
mov.u32 part, %tid.z;
or.b32 number, number, part;
setp.eq.u32 first, number, 0;
mov.u32 part, %smid;
cvt.u64.u32 sm, part;
@first st.global.u64 [stamp], sm;
@first st.global.u64 [stamp+8], now;
}
)";

/// Of the lanes that leave together, the first runs this code.
constexpr std::string_view note_end = R"(activemask.b32 number;
mov.u32 part, %lanemask_lt;
and.b32 number, number, part;
setp.eq.u32 first, number, 0;
@first red.global.max.u64 [stamp+16], now;
}
)";

}  // namespace

std::string stamped(const Optimised& kernel) {
  const std::string_view ptx = kernel.ptx;
  const std::size_t close = ptx.find(')', ptx.find(fmt::format(".entry {}(", kernel.symbol)));
  const std::size_t start = ptx.find("\n{\n", close);
  const std::size_t end = ptx.find("\n}\n", start);
  if (end == ptx.npos) throw Error("The compiler made no optimised code for the kernel.");
  const bool has_parameters = ptx[ptx.find_last_not_of(" \t\n", close - 1)] != '(';
  std::string text =
      fmt::format("{}{}.param .u64 gridscope_stamps{}{}{}", ptx.substr(0, close), has_parameters ? "," : "",
                  ptx.substr(close, start + 2 - close), find_stamp, note_start);
  std::size_t done = start + 2;
  for (std::size_t at = 0; (at = ptx.find("\n\tret;", done + 1)) < end; done = at)
    text += fmt::format("{}{}{}", ptx.substr(done, at - done), find_stamp, note_end);
  return text += ptx.substr(done);
}

double PlainRun::launch(const std::string& ptx, std::optional<DeviceAddress> stamps) const {
  std::map<record::Region, StoredArray> stored;
  for (const Array& array : launch_.arrays) {
    if (array.region < record::frame_region) stored.emplace(array.region, store_.take(array));
  }
  for (const Symbol& symbol : program_.code.symbols) {
    const Array& array = launch_.arrays[launch_.array_in(symbol.region).value_or(0)];
    const bool is_variable = array.users && array.space <= record::Space::constant;
    const std::optional<DeviceAddress> address = is_variable ? device_.symbol(ptx, symbol.name) : std::nullopt;
    if (!address) continue;
    std::vector<std::byte> contents(array.bytes());
    device_.download(contents, store_.take(array).buffer.address());
    device_.upload(*address, contents);
  }
  std::vector<std::byte> arguments = launch_.arguments;
  for (const Parameter& parameter : program_.parameters) {
    std::uint64_t address = 0;
    if (parameter.element) std::memcpy(&address, &arguments[parameter.offset], sizeof address);
    const auto array = stored.find(record::region_of(address));
    if (array == stored.end()) continue;
    address = array->second.buffer.address() + record::offset_of(address);
    std::memcpy(&arguments[parameter.offset], &address, sizeof address);
  }
  if (stamps) {
    arguments.resize(ceil_div(std::ssize(arguments), sizeof *stamps) * sizeof *stamps);
    std::ranges::copy(arguments_of(*stamps), std::back_inserter(arguments));
  }
  return device_.timed(
      {ptx, kernel_.symbol.c_str(), launch_.grid.size, launch_.block.size, launch_.shared_bytes, arguments});
}

double PlainRun::seconds(const std::stop_token& stop) const {
  constexpr double seconds_to_spend = 0.1;
  const double first = launch(kernel_.ptx, {});
  std::vector<double> times(first > seconds_to_spend ? 1 : first > seconds_to_spend / 20 ? 3 : 9);
  for (double& time : times) {
    if (stop.stop_requested()) throw Cancelled();
    time = launch(kernel_.ptx, {});
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::vector<BlockStamp> PlainRun::stamps() const {
  const std::string ptx = stamped(kernel_);
  std::vector<BlockStamp> all(launch_.blocks());
  const auto bytes = std::as_writable_bytes(std::span(all));
  const Buffer buffer(device_, std::ssize(bytes));
  // The first launch waits for its code to arrive.
  launch(ptx, buffer.address());
  device_.clear(buffer.address(), std::ssize(bytes));
  launch(ptx, buffer.address());
  device_.download(bytes, buffer.address());
  return all;
}

}  // namespace gridscope::gpu
