#include "app/trace/packed_marks.hpp"

#include <cstring>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"

namespace gridscope {

using record::Mark;
using record::page_shift;
using record::page_size;

void PackedMarks::PageWriter::add(Mark first, Count places, bool rises) {
  const auto access = static_cast<std::uint64_t>(record::strongest_access(first));
  rises = rises && access != 0 && places > 1;
  bool joins = false;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    const bool single = filled_ - Count{last.begin} == 1;
    if (first == last_) {
      joins = last.rises == 0 && !rises;
    } else if (access != 0 && access == last.access && first == record::with_later_owner(last_, 1)) {
      joins = (single || last.rises != 0) && (places == 1 || rises);
      if (joins) last.rises = 1;
    }
  }
  if (!joins) {
    if (access != 0 && !base_) base_ = record::owner_of(first);
    runs_.push_back({static_cast<std::uint64_t>(filled_), access, first & record::mark_flags, rises ? 1U : 0U,
                     access == 0 ? 0 : record::owner_of(first) - base_.value_or(0)});
  }
  filled_ += places;
  last_ = rises ? record::with_later_owner(first, places - 1) : first;
}

void PackedMarks::PageWriter::add_flags(std::span<const std::uint8_t> flags) {
  // Most pages have one value throughout, which is quickest seen like this.
  if (std::memcmp(flags.data(), flags.data() + 1, flags.size() - 1) == 0) return add(flags[0], std::ssize(flags));
  for (auto at = flags.begin(); at != flags.end();) {
    const auto next = std::find_if(at, flags.end(), [same = *at](std::uint8_t each) { return each != same; });
    add(*at, next - at);
    at = next;
  }
}

const PackedMarks::Pattern& PackedMarks::blank() {
  static const Pattern zeros;
  return zeros;
}

std::size_t PackedMarks::Pattern::run_at(Count offset) const {
  if (offset == 0) return 0;
  return std::ranges::upper_bound(runs, offset, {}, [](const Run& run) { return Count{run.begin}; }) - runs.begin() - 1;
}

void PackedMarks::describe(std::span<const Count> pages, const Describe& describe_page, const std::stop_token& stop) {
  constexpr Count pages_per_piece = 64;
  patterns_.resize(worker_count());
  in_parallel(std::ssize(pages), pages_per_piece, [&](int worker, Count begin, Count end) {
    if (stop.stop_requested()) throw Cancelled();
    std::deque<Pattern>& own = patterns_[worker];
    PageWriter writer;
    for (Count i = begin; i < end; ++i) {
      writer.runs_.clear();
      writer.base_.reset();
      writer.filled_ = 0;
      describe_page(i, writer);
      if (writer.filled_ < page_size) writer.add(0, page_size - writer.filled_);
      if (own.empty() || own.back().runs != writer.runs_) {
        const Mark kind = writer.runs_.front().kind();
        const bool alike = std::ranges::all_of(writer.runs_, [&](const Run& run) { return run.kind() == kind; });
        own.push_back({writer.runs_, alike ? std::optional(kind) : std::nullopt});
      }
      pages_[pages[i]] = {writer.base_.value_or(0), &own.back()};
    }
  });
}

void PackedMarks::finish() {
  breaks_.clear();
  for (Count page = 1; page < std::ssize(pages_); ++page) {
    const std::optional<Mark>& kind = pages_[page].pattern->only_kind;
    if (!kind || kind != pages_[page - 1].pattern->only_kind) breaks_.push_back(page);
  }
}

Count PackedMarks::bytes() const {
  std::size_t all = pages_.size() * sizeof(Page) + breaks_.size() * sizeof(Count);
  for (const std::deque<Pattern>& own : patterns_) {
    for (const Pattern& pattern : own) all += sizeof pattern + pattern.runs.size() * sizeof(Run);
  }
  return static_cast<Count>(all);
}

Mark PackedMarks::operator[](Count place) const {
  if (place < 0 || place >= size_) return 0;
  const Page& page = pages_[place >> page_shift];
  return page.mark_of(page.pattern->runs[page.pattern->run_at(place % page_size)], place % page_size);
}

Count PackedMarks::stretch_end(Count place) const {
  const auto next = std::ranges::upper_bound(breaks_, place >> page_shift);
  return next == breaks_.end() ? size_ : *next << page_shift;
}

std::pair<Mark, Count> PackedMarks::kind_from(Count place) const {
  const Pattern& pattern = *pages_[place >> page_shift].pattern;
  if (pattern.only_kind) return {*pattern.only_kind, stretch_end(place)};
  const std::size_t i = pattern.run_at(place % page_size);
  const Count end = i + 1 < pattern.runs.size() ? Count{pattern.runs[i + 1].begin} : page_size;
  return {pattern.runs[i].kind(), std::min(place - place % page_size + end, size_)};
}

std::optional<Count> PackedMarks::find(Bin places, bool (*test)(Mark)) const {
  std::optional<Count> found;
  places.end = std::min(places.end, size_);
  while (!found && places.begin < places.end) {
    const Count end = std::min(places.end, stretch_end(places.begin));
    for_each_kind({places.begin, end}, [&](Mark kind, const Bin& run) {
      if (!found && test(kind)) found = run.begin;
    });
    places.begin = end;
  }
  return found;
}

}  // namespace gridscope
