#include "app/analysis/tiles/worked_sum.hpp"

#include <algorithm>

namespace gridscope {
namespace {

class SumWriter {
 public:
  SumWriter(const FlowTrace& trace, int first_interval, std::size_t most_terms)
      : values_(trace.values), first_interval_(first_interval), most_terms_(most_terms) {}

  std::vector<SumPart> parts;

  void write_sum(ValueId id, int depth) {
    std::vector<Term> terms;
    for (; is_sum(id, depth); id = values_[id].parts[values_[id].kind == Kind::product_and_sum ? 2 : 0]) {
      const auto& [first, second, third] = values_[id].parts;
      const Kind kind = values_[id].kind;
      terms.push_back(kind == Kind::product_and_sum ? Term{" + ", first, second}
                                                    : Term{kind == Kind::sum ? " + " : " − ", second});
    }
    // A sum that starts from 0 reads better without it.
    const bool starts_at_zero = !terms.empty() && terms.back().sign == " + " && id != 0 &&
                                values_[id].kind == Kind::constant && values_[id].bits == 0;
    if (!starts_at_zero) terms.push_back({"", id});
    std::ranges::reverse(terms);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (terms.size() > most_terms_ && i + 1 == most_terms_) parts.push_back({" + …"});
      if (i + 1 >= most_terms_ && i + 1 < terms.size()) continue;
      if (i > 0) parts.push_back({std::string(terms[i].sign)});
      terms[i].factor != 0 ? write_pair(terms[i].value, "×", terms[i].factor, depth)
                           : write_factor(terms[i].value, depth);
    }
  }

 private:
  using Kind = FlowValue::Kind;
  struct Term {
    std::string_view sign;
    ValueId value;
    ValueId factor = 0;
  };

  bool is_open(ValueId id, int depth) const {
    constexpr int deepest = 4;
    return values_[id].kind > Kind::many && values_[id].type.bits > 0 && values_[id].interval >= first_interval_ &&
           depth < deepest;
  }

  bool is_sum(ValueId id, int depth) const {
    const Kind kind = values_[id].kind;
    return is_open(id, depth) && (kind == Kind::sum || kind == Kind::difference || kind == Kind::product_and_sum);
  }

  void write_pair(ValueId left, const std::string& sign, ValueId right, int depth) {
    write_factor(left, depth + 1);
    parts.push_back({sign});
    const bool needs_brackets = sign != "×" && is_open(right, depth + 1) && !is_sum(right, depth + 1);
    if (needs_brackets) parts.push_back({"("});
    write_factor(right, depth + 1);
    if (needs_brackets) parts.push_back({")"});
  }

  void write_factor(ValueId id, int depth) {
    const FlowValue& value = values_[id];
    if (is_sum(id, depth)) {
      parts.push_back({"("});
      write_sum(id, depth + 1);
      parts.push_back({")"});
    } else if (is_open(id, depth) && value.kind != Kind::function) {
      write_pair(value.parts[0], value.kind == Kind::product ? "×" : " / ", value.parts[1], depth);
    } else if (value.type.bits == 0) {
      parts.push_back({"…"});
    } else {
      parts.push_back({brief_value(value.bits, value.type),
                       value.kind == Kind::element ? std::optional(value.parts[0]) : std::nullopt});
    }
  }

  const std::vector<FlowValue>& values_;
  int first_interval_;
  std::size_t most_terms_;
};

}  // namespace

std::vector<SumPart> worked_sum(const FlowTrace& trace, ValueId value, int first_interval, std::size_t most_terms) {
  SumWriter writer(trace, first_interval, most_terms);
  writer.write_sum(value, 0);
  return std::move(writer.parts);
}

}  // namespace gridscope
