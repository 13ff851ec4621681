#include "app/analysis/text/explanation.hpp"

#include <fmt/ranges.h>

#include <set>

#include "app/analysis/counts.hpp"
#include "app/analysis/text/formulas.hpp"
#include "app/analysis/text/headline.hpp"
#include "app/analysis/text/names.hpp"
#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {
namespace {

/// A decision is one evaluation of a condition.
struct Decision {
  int line;
  bool result;
  /// This is the comparison that settled the decision, with its numbers: "1000 < 1000". It is empty if no single
  /// comparison did.
  std::string comparison;
  std::string condition;
};

std::vector<Decision> decisions_of(const Program& program, const ThreadDetail& thread) {
  std::vector<Decision> decisions;
  const record::Event* compared = nullptr;
  for (const record::Event& event : thread.events) {
    if (event.kind == record::EventKind::comparison) compared = &event;
    if (event.kind != record::EventKind::condition) continue;
    const Condition& condition = program.conditions[event.site];
    Decision& decision = decisions.emplace_back(condition.line, event.outcome, "", condition_name(condition));
    // `a && b` is settled by its last part when false, but is true only by all of them; `a || b` the other way round.
    const bool by_all = event.outcome ? condition.has_and : condition.has_or;
    if (compared != nullptr && compared->outcome == event.outcome && !by_all) {
      const Comparison& comparison = program.comparisons[compared->site];
      decision.comparison = fmt::format("{} {} {}", value_text(compared->a, comparison.type), comparison.relation,
                                        value_text(compared->b, comparison.type));
    }
    compared = nullptr;
  }
  return decisions;
}

/// The record has only the first value of such a variable, while the picture shows the end.
std::set<std::size_t> variables_set_in_loops(const Code& code) {
  std::set<std::size_t> variables;
  std::size_t loop_start = code.instructions.size();
  for (std::size_t i = code.instructions.size(); i-- > 0;) {
    const Instruction& instruction = code.instructions[i];
    if (instruction.role == Role::branch && instruction.target <= i)
      loop_start = std::min<std::size_t>(loop_start, instruction.target);
    if (instruction.role == Role::probe_variable && i >= loop_start) variables.insert(instruction.target);
  }
  return variables;
}

class ThreadExplainer {
 public:
  ThreadExplainer(const Trace& trace, Count thread, const ThreadDetail& detail)
      : trace_(trace),
        launch_(*trace.launch),
        thread_(thread),
        detail_(detail),
        decisions_(decisions_of(*trace.program, detail)) {
    touches_ = trace.touches(detail);
    // Writes come first, above all those to global memory, as they say most about a line or a thread.
    std::ranges::stable_sort(touches_, {},
                             [&](const Touch& touch) { return std::pair(!touch.writes(), !is_global(touch)); });
  }

  std::map<int, LineNote> notes() const {
    std::map<int, LineNote> notes;
    if (is_filtered(flags()) && !decisions_.empty()) notes.emplace(filter().line, note_for(filter(), Tone::filtered));
    for (const Touch& touch : touches_) {
      if (!touch.performed) notes.emplace(touch.site.line, note_for(touch));
    }
    const std::set<std::size_t> in_loops = variables_set_in_loops(trace_.program->code);
    for (std::size_t i = 0; i < detail_.values.size(); ++i) {
      const Variable& variable = trace_.program->variables[i];
      if (const std::optional<Count> value = detail_.value_of(i)) {
        const std::string text = value_text(*value, variable.type);
        notes.emplace(variable.last_line,
                      in_loops.contains(i)
                          ? LineNote{{fmt::format("{} = {} at first", variable.name, text), "first " + text}}
                          : LineNote{{variable.name + " = " + text, text}});
      }
    }
    for (const Decision& decision : decisions_) {
      if (!notes.contains(decision.line)) notes.emplace(decision.line, note_for(decision, Tone::thread));
    }
    for (const Touch& touch : touches_) {
      if (!notes.contains(touch.site.line)) notes.emplace(touch.site.line, note_for(touch));
    }
    note_repeats(notes);
    for (const AccessSite& site : trace_.program->code.accesses) {
      if (is_filtered(flags()) && touches_.empty()) notes.emplace(site.line, LineNote{{"skipped"}, Tone::muted});
    }
    return notes;
  }

