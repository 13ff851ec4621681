#include "app/trace/packed_marks.hpp"

#include <cstring>
#include <ranges>

#include "app/base/error.hpp"
#include "app/base/parallel.hpp"

namespace gridscope {

using record::Mark;
using record::page_shift;
using record::page_size;

void PackedMarks::PageWriter::add(Mark first, Count places, Owners owners) {
  const auto access = static_cast<std::uint64_t>(record::strongest_access(first));
  const bool rises = owners == Owners::rising && access != 0 && places > 1;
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
  // Most pages have one value throughout, and this is the quickest test for that.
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
  constexpr Count pages_per_piece = 32;
  patterns_.resize(worker_count());
  const Count earlier = std::ssize(series_);
  series_.resize(earlier + pages.size());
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
        constexpr Mark read = record::kind_of(record::claim(record::Access::read, 0));
        const bool only_read = std::ranges::all_of(
            writer.runs_, [](const Run& run) { return record::strongest_access(run.kind()) == record::Access::read; });
        const std::optional<Mark> only_kind = alike ? std::optional(kind) : std::nullopt;
        own.push_back({writer.runs_, only_kind, only_read ? read : only_kind});
      }
      series_[earlier + i] = {pages[i], pages[i] + 1, {writer.base_.value_or(0), &own.back()}};
    }
  });
}

void PackedMarks::finish() {
  std::vector<Series> joined;
  const auto add_blanks_up_to = [&](Count page) {
    if (const Count end = joined.empty() ? 0 : joined.back().end_page; end < page) joined.push_back({end, page});
  };
  for (const Series& next : series_) {
    add_blanks_up_to(next.first_page);
    Series* const last = joined.empty() || joined.back().first.pattern != next.first.pattern ? nullptr : &joined.back();
    if (last != nullptr && last->end_page - last->first_page == 1) last->step = next.first.base - last->first.base;
    if (last != nullptr && last->page(next.first_page).base == next.first.base) {
      ++last->end_page;
    } else {
      joined.push_back(next);
    }
  }
  add_blanks_up_to(ceil_div(size_, page_size));
  series_ = std::move(joined);
  find_kind_ends();
}

void PackedMarks::finish(std::span<const record::PageSeries> series) {
  std::vector<Series> all;
  for (const record::PageSeries& each : series) {
    const Page& like = series_at(each.first.like << page_shift).first;
    if (!all.empty()) all.back().end_page = each.first_page;
    all.push_back(
        {each.first_page, ceil_div(size_, page_size), {like.base + each.first.shift, like.pattern}, each.step});
  }
  series_ = std::move(all);
  find_kind_ends();
}

void PackedMarks::find_kind_ends() {
  const Series* after = nullptr;
  for (Series& series : std::views::reverse(series_)) {
    const std::optional<Mark>& kind = series.first.pattern->only_kind;
    const bool goes_on = kind && after != nullptr && after->first.pattern->only_kind == kind;
    series.kind_end_page = goes_on ? after->kind_end_page : series.end_page;
    after = &series;
  }
}

Count PackedMarks::bytes() const {
  std::size_t all = series_.size() * sizeof(Series);
  for (const std::deque<Pattern>& own : patterns_) {
    for (const Pattern& pattern : own) all += sizeof pattern + pattern.runs.size() * sizeof(Run);
  }
  return static_cast<Count>(all);
}

Mark PackedMarks::operator[](Count place) const {
  if (place < 0 || place >= size_) return 0;
  const Page page = series_at(place).page(place >> page_shift);
  return page.mark_of(page.pattern->runs[page.pattern->run_at(place % page_size)], place % page_size);
}

std::pair<Mark, Count> PackedMarks::kind_from(Count place) const {
  const Series& series = series_at(place);
  const Pattern& pattern = *series.first.pattern;
  if (pattern.only_kind) return {*pattern.only_kind, std::min(series.kind_end_page << page_shift, size_)};
  const std::size_t i = pattern.run_at(place % page_size);
  const Count end = i + 1 < pattern.runs.size() ? Count{pattern.runs[i + 1].begin} : page_size;
  return {pattern.runs[i].kind(), std::min(place - place % page_size + end, size_)};
}

std::optional<Count> PackedMarks::find(Range places, bool (*test)(Mark)) const {
  for (Count place = places.begin; place < std::min(places.end, size_);) {
    const auto [kind, end] = kind_from(place);
    if (test(kind)) return place;
    place = end;
  }
  return std::nullopt;
}

}  // namespace gridscope
