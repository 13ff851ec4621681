#include "app/base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace gridscope {

int worker_count() {
  static const int count = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return count;
}

void in_parallel(Count count, Count piece, const std::function<void(int, Count, Count)>& work) {
  std::atomic<Count> next = 0;
  const auto take_pieces = [&](int worker) {
    try {
      for (Count begin = next.fetch_add(piece); begin < count; begin = next.fetch_add(piece)) {
        work(worker, begin, std::min(begin + piece, count));
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (int worker = 1; worker < std::min<Count>(worker_count(), ceil_div(count, piece)); ++worker) {
    others.push_back(std::async(std::launch::async, take_pieces, worker));
  }
  take_pieces(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace gridscope
