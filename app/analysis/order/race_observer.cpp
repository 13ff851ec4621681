#include "app/analysis/order/race_observer.hpp"

#include <atomic>

#include "app/analysis/order/shared_screen.hpp"

namespace gridscope {
namespace {

ThreadAccess described(const PastAccess& past) {
  using record::Access;
  const bool is_atomic = (past.manner & manner::is_atomic) != 0;
  return {past.thread, past.line,
          (past.manner & manner::writes) == 0 ? Access::read
          : is_atomic                         ? Access::atomic
                                              : Access::write};
}

}  // namespace

class RaceObserver::Block final : public cpu::BlockObserver {
 public:
  explicit Block(RaceObserver& all)
      : all_(all), search_(all.search_), clock_(search_.trace.program->code, all.launch_.block_size(), all.releases_) {
    for (std::size_t i = 0; i < all.launch_.arrays.size(); ++i) {
      const Array& array = all.launch_.arrays[i];
      const int grain = search_.layouts[i].grain;
      const Count grains = array.space == record::Space::shared ? ceil_div(array.bytes(), grain) : 0;
      shared_.push_back({std::vector<Histories::List>(grains), {grains, grain}});
    }
  }

  void begin(Count block) override {
    first_thread_ = block * all_.launch_.block_size();
    clock_.begin(block);
    begin_interval();
  }

  void access(const cpu::ObservedAccess& access) override {
    if (++accesses_ % 256 == 0) require_resources();
    const std::size_t array = all_.array_in_[access.region];
    SharedArray& shared = shared_[array];
    if (shared.lists.empty() && all_.global_lists_[array].size() == 0 && !clock_.has_fences()) return;
    if (!shared.lists.empty()) {
      if (!clock_.has_fences() && shared.screen.holds_back(access, access.first_thread - first_thread_)) return;
      let_through(array);
    }
    follow(array, access);
  }

  void fence(const Instruction& instruction, Count first_thread, cpu::LaneMask lanes) override {
    cpu::for_each_lane(lanes, [&](int lane) { clock_.fence(instruction, first_thread + lane); });
  }

  void warp_sync(Count first_thread, cpu::LaneMask lanes) override {
    for (std::size_t array = 0; array < shared_.size(); ++array) let_through(array);
    clock_.sync_warp(first_thread, lanes);
  }

  void exchange(Count first_thread, cpu::LaneMask lanes) override { clock_.share_acquired(first_thread, lanes); }

  void barrier() override {
    clock_.pass_barrier();
    begin_interval();
  }

  void end() override {
    for (Histories::List* list : own_lists_) all_.histories_.release(*list);
    own_lists_.clear();
    require_resources();
  }

 private:
  struct SharedArray {
    std::vector<Histories::List> lists;
    SharedScreen screen;
  };

  void require_resources() const {
    if (std::chrono::steady_clock::now() > search_.deadline || all_.histories_.bytes() > search_.most_bytes)
      throw RaceSearch::GivenUp();
  }

  void begin_interval() {
    for (SharedArray& shared : shared_) shared.screen.begin_interval();
  }

  void let_through(std::size_t array) {
    shared_[array].screen.let_through([&](const cpu::ObservedAccess& access) { follow(array, access); });
  }

  /// Returns the lanes that go to a member which the kernel writes.
  cpu::LaneMask on_written_members(std::size_t array, const cpu::ObservedAccess& access) const {
    const FollowedLayout& layout = search_.layouts[array];
    const auto element = static_cast<std::uint64_t>(all_.launch_.arrays[array].element.bytes);
    if (element > std::numeric_limits<std::uint64_t>::digits || layout.written_bytes == all_bytes) return access.lanes;
    const std::uint64_t own = (std::uint64_t{1} << access.instruction.type.bytes()) - 1;
    cpu::LaneMask lanes = 0;
    std::uint64_t touched = 0;
    cpu::for_each_lane(access.lanes, [&](int lane) {
      const std::uint64_t start = static_cast<std::uint64_t>(access.offset(lane)) % element;
      const std::uint64_t bytes = start + access.instruction.type.bytes() > element ? all_bytes : own << start;
      lanes |= (bytes & layout.written_bytes) != 0 ? cpu::lane_bit(lane) : 0;
      touched |= bytes;
    });
    if (access.kind != record::Access::read && (touched & ~layout.written_bytes) != 0)
      throw RaceSearch::WrongLayout(array, {layout.grain, layout.written_bytes | touched});
    return lanes;
  }