  Sentence verdict() const {
    if (is_filtered(flags()) && touches_.empty())
      return {{(decisions_.empty() ? "This" : reason(filter()) + ", so this") + " thread touches no memory.",
               Tone::filtered}};
    const auto blocked = std::ranges::find(touches_, false, &Touch::performed);
    if (blocked != touches_.end()) {
      const Array& array = launch_.arrays[blocked->array];
      return {{fmt::format("{} is outside {}, which has {}. gridscope blocked the {}.", name_of(*blocked), array.name,
                           counted(array.elements(), "element"), is_read(*blocked) ? "read" : "write"),
               Tone::illegal}};
    }
    if (is_illegal(flags()) && trace_.summary->faults[record::bad_pointer].threads > 0)
      return {
          {"This thread uses a pointer that leads to no device memory. gridscope blocked the access.", Tone::illegal}};
    if (touches_.empty()) return {{printed_sentence()}};
    const Touch& touch = touches_.front();
    if (is_stray(flags()) && !is_read(touch) && (is_shared(touch) || decisions_.empty()))
      return {{stray_sentence(touch), Tone::illegal}};
    const auto is_elsewhere = [&](const Touch& other) { return other.element != touch.element || !is_global(other); };
    if (std::ranges::any_of(touches_, is_elsewhere) || is_atomic(touch)) return many_accesses();
    const std::string subject = decisions_.size() == 1 ? reason(decisions_[0]) + ", so this thread" : "This thread";
    const std::string action =
        is_read(touch) ? "reads " + name_of(touch) : fmt::format("writes {} to {}", value_of(touch), name_of(touch));
    if (!is_shared(touch)) return {{fmt::format("{} {}.", subject, action)}};
    return {{fmt::format("{} writes {}. ", subject, name_of(touch))},
            {fmt::format("So does {}.", other_writer(touch)), Tone::illegal}};
  }

 private:
  record::ThreadFlags flags() const { return trace_.flags_of(thread_); }
  const Decision& filter() const { return decisions_[filtering_decision(trace_, detail_)]; }
  static bool is_read(const Touch& touch) { return touch.site.access == record::Access::read; }
  static bool is_atomic(const Touch& touch) { return touch.site.access == record::Access::atomic; }
  bool is_global(const Touch& touch) const { return launch_.arrays[touch.array].space == record::Space::global; }
  /// A load or store often does not say what its bits mean, but the array's type does.
  std::string value_of(const Touch& touch) const {
    const NumberType number = launch_.arrays[touch.array].element.number;
    return value_text(touch.bits, number.bits == touch.site.type.bits ? number : touch.site.type);
  }
  std::string name_of(const Touch& touch) const { return element_name(launch_.arrays[touch.array], touch.element); }

  bool is_shared(const Touch& touch) const {
    return !is_read(touch) && (trace_.mark_of(touch.array, touch.element) & record::several_writers) != 0;
  }

  std::string printed_sentence() const {
    const auto own = std::ranges::equal_range(trace_.summary->printed, thread_, {}, &PrintedLine::thread);
    if (own.empty()) return "This thread touches no array.";
    return fmt::format("This thread prints “{}”{}.", trimmed(own.front().text.substr(0, 200)),
                       own.size() > 1 ? fmt::format(" and {} more", own.size() - 1) : "");
  }

  /// Returns words such as "A[8] to A[15]" for each array.
  std::string places(record::Access access) const {
    std::map<std::size_t, std::set<Count>> elements;
    for (const Touch& touch : touches_) {
      if (touch.site.access == access) elements[touch.array].insert(touch.element);
    }
    std::vector<std::string> parts;
    for (const auto& [array, all] : elements) {
      const auto name = [&, which = array](Count element) { return element_name(launch_.arrays[which], element); };
      if (all.size() <= 3) {
        std::ranges::transform(all, std::back_inserter(parts), name);
        continue;
      }
      const Count step = *std::next(all.begin()) - *all.begin();
      const bool even = std::ranges::adjacent_find(all, [&](Count a, Count b) { return b - a != step; }) == all.end();
      parts.push_back(!even ? fmt::format("{} of {}", counted(std::ssize(all), "element"), launch_.arrays[array].name)
                      : step == 1
                          ? fmt::format("{} to {}", name(*all.begin()), name(*all.rbegin()))
                          : fmt::format("{} to {} (in steps of {})", name(*all.begin()), name(*all.rbegin()), step));
    }
    return listed(parts);
  }

  Sentence many_accesses() const {
    Sentence sentence = {{"This thread"}};
    for (const auto& [access, verb] : {std::pair{record::Access::read, "reads"},
                                       {record::Access::write, "writes"},
                                       {record::Access::atomic, "atomically updates"}}) {
      const std::string text = places(access);
      if (text.empty()) continue;
      sentence.push_back({fmt::format("{} {} ", sentence.size() > 1 ? ", and" : "", verb)});
      sentence.push_back({text, access == record::Access::read ? Tone::thread : Tone::plain});
    }
    sentence.push_back({detail_.complete() ? "." : ", and more that there was no room to record."});
    return sentence;
  }

  /// A line in a loop shows its first turn, and how many it had.
  void note_repeats(std::map<int, LineNote>& notes) const {
    std::map<std::uint32_t, Count> turns;
    std::map<int, Count> most;
    for (const record::Event& event : detail_.events) {
      const std::optional<Touch> touch = trace_.touch_of(event);
      if (touch && launch_.arrays[touch->array].users)
        most[touch->site.line] = std::max(most[touch->site.line], ++turns[event.site]);
    }
    for (auto& [line, note] : notes) {
      if (most[line] < 2 || note.decisive) continue;
      const std::string times = fmt::format("{}{} times", detail_.complete() ? "" : "over ", grouped(most[line]));
      note.texts = {times, fmt::format("{}×", most[line])};
    }
  }

