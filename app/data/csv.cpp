#include <algorithm>
#include <bit>
#include <boost/tokenizer.hpp>
#include <charconv>

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/data/codecs.hpp"

namespace gridscope {
namespace {

using RowCells = std::vector<std::string>;

RowCells cells_of(std::string_view line, const std::string& separators) {
  using Separator = boost::escaped_list_separator<char>;
  RowCells cells;
  const boost::tokenizer<Separator, std::string_view::const_iterator> tokens(line.begin(), line.end(),
                                                                             Separator("", separators, "\""));
  for (const std::string& cell : tokens) {
    if (!cell.empty() || !separators.starts_with(' ')) cells.emplace_back(trimmed(cell));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

template <class Number>
std::optional<Number> number_in_cell(std::string cell) {
  if (cell.starts_with('+')) cell.erase(0, 1);
  if (cell.starts_with("−")) cell.replace(0, std::string_view("−").size(), "-");
  std::ranges::replace(cell, ',', '.');
  Number number{};
  const auto [end, failure] = std::from_chars(cell.data(), cell.data() + cell.size(), number);
  return failure == std::errc() && end == cell.data() + cell.size() ? std::optional(number) : std::nullopt;
}

bool is_number(const std::string& cell) { return number_in_cell<double>(cell).has_value(); }

/// The numbers stay whole, and so exact, until one is not.
void add_number(Dataset& data, const std::string& cell) {
  const std::optional<Count> whole = data.number.is_floating() ? std::nullopt : number_in_cell<Count>(cell);
  if (whole) return data.push_back(*whole);
  if (!data.number.is_floating()) {
    Dataset reals{data.shape, 0, {NumberType::Kind::floating, 64}};
    for (Count i = 0; i < data.numbers(); ++i) reals.push_back(std::bit_cast<std::uint64_t>(data.value(i)));
    data = std::move(reals);
  }
  data.push_back(std::bit_cast<std::uint64_t>(number_in_cell<double>(cell).value_or(0)));
}

struct Line {
  Count number;
  std::string_view text;
};

/// Leaves out blank lines, comments, and the line with which Excel names its separator.
std::vector<Line> lines_with_cells(std::string_view file) {
  if (file.find('\0') != file.npos) throw Error("It has a NUL byte, so it is UTF-16 or is not text. Save it as UTF-8.");
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; file.starts_with(mark)) file.remove_prefix(mark.size());
  std::vector<Line> lines;
  for (Count number = 1; !file.empty(); ++number) {
    const std::string_view line = file.substr(0, file.find_first_of("\r\n"));
    if (line.find_first_not_of(" \t,;") != line.npos && !line.starts_with('#') && !line.starts_with("sep="))
      lines.push_back({number, line});
    file.remove_prefix(line.size());
    file.remove_prefix(file.starts_with("\r\n") ? 2 : std::min<std::size_t>(file.size(), 1));
  }
  if (lines.empty()) throw Error("It has no numbers.");
  return lines;
}

std::string separators_of(std::string_view line) {
  for (const char* separator : {";", "\t", ","}) {
    if (cells_of(std::string(line) + " end", separator).size() > 1) return separator;
  }
  return " ";
}

/// A header has no number. The exception is pandas', which numbers the columns after an empty corner.
bool is_header(const RowCells& cells) {
  bool counts_columns = cells.size() > 1 && cells.front().empty();
  for (std::size_t i = 1; i < cells.size(); ++i) counts_columns = counts_columns && cells[i] == std::to_string(i - 1);
  return counts_columns || (!cells.empty() && std::ranges::none_of(cells, is_number));
}

/// Tells a decimal comma from one that groups digits, by what the other cells have.
class CommaCheck {
 public:
  void see(const std::string& cell) {
    if (cell.find('.') != cell.npos) with_point_ = cell;
    const std::size_t comma = cell.find(',');
    if (comma == cell.npos) return;
    with_comma_ = cell;
    is_decimal_ = is_decimal_ || cell.size() - comma != 4 || cell.starts_with("0,");
  }

  void finish(const std::string& separators) const {
    if (with_comma_.empty() || (with_point_.empty() && (is_decimal_ || separators == ";"))) return;
    throw Error("The comma in '{}' may group digits, or start the decimals. Save the numbers without grouping.",
                with_comma_);
  }

 private:
  std::string with_comma_;
  std::string with_point_;
  bool is_decimal_ = false;
};

std::string exact_text(const Dataset& data, Count index) {
  if (!data.number.is_floating()) return value_text(data.bits(index), data.number);
  return data.number.bits == 64 ? fmt::to_string(data.value(index))
                                : fmt::to_string(static_cast<float>(data.value(index)));
}

}  // namespace

Dataset decode_csv(std::string_view file) {
  const std::vector<Line> lines = lines_with_cells(file);
  const std::string separators = separators_of(lines.back().text);
  const RowCells first = cells_of(lines.front().text, separators);
  const bool has_header = is_header(first);
  const std::span rows = std::span(lines).subspan(has_header ? 1 : 0);
  if (rows.empty()) throw Error("It has no numbers.");
  const auto starts_with_name = [&](const Line& line) {
    const RowCells cells = cells_of(line.text, separators);
    return cells.size() > 1 && !cells.front().empty() && !is_number(cells.front());
  };
  const bool has_names =
      (has_header && first.front().empty()) || (rows.size() > 1 && std::ranges::all_of(rows, starts_with_name));
  const Count cells_in_row = std::ssize(cells_of(rows.front().text, separators));
  if (has_header && separators == "," && cells_in_row > std::ssize(first))
    throw Error("Line {} has more cells than the header. If its commas start decimals, save it with points.",
                rows.front().number);
  const Count skipped = has_names ? 1 : 0;
  Dataset data{.shape = {{std::max<Count>(cells_in_row - skipped, 0), std::ssize(rows)}, 2},
               .number = {NumberType::Kind::signed_integer, 64}};
  require_usable(data.shape, "numbers");
  CommaCheck commas;
  for (const auto& [number, text] : rows) {
    const RowCells cells = cells_of(text, separators);
    if (std::ssize(cells) != cells_in_row)
      throw Error("Line {} has {}, and line {} has {}.", number, counted(std::ssize(cells), "cell"),
                  rows.front().number, grouped(cells_in_row));
    for (Count column = skipped; column < cells_in_row; ++column) {
      const std::string& cell = cells[column];
      if (!is_number(cell))
        throw Error("Line {}, column {} needs a number, and has {}.", number, column + 1,
                    cell.empty() ? "nothing" : "'" + on_one_line(cell.substr(0, 40)) + "'");
      commas.see(cell);
      add_number(data, cell);
    }
  }
  commas.finish(separators);
  if (data.shape.size.x == 1 || data.shape.size.y == 1) data.shape = {{data.numbers()}};
  return data;
}

Dataset decode_list(std::string_view text) {
  Dataset data{.number = {NumberType::Kind::signed_integer, 64}};
  for (std::string cell : cells_of(text, " ,\t\r\n{}[]")) {
    if (cell.ends_with('f') && !cell.ends_with("inf")) cell.pop_back();
    if (!is_number(cell)) throw Error("'{}' is not a number.", cell);
    add_number(data, cell);
  }
  data.shape = {{data.numbers()}};
  require_usable(data.shape, "numbers");
  return data;
}

std::string encode_csv(const Dataset& data) {
  const Count columns = data.shape.rank == 1 ? 1 : data.shape.size.x * std::max(data.channels, 1);
  std::string text;
  for (Count i = 0; i < data.numbers(); ++i)
    text.append(exact_text(data, i)).push_back((i + 1) % columns == 0 ? '\n' : ',');
  return text;
}

}  // namespace gridscope
