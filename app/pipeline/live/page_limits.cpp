#include "app/base/words.hpp"
#include "app/pipeline/live/bundle.hpp"

namespace gridscope {

void require_fit_for_page(const Launch& launch) {
  if (launch.threads() <= most_page_threads) return;
  throw Error(
      "This launch has {}, and a live page runs at most {}. Choose a smaller one, or run it in gridscope itself.",
      counted(launch.threads(), "thread"), grouped(most_page_threads));
}

}  // namespace gridscope
