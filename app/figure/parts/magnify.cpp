#include "app/figure/parts/magnify.hpp"

namespace gridscope {
namespace {

class MagnifiedPanel final : public Panel {
 public:
  MagnifiedPanel(std::unique_ptr<Panel> small, double factor, const Point& origin)
      : Panel(Box::around(small->box.centre() * factor + origin, small->box.width() * factor,
                          small->box.height() * factor)),
        small_(std::move(small)),
        factor_(factor),
        origin_(origin) {}

  std::optional<Item> pick(const Point& at) const override { return small_->pick((at - origin_) * (1 / factor_)); }

  std::vector<Point> outline(const Item& item) const override {
    std::vector<Point> points = small_->outline(item);
    for (Point& point : points) point = point * factor_ + origin_;
    return points;
  }

 private:
  std::unique_ptr<Panel> small_;
  double factor_;
  Point origin_;
};

}  // namespace

void draw_magnified(ViewContext& context, const Box& box, double factor, void (*draw)(ViewContext&, Box)) {
  Layout layout;
  ViewContext small{context.figure_data,           context.view,   layout,
                    context.pen.on(layout.figure), context.medium, context.row_label_width};
  small.pen.smallest_text = context.pen.smallest_text / factor;
  draw(small, {0, 0, box.width() / factor, box.height() / factor});
  for (Element& element : transformed(std::move(layout.figure), factor, box.origin()))
    context.pen.add(std::move(element));
  for (std::unique_ptr<Panel>& panel : layout.panels)
    context.layout.panels.push_back(std::make_unique<MagnifiedPanel>(std::move(panel), factor, box.origin()));
}

}  // namespace gridscope
