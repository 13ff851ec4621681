// The steps view takes a block or a warp through the source, with its variables and its memory.
#include <bit>
#include <set>

#include "app/analysis/text/names.hpp"
#include "app/base/words.hpp"
#include "app/figure/parts/listing.hpp"
#include "app/figure/parts/magnify.hpp"
#include "app/figure/views.hpp"
#include "app/figure/views/steps/stepped_memory.hpp"

namespace gridscope {
namespace {

using record::Access;

constexpr double statement_height = 36;
constexpr double threads_height = 30;
constexpr double overview_height = 22;
constexpr double variable_height = 21;
constexpr double widest_column = 130;
constexpr double names_width = 96;
constexpr Count most_variables = 8;

/// A row holds all variables of one name.
struct VariableRow {
  std::string name;
  /// Each thread has a value, which is empty until the thread sets it.
  std::vector<std::string> values;
  std::vector<bool> changed;
  /// This is one more than the last step that changed a value.
  std::size_t age = 0;
};

/// Returns a row for each variable in the order that they are first set, with the values of `threads` after `step`.
std::vector<VariableRow> variables_at(const Program& program, const StepTrace& step_trace, std::size_t step,
                                      const Range& threads) {
  std::vector<VariableRow> rows;
  std::vector<std::optional<std::size_t>> row_of(program.variables.size() + program.reals.size());
  std::map<std::pair<std::size_t, Count>, std::pair<Assignment, std::size_t>> latest;
  for (std::size_t i = 0; i < step_trace.steps.size(); ++i) {
    for (const Assignment& set : step_trace.steps[i].assignments) {
      std::optional<std::size_t>& row = row_of[set.variable];
      if (!row) {
        const std::string& name = program.variable_at(set.variable).name;
        row = std::ranges::find(rows, name, &VariableRow::name) - rows.begin();
        if (row == rows.size())
          rows.push_back({name, std::vector<std::string>(threads.end - threads.begin),
                          std::vector<bool>(threads.end - threads.begin)});
      }
      if (i > step || set.thread < threads.begin || set.thread >= threads.end) continue;
      // A variable that only moves to another register has not changed.
      const auto [entry, added] = latest.try_emplace({*row, set.thread - threads.begin}, set, i);
      if (entry->second.first.bits != set.bits) entry->second = {set, i};
    }
  }
  for (const auto& [key, value] : latest) {
    VariableRow& row = rows[key.first];
    row.values[key.second] = brief_value(value.first.bits, program.variable_at(value.first.variable).type);
    row.changed[key.second] = value.second == step;
    row.age = std::max(row.age, value.second + 1);
  }
  return rows;
}

/// Returns the threads that the steps follow, numbered within the block.
Range followed_threads(const Launch& launch, const StepTrace& step_trace) {
  return step_trace.request.warp ? launch.threads_of_warp(*step_trace.request.warp) : Range{0, launch.block_size()};
}

std::vector<CellCode> thread_codes(const TracedStep& step, const Range& threads) {
  std::vector<CellCode> codes;
  for (Count thread = threads.begin; thread < threads.end; ++thread)
    codes.push_back(step.has(thread) ? cell::hue(0) : inactive_cell);
  const auto mark = [&](int thread, CellCode code) {
    if (thread >= threads.begin && thread < threads.end) codes[thread - threads.begin] = code;
  };
  for (const Choice& choice : step.choices) mark(choice.thread, choice.result ? cell::hue(1) : cell::filtered);
  for (const Visit& visit : step.visits) {
    if (!visit.performed) mark(visit.thread, cell::illegal);
  }
  return codes;
}

void draw_statement(Pen& pen, const Program& program, const Lines& lines, const Box& names, const Box& box) {
  if (lines.first == 0) return;
  std::string text;
  const std::vector<std::string_view> source = lines_of(program.source);
  for (int line = lines.first; line <= std::min<Count>(lines.last, std::ssize(source)); ++line) {
    // Only the last line keeps its comment, as any other would swallow the lines after it.
    const std::string own = line < lines.last ? program.syntax->quoted(program.syntax->range_of({line, line}))
                                              : std::string(trimmed(source[line - 1]));
    text += fmt::format("{}{}", text.empty() ? "" : " ", own);
  }
  std::ranges::replace(text, '\t', ' ');
  const double room = box.width() - 20;
  const double size = std::max({pen.size_to_fit({{text, Font::mono}}, 18, room), 12.0, pen.smallest_text});
  const Box card{box.left, box.top, box.right, box.bottom - 4};
  pen.add(Rect{.box = card, .fill = pen.theme.accent.faded(0.08), .radius = 6});
  pen.add(Text{highlighted(pen.shortened({text, Font::mono}, size, room + 0.1).text, pen.theme).front(),
               {card.left + 10, card.centre().y},
               size});
  name_row(pen, {names.left, card.top, names.right, card.bottom},
           {fmt::format("line {}", lines.first), Font::mono_bold, pen.theme.accent}, text_size::body);
}

/// Returns the threads that get a column. If not all leave room for values, those around the chosen thread do.
Range threads_in_view(const Launch& launch, const Range& followed, Count chosen, double width) {
  const auto digits = std::max<Count>(std::ssize(std::to_string(launch.threads())), launch.block.rank > 1 ? 5 : 4);
  const auto room = std::max(static_cast<std::uint64_t>(width / (6.3 * real(digits) + 5)), std::uint64_t{1});
  if (std::cmp_less_equal(followed.end - followed.begin, room)) return followed;
  const auto count = static_cast<Count>(std::min<std::uint64_t>(std::bit_floor(room), record::warp_size));
  const Count first = std::clamp(chosen, followed.begin, followed.end - 1) / count * count;
  return {first, std::min(first + count, followed.end)};
}

void draw_variables(Pen& pen, std::vector<VariableRow> rows, const Columns& columns, const Box& names, Box box) {
  // The variables that changed longest ago are left out first.
  while (real(std::ssize(rows)) * variable_height > box.height() + 0.01)
    rows.erase(std::ranges::min_element(rows, {}, &VariableRow::age));
  for (const VariableRow& row : rows) {
    const Box line = box.cut_top(variable_height);
    name_row(pen, {names.left, line.top, names.right, line.bottom},
             {row.name, Font::mono, row.age > 0 ? pen.theme.ink : pen.theme.muted});
    pen.line({columns.left, line.bottom}, {columns.right(), line.bottom}, {pen.theme.rule.faded(0.6)});
    Spans texts;
    for (Count i = 0; i < columns.count; ++i) {
      if (row.changed[i])
        pen.add(
            Rect{.box = columns.box(i, rows_of(line)).grown(-1.5), .fill = pen.theme.accent.faded(0.12), .radius = 3});
      const Span value{row.values[i], row.changed[i] ? Font::mono_bold : Font::mono,
                       row.changed[i] ? pen.theme.accent : pen.theme.ink};
      texts.push_back(pen.shortened(value, std::max(9.0, pen.smallest_text), columns.pitch - 4.1));
    }
    write_in_cells(pen, columns, rows_of(line), texts, text_size::remark);
  }
}

Count variable_rows(const FigureData& figure_data) {
  return std::min<Count>(
      std::ssize(variables_at(*figure_data.trace.program, figure_data.analyses.history->step_trace, 0, {0, 0})),
      most_variables);
}

double height(const FigureData& figure_data, const View& /*view*/, double /*width*/) {
  return statement_height + overview_height + threads_height + 16 + variable_height * real(variable_rows(figure_data)) +
         stepped_memory_height(figure_data.launch(), *figure_data.analyses.history);
}

void draw_step(ViewContext& context, Box box) {
  Pen& pen = context.pen;
  const Launch& launch = context.figure_data.launch();
  const Program& program = *context.figure_data.trace.program;
  const StepHistory& history = *context.figure_data.analyses.history;
  const std::size_t position = history.position_of(context.view.step);
  const TracedStep& step = history.step_trace.steps[position];
  const Count start = history.step_trace.request.block * launch.block_size();
  const Box names = box.cut_left(box.width() >= wide_view_width ? names_width : 62);
  const auto name = [&](const Box& row, const std::string& text) {
    name_row(pen, {names.left, row.top, names.right, row.bottom}, pen.label(text));
  };
  draw_statement(pen, program, step.lines, names, box.cut_top(statement_height));
  box.top += 6;
  const Range followed = followed_threads(launch, history.step_trace);
  const Range shown =
      threads_in_view(launch, followed, subject_of(context.figure_data, context.view) - start, box.width());
  const Columns all = Columns::in(box, followed.end - followed.begin, widest_column);
  if (shown.end - shown.begin < all.count) {
    const Box row = box.cut_top(overview_height);
    draw_cell_rows(pen, all, rows_of(row), thread_codes(step, followed), CellStyle::tiles);
    name(row, history.step_trace.request.warp ? "warp" : "block");
    add_thread_panel(context, all, rows_of(row), {start + followed.begin, start + followed.end});
    const Box part{all.box(shown.begin - followed.begin, {}).left, row.bottom,
                   all.box(shown.end - followed.begin, {}).left, row.bottom + 9};
    const Columns below = Columns::in(box, shown.end - shown.begin, widest_column);
    pen.add(
        Path{.points = {part.origin(), {part.right, part.top}, {below.right(), part.bottom}, {below.left, part.bottom}},
             .closed = true,
             .fill = pen.theme.accent.faded(0.18)});
    box.top += 10;
  }
  const Columns columns = Columns::in(box, shown.end - shown.begin, widest_column);
  const Box row = box.cut_top(threads_height);
  const std::vector<CellCode> codes = thread_codes(step, shown);
  Spans labels;
  for (Count i = 0; i < columns.count; ++i)
    labels.push_back({compact(launch.thread_idx(shown.begin + i), launch.block.rank), Font::mono,
                      codes[i] == inactive_cell ? pen.theme.muted : pen.theme.ink});
  draw_cell_rows(pen, columns, rows_of(row), codes);
  write_in_cells(pen, columns, rows_of(row), labels);
  name(row, names.width() > 80 ? "threadIdx" : "thread");
  add_thread_panel(context, columns, rows_of(row), {start + shown.begin, start + shown.end});
  const double left_by_memory = box.height() - stepped_memory_height(launch, history) * 0.72;
  const double room = std::min({real(variable_rows(context.figure_data)) * variable_height,
                                std::max(left_by_memory, 2 * variable_height), box.height()});
  draw_variables(pen, variables_at(program, history.step_trace, position, shown), columns, names,
                 box.cut_top(std::floor(std::max(room, 0.0) / variable_height + 0.01) * variable_height));
  draw_stepped_memory(context, history, position, names, box, std::max(all.pitch, 30.0));
}

/// A few threads with little memory are drawn larger, as long as each keeps a wide column.
void draw(ViewContext& context, Box box) {
  constexpr double wide_column = 56;
  constexpr double most_magnified = 1.5;
  const StepHistory& history = *context.figure_data.analyses.history;
  const Range followed = followed_threads(context.figure_data.launch(), history.step_trace);
  Count columns = followed.end - followed.begin;
  for (const SteppedArray& array : history.arrays) columns = std::max<Count>(columns, std::ssize(array.elements));
  const double factor = std::min(box.width() / std::max(wide_view_width + 1, names_width + wide_column * real(columns)),
                                 box.height() / height(context.figure_data, context.view, box.width()));
  draw_magnified(context, box, std::clamp(factor, 1.0, most_magnified), draw_step);
}

std::string all_threads(Count count) {
  return count == 1 ? "the one thread" : count == 2 ? "both threads" : fmt::format("all {} threads", grouped(count));
}

/// Returns words such as "4 of 8 threads write" or "Thread 0 writes".
Sentence who_does(const Launch& launch, const StepTrace& step_trace, const std::vector<int>& threads,
                  std::string_view one, std::string_view many) {
  const Range followed = followed_threads(launch, step_trace);
  const std::set<int> distinct(threads.begin(), threads.end());
  const Count count = std::ssize(distinct);
  const Count all = followed.end - followed.begin;
  return {{count == 1     ? "Thread " + position_text(launch.thread_idx(threads.front()), launch.block.rank)
           : count == all ? capitalised(all_threads(all))
                          : fmt::format("{} of {} threads", grouped(count), grouped(all)),
           Tone::thread},
          {fmt::format(" {}", agreeing(count, one, many))}};
}

Sentence title_of(const FigureData& figure_data, const StepTrace& step_trace, std::size_t position) {
  const Launch& launch = figure_data.launch();
  const Program& program = *figure_data.trace.program;
  const TracedStep& step = step_trace.steps[position];
  if (step.lines.first == 0)
    return {
        {step.visits.empty() ? "The kernel has nothing to do" : "Meanwhile, the block’s other warps have their turn"}};
  std::vector<int> threads;
  std::vector<std::string> objects;
  const auto note = [&](int thread, const std::string& object) {
    threads.push_back(thread);
    if (std::ranges::count(objects, object) == 0) objects.push_back(object);
  };
  const auto sentence = [&](std::string_view one, std::string_view many) {
    Sentence words = who_does(launch, step_trace, threads, one, many);
    if (!objects.empty()) words.push_back({" " + listed(objects)});
    return words;
  };
  const auto visits = [&](const auto& test) {
    for (const Visit& visit : step.visits) {
      if (test(visit)) note(visit.thread, launch.arrays[visit.array].name);
    }
    return !threads.empty();
  };
  if (visits([](const Visit& visit) { return !visit.performed; }))
    return sentence("makes an illegal access to", "make illegal accesses to");
  if (visits([](const Visit& visit) { return visit.access != Access::read; })) return sentence("writes", "write");
  if (visits([](const Visit&) { return true; })) return sentence("reads", "read");
  if (!step.choices.empty()) {
    const std::uint32_t condition = step.choices.front().condition;
    Count tested = 0;
    Count trues = 0;
    for (const Choice& choice : step.choices) {
      tested += choice.condition == condition ? 1 : 0;
      trues += choice.condition == condition && choice.result ? 1 : 0;
    }
    return {
        {fmt::format("{} is {} for ", condition_name(program.conditions[condition]), trues > 0 ? "true" : "false")},
        {trues % tested == 0 ? all_threads(tested) : fmt::format("{} of {} threads", grouped(trues), grouped(tested)),
         Tone::thread}};
  }
  for (int thread = 0; thread < launch.block_size(); ++thread) {
    if (step.has(thread)) threads.push_back(thread);
  }
  if (step.waits) return sentence("comes to the barrier", "come to the barrier");
  for (const VariableRow& row : variables_at(program, step_trace, position, {threads.front(), threads.front() + 1})) {
    if (row.changed.front()) objects.push_back(row.name);
  }
  return !objects.empty() ? sentence("sets", "set")
         : position == 0  ? sentence("starts", "start")
                          : sentence("runs this line", "run this line");
}

Headline headline(const FigureData& figure_data, const View& view) {
  const Launch& launch = figure_data.launch();
  const StepHistory& history = *figure_data.analyses.history;
  const StepTrace& step_trace = history.step_trace;
  const std::size_t position = history.position_of(view.step);
  const int barriers = step_trace.steps[position].barriers;
  const Count block = step_trace.request.block;
  const char* order = launch.warps_per_block() == 1 ? "Lanes move together here"
                      : step_trace.request.warp     ? "Each warp in turn runs up to the next barrier here"
                                                    : "All warps take each line together here";
  return {title_of(figure_data, step_trace, position),
          fmt::format("Step {} of {}{} in {}{}. {}{}. That is only one of the possible orders.",
                      grouped(static_cast<Count>(position) + 1), step_trace.whole ? "" : "the first ",
                      grouped(std::ssize(step_trace.steps)),
                      step_trace.request.warp
                          ? warp_name(launch, block * launch.warps_per_block() + *step_trace.request.warp)
                          : block_name(launch, block),
                      barriers > 0 ? ", after " + counted(barriers, "barrier") : "", order,
                      launch.blocks() > 1 ? ", and this block goes first" : "")};
}

std::map<int, LineNote> notes(const FigureData& figure_data, const View& view, Count thread) {
  const StepHistory& history = *figure_data.analyses.history;
  const std::size_t position = history.position_of(view.step);
  const Program& program = *figure_data.trace.program;
  const Count own = thread - history.step_trace.request.block * figure_data.launch().block_size();
  std::map<int, LineNote> all;
  for (const TracedStep& step : std::span(history.step_trace.steps).first(position + 1)) {
    for (const Assignment& set : step.assignments) {
      if (set.thread != own) continue;
      const Variable& variable = program.variable_at(set.variable);
      const std::string value = value_text(set.bits, variable.type);
      all[variable.last_line] = {{fmt::format("{} = {}", variable.name, value), value}};
    }
  }
  const Lines& lines = history.step_trace.steps[position].lines;
  for (int line = lines.first; line > 0 && line <= lines.last; ++line)
    all.emplace(line, LineNote{{""}}).first->second.decisive = true;
  return all;
}

std::optional<AnalysisRequest> need(const FigureData& figure_data, const View& view) {
  const Launch& launch = figure_data.launch();
  const Count thread = subject_of(figure_data, view);
  StepRequest request{launch.block_of(thread)};
  if (view.one_warp) request.warp = static_cast<int>(launch.warp_of(thread) % launch.warps_per_block());
  const auto& history = figure_data.analyses.history;
  return history && history->step_trace.request == request
             ? std::nullopt
             : std::optional(AnalysisRequest{AnalysisRequest::Kind::step_trace, request});
}

}  // namespace

constexpr ViewType steps_view = {
    .title = "Steps",
    .question = "What happens, line by line?",
    .alt_text = [](const FigureData&, const FigureData*, const View&) -> std::string {
      return "One line of the kernel over the threads that run it and their variables, and below them the arrays, with "
             "a row for each round of writes and arrows from what each write was made of.";
    },
    .need = need,
    .example =
        [](const FigureData& figure_data, const View&) {
          // The example is the thread that goes wrong, or else the first thread.
          const Findings& findings = figure_data.report.findings;
          return !findings.empty() && findings.front().severity == Severity::error ? figure_data.report.example : 0;
        },
    .headline = headline,
    .draw = draw,
    .legend =
        [](const Pen&, const FigureData&, const View&) {
          return Legend{{{cell::hue(0)}, "runs; is read"},
                        {{cell::hue(1)}, "true; is written"},
                        {{cell::filtered}, "false"},
                        {{inactive_cell}, "sits out; is unchanged"},
                        {{cell::unwritten}, "not yet written"}};
        },
    .height = height,
    .advance = advance_by_steps,
    .step_name = "line",
    .place =
        [](const FigureData& figure_data, const View& view) {
          const StepHistory& history = *figure_data.analyses.history;
          return StepPlace{static_cast<Count>(history.position_of(view.step)) + 1,
                           std::ssize(history.step_trace.steps)};
        },
    .notes = notes};

}  // namespace gridscope
