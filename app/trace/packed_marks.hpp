#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "app/base/dim3.hpp"
#include "kernels/record/device_marks.hpp"

namespace gridscope {

/// A run is neighbouring places whose marks are of one kind. Their owner stays the same, or rises by one from each
/// place to the next.
struct MarkRun {
  Count begin;
  Count end;
  record::Mark first;
  bool rises;
};

/// This class keeps a mark for each of a row of places, as runs and without loss. Pages that differ only in their first
/// owner share their runs, and a series of such pages is one entry. So a regular launch of any size takes next to
/// nothing, and none takes much over 8 bytes for a place. Thread flags are kept in it as marks with no owner.
class PackedMarks {
  /// A run's owner is counted from the page's `base`.
  struct Run {
    std::uint64_t begin : record::page_shift;
    std::uint64_t access : 2;
    std::uint64_t flags : 7;
    std::uint64_t rises : 1;
    std::int64_t owner : 54 - record::page_shift;

    record::Mark kind() const { return record::Mark{access} << record::access_shift | flags; }
    bool operator==(const Run&) const = default;
  };

 public:
  /// Says whether neighbouring places have one owner, or each the thread after that of the place before.
  enum class Owners : std::uint8_t { same, rising };

  /// Takes a page's marks from first to last. Places that it is not told of are 0.
  class PageWriter {
   public:
    void add(record::Mark first, Count places = 1, Owners owners = Owners::same);
    void add_flags(std::span<const std::uint8_t> flags);
    Count bytes() const { return std::ssize(runs_) * Count{sizeof(Run)}; }

   private:
    friend PackedMarks;
    std::vector<Run> runs_;
    std::optional<Count> base_;
    Count filled_ = 0;
    record::Mark last_ = 0;
  };
  /// Writes the page with this position in the list that is being described.
  using Describe = std::function<void(Count, PageWriter&)>;

  PackedMarks() = default;
  /// The marks cannot be read until `finish` has been called.
  explicit PackedMarks(Count size) : size_(size) {}
  PackedMarks(PackedMarks&&) noexcept = default;
  PackedMarks& operator=(PackedMarks&&) noexcept = default;

  /// Sets these pages, on all cores. The pages must ascend, also from one call to the next.
  void describe(std::span<const Count> pages, const Describe& describe_page, const std::stop_token& stop);
  /// Pages that were not described are all zeros.
  void finish();
  /// With this form, each page is like one that was described. The series must ascend, and each lasts until the next.
  void finish(std::span<const record::PageSeries> series);

  Count size() const { return size_; }
  /// Returns the size of all the memory that this object holds.
  Count bytes() const;
  /// Returns 0 outside the row.
  record::Mark operator[](Count place) const;

  /// Calls `visit(MarkRun)`, in order, to cover those of `places` that are in the row.
  void for_each_run(Range places, const auto& visit) const {
    places.end = std::min(places.end, size_);
    if (places.begin >= places.end) return;
    for (const Series* series = &series_at(places.begin); places.begin < places.end;) {
      if (series->end_page == places.begin >> record::page_shift) ++series;
      const Page page = series->page(places.begin >> record::page_shift);
      const Count start = places.begin & -record::page_size;
      const Count stop = std::min(places.end, start + record::page_size);
      const std::span<const Run> runs = page.pattern->runs;
      for (std::size_t i = page.pattern->run_at(places.begin - start); places.begin < stop; ++i) {
        const Count end = i + 1 < runs.size() ? std::min<Count>(start + runs[i + 1].begin, stop) : stop;
        visit(MarkRun{places.begin, end, page.mark_of(runs[i], places.begin - start), runs[i].rises != 0});
        places.begin = end;
      }
    }
  }

  /// Calls `visit(kind, Range)` in the same way, where a kind is a mark without its owner. Many pages of one kind take
  /// no longer than one page.
  void for_each_kind(const Range& places, const auto& visit) const { visit_kinds(places, &Pattern::only_kind, visit); }
  /// This is for a `visit` that does not ask who shares the places that are only read, and may be told that nobody
  /// does.
  void for_each_use(const Range& places, const auto& visit) const { visit_kinds(places, &Pattern::only_use, visit); }

  /// Returns the kind at a place in the row, and a later place up to which the kind stays the same.
  std::pair<record::Mark, Count> kind_from(Count place) const;
  /// Returns the first of `places` in the row whose kind passes the test.
  std::optional<Count> find(Range places, bool (*test)(record::Mark)) const;
  bool any(bool (*test)(record::Mark)) const { return find({0, size_}, test).has_value(); }

 private:
  struct Pattern {
    std::vector<Run> runs{Run{}};
    std::optional<record::Mark> only_kind = 0;
    /// This is also set if all places are only read.
    std::optional<record::Mark> only_use = 0;

    std::size_t run_at(Count offset) const;
  };
  static const Pattern& blank();

  struct Page {
    Count base = 0;
    const Pattern* pattern = &blank();

    record::Mark mark_of(const Run& run, Count offset) const {
      if (run.access == 0) return run.flags;
      return record::with_owner(run.kind(), base + run.owner + (run.rises != 0 ? offset - Count{run.begin} : 0));
    }
  };

  /// A series is pages with one pattern, whose bases go up evenly.
  struct Series {
    Count first_page;
    Count end_page;
    Page first;
    Count step = 0;
    /// If this series has only one kind, the following series with only that kind end here. Otherwise this is its own
    /// end.
    Count kind_end_page = 0;

    Page page(Count number) const { return {first.base + (number - first_page) * step, first.pattern}; }
  };

  const Series& series_at(Count place) const {
    return *std::ranges::upper_bound(series_, place >> record::page_shift, {}, &Series::end_page);
  }
  void find_kind_ends();
  void visit_kinds(Range places, std::optional<record::Mark> Pattern::* only, const auto& visit) const {
    places.end = std::min(places.end, size_);
    while (places.begin < places.end) {
      const Series& series = series_at(places.begin);
      const Range stretch{places.begin, std::min(places.end, series.kind_end_page << record::page_shift)};
      if (const std::optional<record::Mark>& kind = series.first.pattern->*only) {
        visit(*kind, stretch);
      } else {
        for_each_run(stretch,
                     [&](const MarkRun& run) { visit(record::kind_of(run.first), Range{run.begin, run.end}); });
      }
      places.begin = stretch.end;
    }
  }

  Count size_ = 0;
  std::vector<Series> series_;
  /// There is one list for each worker that has described pages.
  std::vector<std::deque<Pattern>> patterns_;
};

}  // namespace gridscope
