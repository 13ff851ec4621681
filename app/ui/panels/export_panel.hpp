#pragma once

#include <memory>

#include "app/figure/pages/page.hpp"
#include "app/ui/controls/context.hpp"

namespace gridscope::ui {

/// Shows the figure as it will be exported, and the choices for it.
class ExportPanel {
 public:
  void preview(const Context& context, const Box& box);
  void controls(const Context& context, Box box);

  const Page& page() const { return page_; }

 private:
  void caption(const Context& context, Box box) const;

  /// The page was made from the three values after it.
  Page page_;
  std::shared_ptr<const FigureData> figure_data_;
  std::shared_ptr<const FigureData> pinned_;
  Document document_;
};

}  // namespace gridscope::ui