  void follow(std::size_t array, const cpu::ObservedAccess& access) {
    const Instruction& instruction = access.instruction;
    const int grain = search_.layouts[array].grain;
    const bool has_lists = !shared_[array].lists.empty() || all_.global_lists_[array].size() > 0;
    if (has_lists && instruction.type.bytes() < grain)
      throw RaceSearch::WrongLayout(array, {instruction.type.bytes(), search_.layouts[array].written_bytes});
    const Manner manner = manner_of(instruction);
    const bool communicates = clock_.has_fences() && (manner & (manner::is_atomic | manner::is_volatile)) != 0;
    const bool releases = communicates && instruction.releases();
    cpu::for_each_lane(has_lists ? on_written_members(array, access) : access.lanes, [&](int lane) {
      const Count offset = access.offset(lane);
      PastAccess current{access.first_thread + lane,          clock_.now(), instruction.line, 0, manner,
                         access.kind == record::Access::write};
      if (releases) clock_.fence(instruction, current.thread);
      if (communicates)
        clock_.communicate(instruction, current.thread, record::address_of(access.region) + offset,
                           all_.launch_.arrays[array].space);
      for (int byte = 0; has_lists && byte < instruction.type.bytes(); byte += grain) {
        const std::uint64_t bits = widened(access.values[lane] >> (8 * byte), {.bits = 8 * grain});
        current.value = static_cast<std::uint32_t>(grain == sizeof bits ? record::scrambled(bits) : bits);
        follow_grain(array, (offset + byte) >> std::countr_zero(static_cast<unsigned>(grain)), current);
      }
    });
  }

  void follow_grain(std::size_t array, Count grain, PastAccess current) {
    const bool is_shared = !shared_[array].lists.empty();
    Histories::List& list = is_shared ? shared_[array].lists[grain] : all_.global_lists_[array][grain];
    Reach reach = Reach::one_block;
    if (!is_shared) {
      const Count element = grain * search_.layouts[array].grain / all_.launch_.arrays[array].element.bytes;
      const record::Mark mark = search_.trace.mark_of(array, element);
      if (!record::is_contested(mark)) return;
      if ((mark & record::several_blocks) != 0) reach = Reach::all_blocks;
      if (reach == Reach::one_block && list == 0) own_lists_.push_back(&list);
    }
    // Whoever acquires from an atomic has seen that atomic too, so it counts as part of its own release.
    if (reach == Reach::all_blocks && (current.manner & manner::is_atomic) != 0 &&
        (current.manner & manner::writes) != 0)
      current.time = clock_.time_before_release(current.thread);
    const Rivalry rivalry = all_.histories_.add(list, current, clock_, reach);
    if (rivalry.rival) all_.note(array, grain, current, rivalry);
  }

  RaceObserver& all_;
  RaceSearch& search_;
  BlockClock clock_;
  /// There is an entry for each of the launch's arrays.
  std::vector<SharedArray> shared_;
  /// These lists are of global memory that no other block touches.
  std::vector<Histories::List*> own_lists_;
  Count first_thread_ = 0;
  std::uint32_t accesses_ = 0;
};

RaceObserver::RaceObserver(RaceSearch& search)
    : search_(search), launch_(*search.trace.launch), releases_(launch_.block_size()), seen_(launch_.arrays.size()) {
  for (std::size_t i = 0; i < launch_.arrays.size(); ++i) {
    const Array& array = launch_.arrays[i];
    array_in_[array.region] = i;
    global_lists_.emplace_back(search.counts.arrays[i].contested ? ceil_div(array.bytes(), search.layouts[i].grain) : 0,
                               Density::sparse);
  }
}

std::unique_ptr<cpu::BlockObserver> RaceObserver::new_block_observer() { return std::make_unique<Block>(*this); }

void RaceObserver::note(std::size_t array, Count grain, const PastAccess& current, const Rivalry& rivalry) {
  const PastAccess rival = rivalry.rival.value_or(current);
  const Count element = grain * search_.layouts[array].grain / launch_.arrays[array].element.bytes;
  ArrayRaces& seen = seen_[array];
  const std::atomic_ref is_racy(search_.racy[array][element]);
  if (!is_racy.load(std::memory_order_relaxed) && !is_racy.exchange(true)) ++seen.racy_elements;
  seen.writes_collide = seen.writes_collide || rivalry.writes_collide;
  const bool harmful = is_harmful(rival, current);
  if (!seen.conflict || (harmful && !seen.conflict->harmful))
    seen.conflict = {element, described(rival), described(current), harmful};
}

}  // namespace gridscope