  /// The record names an element's lowest writer. If that is this thread, a second writer is looked for in the detail.
  std::string other_writer(const Touch& touch) const {
    const Count owner = record::owner_of(trace_.mark_of(touch.array, touch.element));
    if (owner != thread_) return thread_name(launch_, owner);
    const std::vector<Count> writers = trace_.writers_in_detail(touch.array, touch.element);
    return writers.size() > 1 ? thread_name(launch_, writers[1]) : "another thread";
  }

  static std::string reason(const Decision& decision) {
    const std::string subject = decision.comparison.empty() ? decision.condition : decision.comparison;
    return fmt::format("{} is {}", subject.starts_with("the ") ? capitalised(subject) : subject, decision.result);
  }

  std::string stray_sentence(const Touch& touch) const {
    std::string cause = "This thread is out of bounds";
    for (const IndexAxis& axis : launch_.index) {
      const std::optional<Count> value = detail_.value_of(axis.variable);
      if (!value || (*value >= 0 && *value < axis.extent)) continue;
      cause = fmt::format("{} = {} is outside the data", trace_.program->variables[axis.variable].name, *value);
      break;
    }
    const Shape& shape = launch_.arrays[touch.array].shape;
    const Dim3 at = shape.size.position(touch.element);
    const std::string place = shape.rank == 2   ? fmt::format(" (row {}, column {})", at.y, at.x)
                              : shape.rank == 3 ? " at " + position_text(at, shape.rank)
                                                : "";
    return fmt::format("{}, so the write lands on {}{}{}.", cause, name_of(touch), place,
                       is_shared(touch) ? fmt::format(", which {} also writes", other_writer(touch)) : "");
  }

  static LineNote note_for(const Decision& decision, Tone tone) {
    LineNote note{{fmt::to_string(decision.result)}, tone, tone == Tone::filtered};
    if (!decision.comparison.empty()) note.texts.insert(note.texts.begin(), decision.comparison + " " + note.texts[0]);
    return note;
  }

  LineNote note_for(const Touch& touch) const {
    const std::string name = name_of(touch);
    if (!touch.performed) return {{name + " blocked", "blocked"}, Tone::illegal, true};
    if (is_shared(touch)) return {{name + " has several writers", name + " shared", name}, Tone::illegal, true};
    if (is_atomic(touch)) return {{name + " was " + value_of(touch), name}};
    return {{name + " = " + value_of(touch), value_of(touch)}};
  }

  const Trace& trace_;
  const Launch& launch_;
  Count thread_;
  ThreadDetail detail_;
  std::vector<Decision> decisions_;
  std::vector<Touch> touches_;
};

}  // namespace

Explanation explain_thread(const Trace& trace, Count thread) {
  Explanation explanation{.title = capitalised(thread_name(*trace.launch, thread))};
  if (const std::optional<ThreadDetail> detail = trace.detail_of(thread)) {
    const ThreadExplainer explainer(trace, thread, *detail);
    explanation.formulas = formulas_of(trace, *detail);
    explanation.verdict = explainer.verdict();
    explanation.notes = explainer.notes();
  }
  return explanation;
}

Explanation explain_element(const Trace& trace, std::size_t array, Count element,
                            const std::vector<Visitor>& visitors) {
  const Array& described = trace.launch->arrays[array];
  Explanation explanation{.title = element_name(described, element)};
  if (element >= described.elements()) {
    explanation.verdict = {{fmt::format("This place is past the end of {}.", described.name)}};
    return explanation;
  }
  if (described.shape.rank > 1)
    explanation.title += " at " + position_text(described.shape.size.position(element), described.shape.rank);
  const bool has_value = described.space != record::Space::shared && described.element.is_one_number();
  std::string value;
  try {
    if (has_value) value = value_text(trace.final_bits(array, element), described.element.number);
  } catch (const Error& error) {
    explanation.verdict = {{fmt::format("Its value is lost. {} Change the launch to run it again.", error.what())}};
    return explanation;
  }
  if (visitors.empty()) {
    explanation.verdict = {
        {has_value && trace.summary->arrays[array].contents
             ? fmt::format("No thread writes this element, so it keeps the {} that it had before the launch.", value)
             : "No thread touches this element.",
         Tone::unwritten}};
    return explanation;
  }
  // Each block has its own shared memory, and all of a block has detail if any of it has.
  const bool all_known = described.space == record::Space::shared || trace.detail_is_whole();
  std::vector<std::string> parts;
  for (const auto& [access, verb] : {std::pair{record::Access::read, "read"},
                                     {record::Access::write, "written"},
                                     {record::Access::atomic, "atomically updated"}}) {
    const Count threads = std::ranges::count(visitors, access, &Visitor::access);
    if (threads == 0) continue;
    const Count first = std::ranges::find(visitors, access, &Visitor::access)->thread;
    parts.push_back(fmt::format("{} by {}", verb,
                                threads == 1 && all_known
                                    ? thread_name(*trace.launch, first)
                                    : (all_known ? "" : "at least ") + counted(threads, "thread")));
  }
  explanation.verdict = {{fmt::format("It is {}.{}", listed(parts),
                                      has_value ? fmt::format(" After the launch it holds {}.", value) : "")}};
  return explanation;
}

}  // namespace gridscope
