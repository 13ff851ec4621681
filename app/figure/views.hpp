// Each view of a launch has a folder in views/ that defines its `ViewType`, and views.cpp lists those.
#pragma once

#include "app/figure/focus.hpp"
#include "app/figure/parts/legend.hpp"

namespace gridscope {

/// A view compares such counts between two launches. An example is "idle warps".
struct ComparedCount {
  std::string_view name;
  std::optional<Count> value;
};

/// These members say how a view shows a launch together with a pinned one. Each function may be null.
struct ViewComparison {
  /// This is the headline when none of the counts differs.
  std::string_view when_equal = "The pinned launch, and this one";
  /// A count is compared only if both launches have a value for it.
  std::vector<ComparedCount> (*counts)(const FigureData&) = nullptr;
  /// On a wide page the two stand side by side, and not one above the other.
  bool side_by_side = false;
  /// Changes the two views so that they show the same thing.
  void (*match)(const FigureData& current, View& current_view, const FigureData& pinned, View& pinned_view) = nullptr;
  /// Returns the pair's height on a page, if it is not twice the height of one.
  std::optional<double> (*height)(const FigureData& current, const FigureData& pinned) = nullptr;
  /// Without this function, the pair's legend has the entries of both launches.
  Legend (*legend)(const Pen&, const FigureData& current, const FigureData& pinned, const View&) = nullptr;
};

/// The user can choose the labels of these cells.
enum class LabelChoice : std::uint8_t { none, threads, threads_and_elements, cells };

/// A view with steps in an order shows step `at` of `count`. Both count from 1.
struct StepPlace {
  Count at;
  Count count;
};

enum class Explains : std::uint8_t {
  /// The view is about one thread's warp or block. The window puts the view's own controls under it.
  subject,
  /// The view follows a thread or an element to what it touches, and shows the launch's errors. The window puts the
  /// inspector under it.
  accesses,
};

/// Only `need`, `example` and `smallest_box` may be called before `is_drawable` holds.
struct ViewType {
  /// The menu shows these two.
  std::string_view title;
  std::string_view question;
  /// Describes the picture to a reader who cannot see it.
  std::string (*alt_text)(const FigureData&, const FigureData* pinned, const View&);
  /// Returns the next analysis that the view lacks. It is null for a view that needs only the record.
  std::optional<AnalysisRequest> (*need)(const FigureData&, const View&) = nullptr;
  /// Returns the thread to show while the user has chosen none.
  Count (*example)(const FigureData&, const View&) = [](const FigureData& figure_data, const View&) {
    return figure_data.report.example;
  };
  Headline (*headline)(const FigureData&, const View&);
  Point (*smallest_box)(const FigureData&) = [](const FigureData&) { return Point{300, 150}; };
  void (*draw)(ViewContext&, Box);
  Legend (*legend)(const Pen&, const FigureData&, const View&) = [](const Pen&, const FigureData&, const View&) {
    return Legend();
  };
  /// Returns the height that the view takes on a page of unlimited length.
  double (*height)(const FigureData&, const View&, double width);
  /// Moves on to the next thing that the view can show, or back. `step_name` names that thing, or is empty if there is
  /// none.
  void (*advance)(const FigureData&, View&, int direction) = [](const FigureData&, View&, int) {};
  std::string_view step_name;
  /// This is null unless `View::step` chooses what the view shows.
  StepPlace (*place)(const FigureData&, const View&) = nullptr;
  /// Returns the notes beside the source. If it is null, the notes explain the selected thread.
  std::map<int, LineNote> (*notes)(const FigureData&, const View&, Count thread) = nullptr;
  ViewComparison comparison;
  Explains explains = Explains::subject;
  LabelChoice labels = LabelChoice::none;
  /// This says whether the picture can be built up in stages, and can ask the audience a question.
  bool has_stages = false;
  /// This says whether `View::card` changes the picture.
  bool uses_card = false;
  /// This says whether the first run of a launch should count memory requests, which saves the view a second run.
  bool counts_requests = false;
};

extern const ViewType mapping_view;
extern const ViewType warps_view;
extern const ViewType memory_view;
extern const ViewType sms_view;
extern const ViewType steps_view;
extern const ViewType shapes_view;
extern const ViewType tiles_view;
extern const ViewType results_view;

const ViewType& view_type(ViewKind kind);

/// This is `advance` for a view with a `place`. Going forward from a picture of the end starts at the beginning.
void advance_by_steps(const FigureData& figure_data, View& view, int direction);

/// Returns the analysis that the view still needs, unless that analysis has already failed.
std::optional<AnalysisRequest> missing_analysis(const FigureData& figure_data, const View& view);
/// Returns whether there is enough to draw, even if it is for the block or the card that was shown before.
bool is_drawable(const FigureData& figure_data, const View& view);

/// Returns the selected thread, or the owner of the selected element.
std::optional<Count> selected_thread(const FigureData& figure_data, const View& view);
/// Returns the selected thread, or else the view's example.
Count subject_of(const FigureData& figure_data, const View& view);
/// The focus is on what is pointed at, or else on the view's example.
Focus focus_in(const FigureData& figure_data, const View& view, const std::optional<Item>& pointed);
Explanation explanation_in(const FigureData& figure_data, const View& view, const Focus& focus);

Headline view_headline(const FigureData& figure_data, const FigureData* pinned, const View& view);
Legend view_legend(const Pen& pen, const FigureData& figure_data, const FigureData* pinned, const View& view);
double view_height(const FigureData& figure_data, const View& view, double width);
void draw_view(ViewContext& context, const Box& box);
/// Draws the view, or its comparison with `pinned`, without the number that is being asked about.
void draw_body(ViewContext& context, const FigureData* pinned, const Box& box);

/// Lays out the view for the window, between its headline and its legend.
Layout lay_out_view(const FigureData& figure_data, const View& view, const Box& box, const Fonts& fonts,
                    const Theme& theme, const FigureData* pinned = nullptr);

}  // namespace gridscope
