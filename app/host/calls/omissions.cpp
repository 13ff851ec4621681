#include "app/host/calls/omissions.hpp"

#include <fmt/format.h>

#include "app/base/words.hpp"
#include "app/host/calls/calls.hpp"

namespace gridscope {
namespace {

/// Returns whether anything but an assignment follows the variable's name, anywhere after this token.
bool is_read_later(const Syntax& syntax, const TextRange* variable) {
  const std::span<const TextRange> rest(variable + 1, &syntax.tokens.back() + 1);
  return std::ranges::adjacent_find(rest, [&](TextRange name, TextRange next) {
           return name.in(syntax.text) == variable->in(syntax.text) && next.in(syntax.text) != "=";
         }) != rest.end();
}

/// Returns whether the call is a statement of its own, or its result goes into a variable that nothing reads. A call
/// inside a macro or a library is taken to be checked there.
bool is_result_ignored(const Syntax& syntax, int line, std::string_view call) {
  for (const TextRange& token : syntax.tokens_in(syntax.range_of({line, line}))) {
    const std::string_view word = token.in(syntax.text);
    const bool names_call =
        (word.starts_with("cuda") && call.starts_with(word)) || (word == "cudaMallocHost" && call == "cudaHostAlloc");
    if (!names_call || &token - syntax.tokens.data() < 3) continue;
    const TextRange* before = &token - 1;
    if (before->in(syntax.text) == "=")
      return (before - 2)->in(syntax.text) != "(" && !is_read_later(syntax, before - 1);
    return is_any_of(before->in(syntax.text), {";", "{", "}", ")", ":", "else"});
  }
  return false;
}

std::string cause_of_failure(std::string_view call, cudaError_t error) {
  if (error == cudaErrorNotReady) return "The device has not come to the event yet. Call cudaEventSynchronize first.";
  if (error == cudaErrorInvalidDevice) return "Devices are counted from 0, and there is only one.";
  if (error == cudaErrorMemoryAllocation) return "The size is more than the device has. The pointer stays null.";
  if (call == "cudaEventElapsedTime") return "Both events must have been created for timing, and recorded.";
  return "Compare each call's result with cudaSuccess.";
}

/// A hexadecimal number or a character says that a pattern of bytes is meant.
bool has_byte_pattern(const Syntax& syntax, int line) {
  return std::ranges::any_of(syntax.tokens_in(syntax.range_of({line, line})), [&](TextRange token) {
    const std::string_view word = token.in(syntax.text);
    return (word.size() <= 4 && (word.starts_with("0x") || word.starts_with("0X"))) || word.starts_with('\'');
  });
}

}  // namespace

void Omissions::note_failure(Context& context, cudaError_t error) {
  const Site site = context.site();
  std::map<Site, HostFinding>& failures = failures_[context.call.thread];
  if (const auto known = failures.find(site); known != failures.end()) return void(++known->second.times);
  if (context.name() == "launch") {
    failures[site] = {
        {.kind = FindingKind::unchecked_error,
         .message = fmt::format(
             "CUDA refuses this launch of {}, and the program never learns of it.",
             context.step ? context.step->subject.substr(0, context.step->subject.find("<<<")) : "a kernel"),
         .cause = "Only cudaGetLastError tells of a refused launch. cudaDeviceSynchronize and cudaMemcpy succeed."},
        site};
  } else if (site.line > 0 &&
             is_result_ignored(*context.build.parsed_files().of(site.file), site.line, context.name())) {
    failures[site] = {{.kind = FindingKind::failed_call,
                       .message = fmt::format("{} fails with {}, and the program goes on as if it had not.",
                                              context.name(), error_name(error)),
                       .cause = cause_of_failure(context.name(), error)},
                      site};
    if (!context.step) context.show(Step::Kind::nothing, "").error = error_name(error);
  }
}

void Omissions::note_allocation(const Context& context, const Allocation& allocation, Address variable) {
  std::vector<Made>& made = made_[{context.sites, variable}];
  if (!made.empty() && made.back().allocation->freed) made.pop_back();
  made.push_back({&allocation, context.order.last_number()});
}

void Omissions::note_memset(Context& context, const Allocation& allocation, int value) {
  const Site site = context.site();
  // These bytes give -1, and numbers that stand for infinity.
  const bool is_idiom = value == 0 || value == 0xff || value == 0x7f || value == 0x3f;
  if (is_idiom || site.line == 0 || has_byte_pattern(*context.build.parsed_files().of(site.file), site.line)) return;
  memsets_.insert({site, {&allocation, value}});
}

void Omissions::find_piles(Context& context) {
  for (const auto& [key, made] : std::exchange(made_, {})) {
    // The rows of a matrix may come from one line too, but they are used together.
    std::vector<const Allocation*> lost;
    for (std::size_t i = 0; i + 1 < made.size(); ++i) {
      const Allocation& each = *made[i].allocation;
      // Each may still be the input from which the next is made.
      const Made& later = made[std::min(i + 2, made.size() - 1)];
      if (!each.freed && each.last_work > 0 && each.last_work <= later.after_work) lost.push_back(&each);
    }
    if (lost.size() < 2) continue;
    if (!made.back().allocation->freed) lost.push_back(made.back().allocation);
    Count bytes = 0;
    for (const Allocation* each : lost) bytes += each->bytes;
    piled_.insert(lost.begin(), lost.end());
    context.journal.add(FindingKind::leak, lost.front()->made,
                        fmt::format("{} from this line pile up, with {} in all.",
                                    counted(std::ssize(lost), "allocation"), bytes_text(bytes)),
                        fmt::format("Each call overwrites the pointer to the last one. Free {} when its work is done.",
                                    lost.front()->title()));
  }
}

void Omissions::find_unfreed(Context& context) const {
  constexpr std::size_t most_names = 4;
  std::vector<Allocation*> unfreed = context.allocations.all();
  std::erase_if(unfreed, [&](const Allocation* each) {
    return each->freed || each->is_variable || each->kind == MemoryKind::registered || piled_.contains(each);
  });
  if (unfreed.empty()) return;
  std::vector<std::string> names;
  Count bytes = 0;
  for (const Allocation* each : unfreed) {
    bytes += each->bytes;
    if (names.size() < most_names && std::ranges::count(names, each->title()) == 0) names.push_back(each->title());
  }
  if (names.size() < unfreed.size())
    names.push_back(fmt::format("{} more", grouped(std::ssize(unfreed) - std::ssize(names))));
  context.journal.add(
      {{.kind = FindingKind::leak,
        .severity = Severity::note,
        .message = fmt::format("The program ends without freeing {} ({}).", listed(names), bytes_text(bytes))},
       unfreed.front()->made});
}

void Omissions::find_memsets(Context& context) const {
  for (const auto& [site, memset] : memsets_) {
    const auto& [allocation, value] = memset;
    const NumberType type = allocation->number;
    if (type.bits <= 8 || (value == -1 && !type.is_floating())) continue;
    const std::uint64_t bits = ~std::uint64_t{0} / 0xff * static_cast<std::uint8_t>(value);
    context.journal.add(
        FindingKind::memset_value, site,
        fmt::format("This memset makes each number of {} {}, and not {}.", allocation->title(), value_text(bits, type),
                    value),
        fmt::format("A memset sets single bytes, and each number has {}. Fill the array with a kernel or a copy.",
                    type.bytes()));
  }
}

void Omissions::find_all(Context& context) {
  for (const auto& [thread, failures] : failures_) {
    for (const auto& [site, failure] : failures) context.journal.add(failure);
  }
  find_memsets(context);
  find_piles(context);
  find_unfreed(context);
  if (context.unflushed.empty()) return;
  context.journal.add(FindingKind::unflushed_printf, context.unflushed_site,
                      fmt::format("The program ends before the kernel's output is flushed, and loses {} of it.",
                                  counted(std::ssize(lines_of(trimmed(context.unflushed))), "line")),
                      "A kernel's printf appears when the host waits for it: call cudaDeviceSynchronize.");
}

}  // namespace gridscope
