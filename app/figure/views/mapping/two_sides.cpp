#include "app/figure/views/mapping/two_sides.hpp"

#include "app/figure/parts/strip.hpp"

namespace gridscope {
namespace {

constexpr std::size_t most_side_cards = 4;
constexpr double side_gap = 84;

std::vector<std::string> host_arrays(const FigureData& figure_data) {
  std::vector<std::string> names;
  for (const auto& [region, pointer] : figure_data.launch().stray_pointers) {
    const auto is_about_it = [&, name = pointer.name](const Finding& each) {
      return each.kind == FindingKind::bad_pointer && each.array == name;
    };
    if (!pointer.freed && std::ranges::any_of(figure_data.report.findings, is_about_it)) names.push_back(pointer.name);
  }
  return names;
}

struct SideCard {
  std::string name;
  std::string remark;
};

/// Returns the source's functions of this kind, less those that `caller` does not name.
std::vector<SideCard> function_cards(const Syntax& syntax, Declaration::Kind kind, const Declaration* caller) {
  std::vector<SideCard> cards;
  for (const Declaration& each : syntax.outline.declarations) {
    if (each.kind != kind || each.names.empty() || !syntax.has_token(each.range, "(") ||
        !syntax.has_token(each.range, "{") || (caller != nullptr && !caller->mentions.contains(each.names.front())))
      continue;
    const bool on_host = kind == Declaration::Kind::host_function || syntax.has_token(each.range, "__host__");
    cards.push_back({each.names.front(), kind == Declaration::Kind::host_function ? "__host__"
                                         : on_host                                ? "__host__ __device__"
                                                                                  : "__device__"});
  }
  return cards;
}

std::vector<SideCard> called_functions(const Program& program) {
  for (const Declaration& each : program.syntax->outline.declarations) {
    if (each.kind == Declaration::Kind::kernel && each.qualified_name() == bare_name(program.name))
      return function_cards(*program.syntax, Declaration::Kind::device, &each);
  }
  return {};
}

/// Writes the first of the titles that fits, and returns the room inside.
Box draw_side(Pen& pen, Box box, const std::vector<std::string>& titles) {
  pen.add(Rect{box, pen.theme.panel, {pen.theme.rule}, 10});
  box = box.grown(-10);
  pen.heading(box.cut_top(tight_heading_height),
              pen.first_fitting(titles, Font::sans_bold, text_size::heading, box.width()), {});
  return box;
}

/// Sets the cards along an axis, and returns their boxes.
std::vector<Box> draw_cards(Pen& pen, std::vector<SideCard> cards, Box box, int axis, const Swatch& swatch) {
  cards.resize(std::min(cards.size(), most_side_cards - axis));
  const double share = box.size()[axis] / real(std::max<Count>(std::ssize(cards), 1));
  std::vector<Box> boxes;
  for (const auto& [name, remark] : cards) {
    const Box place = (axis == 0 ? box.cut_left(share) : box.cut_top(share)).grown(-3);
    Box card = boxes.emplace_back(Box::around(place.centre(), place.width(), std::min(place.height(), 58.0)));
    pen.add(Rect{card, swatch.pale, {swatch.strong, 1.5}, 7});
    if (!remark.empty() && card.height() > 44)
      write_in(pen, card.cut_top(card.height() * 0.45), {remark, Font::mono, swatch.strong}, text_size::body);
    write_in(pen, card, pen.shortened({name, Font::mono_bold, pen.theme.ink}, 15, card.width()), 20);
  }
  return boxes;
}

void draw_memories(ViewContext& context, const Box& host, const Box& device, const std::vector<std::string>& strays) {
  Pen& pen = context.pen;
  std::vector<SideCard> cards;
  cards.reserve(strays.size());
  for (const std::string& name : strays) cards.push_back({name});
  const Box inside = draw_side(pen, host, {"Host memory", "Host"});
  draw_cards(pen, std::exchange(cards, {}), inside, 0, pen.theme.illegal);
  for (const ShownArray& shown : context.figure_data.planes->arrays)
    cards.push_back({context.figure_data.launch().arrays[shown.array].name});
  draw_cards(pen, cards, draw_side(pen, device, {"Device memory, which threads can reach", "Device memory", "Device"}),
             0, pen.theme.hues[0]);
  const Point middle{(host.right + device.left) / 2, inside.centre().y};
  const Stroke stroke{pen.theme.illegal.strong, 2.5};
  pen.arrow({{device.left, middle.y}, {host.right, middle.y}}, stroke, 11);
  for (const double way : {-8, 8}) pen.line(middle + Point{way, -8}, middle + Point{-way, 8}, stroke);
}

void draw_functions(ViewContext& context, const Box& host, const Box& device) {
  Pen& pen = context.pen;
  const Program& program = *context.figure_data.trace.program;
  std::vector<SideCard> on_host = function_cards(*program.syntax, Declaration::Kind::host_function, nullptr);
  on_host.insert(on_host.begin(), {"<<< >>>", "the launch"});
  const Box launch =
      draw_cards(pen, on_host, draw_side(pen, host, {"On the host", "Host"}), 1, {pen.theme.paper, pen.theme.muted})
          .front();
  Box inside = draw_side(pen, device, {"On the device", "Device"});
  const Box kernel = draw_cards(pen, {{std::string(bare_name(program.name)), "__global__"}},
                                inside.cut_left(inside.width() * 0.36), 1, pen.theme.hues[0])
                         .front();
  inside.left += std::min(40.0, inside.width() / 6);
  pen.arrow({{launch.right, launch.centre().y}, {kernel.left, kernel.centre().y}}, {pen.theme.accent, 2.5}, 11);
  for (const Box& called : draw_cards(pen, called_functions(program), inside, 1, pen.theme.hues[1]))
    pen.arrow({{kernel.right, kernel.centre().y}, {called.left, called.centre().y}}, {pen.theme.ink, 1.5}, 9);
}

}  // namespace

double two_sides_height(const FigureData& figure_data, const View& view) {
  if (!view.shows(Stage::arrows)) return 0;
  return !host_arrays(figure_data).empty()                                   ? 112
         : view.ptx && !called_functions(*figure_data.trace.program).empty() ? 186
                                                                             : 0;
}

void draw_two_sides(ViewContext& context, Box box) {
  box.bottom -= part_gap;
  const Box host = box.cut_left(box.width() * (box.width() < narrow_width ? 0.3 : 0.24));
  box.left += box.width() < narrow_width ? side_gap * 0.55 : side_gap;
  const std::vector<std::string> strays = host_arrays(context.figure_data);
  strays.empty() ? draw_functions(context, host, box) : draw_memories(context, host, box, strays);
}

}  // namespace gridscope
