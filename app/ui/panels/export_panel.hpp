#pragma once

#include <memory>

#include "app/figure/pages/page.hpp"
#include "app/ui/state/workspace.hpp"
#include "app/ui/widgets/widgets.hpp"

namespace gridscope::ui {

/// The figure as it will be exported, and the choices that compose it.
class ExportPanel {
 public:
  void preview(Widgets& widgets, const Workspace& workspace, const Box& box);
  void controls(Widgets& widgets, Workspace& workspace, Box box);

  const Page& page() const { return page_; }

 private:
  void caption(Widgets& widgets, Workspace& workspace, Box box) const;

  /// The page, and what it was made from.
  Page page_;
  std::shared_ptr<const FigureData> figure_data_;
  std::shared_ptr<const FigureData> pinned_;
  Document document_;
};

}  // namespace gridscope::ui
