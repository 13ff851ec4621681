// The views of a launch. Each but the mapping has its files in views/, and a row in views.cpp.
#pragma once

#include "app/figure/focus.hpp"
#include "app/figure/parts/legend.hpp"

namespace gridscope {

/// All but `need` are called only once the picture has what the view is drawn from.
struct ViewType {
  /// For the menu.
  std::string_view title;
  std::string_view question;
  /// For a reader who cannot see it.
  std::string_view alt_text;
  /// The next thing that the picture lacks for it.
  std::optional<AnalysisRequest> (*need)(const FigureData&, const View&);
  /// The thread to show while the user has chosen none.
  Count (*example)(const FigureData&, const View&);
  Headline (*headline)(const FigureData&, const View&);
  void (*draw)(ViewContext&, Box);
  Legend (*legend)(const FigureData&, const View&);
  /// What it would like on a page that may be as long as it needs.
  double (*height)(const FigureData&, const View&, double width);
  /// On to the next thing that it can show, or back.
  void (*advance)(const FigureData&, View&, int direction);
  /// What it has to say beside the source, in place of the thread's story. May be null.
  std::map<int, LineNote> (*notes)(const FigureData&, const View&, Count thread) = nullptr;
};

extern const ViewType warps_view;
extern const ViewType memory_view;
extern const ViewType sms_view;
extern const ViewType steps_view;
extern const ViewType shapes_view;

/// Null for the mapping, which has stages and questions that the others do not.
const ViewType* type_of(ViewKind kind);

/// Empty too if it has been tried for, and could not be had.
std::optional<AnalysisRequest> missing_analysis(const FigureData& figure_data, const View& view);
/// Whether there is enough to draw, even if it is of the last block or card that was looked at.
bool is_drawable(const FigureData& figure_data, const View& view);

/// The thread that is selected, or that owns the element that is.
std::optional<Count> selected_thread(const FigureData& figure_data, const View& view);
/// The same, or else the view's example.
Count subject_of(const FigureData& figure_data, const View& view);
/// On what is pointed at, or else on the view's example.
Focus focus_in(const FigureData& figure_data, const View& view, const std::optional<Item>& pointed);
Explanation explanation_in(const FigureData& figure_data, const View& view, const Focus& focus);

Headline view_headline(const FigureData& figure_data, const FigureData* pinned, const View& view);
Legend view_legend(const Pen& pen, const FigureData& figure_data, const FigureData* pinned, const View& view);
double view_height(const FigureData& figure_data, const View& view, double width);
void draw_view(ViewContext& context, const Box& box);

/// For the window: the view between its headline and its legend.
Layout lay_out_view(const FigureData& figure_data, const View& view, const Box& box, const Fonts& fonts,
                    const Theme& theme, const FigureData* pinned = nullptr);

}  // namespace gridscope
