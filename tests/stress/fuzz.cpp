// gridscope-fuzz SEED ROUNDS: gives each of our parsers good input with a few random changes. Each must take it or
// throw an `Error`. The input in hand is in the file that it names, should it crash.

#include <fstream>
#include <iostream>

#include "app/cli/options.hpp"
#include "app/compile/compile_program.hpp"
#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/device_code.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/parse_source.hpp"
#include "app/export/carried_scene.hpp"
#include "app/pipeline/exporter.hpp"
#include "app/platform/files.hpp"
#include "app/scene/files/lessons.hpp"
#include "app/scene/files/scene_file.hpp"
#include "app/scene/sizes.hpp"
#include "app/source/pasted_text.hpp"
#include "app/source/statement_edits.hpp"
#include "app/source/statements.hpp"
#include "tests/stress/dice.hpp"

namespace gridscope::testing {
namespace {

using Texts = std::vector<std::string>;

constexpr auto odd_words =
    std::to_array<std::string_view>({"0",     "1",   "-1",  "2",     "15",         "19",         "64",
                                     "127",   "128", "255", "65536", "2147483648", "4294967295", "9223372036854775807",
                                     "1e308", "nan", "",    "{",     "}",          "[",          "]",
                                     "(",     ")",   "<",   ",",     ";",          "\"",         "'",
                                     "\\",    "\n",  "#",   "/*",    "\xFF"});

/// A run of letters and digits in `places`, or a single other character.
Range word_in(Dice& dice, const std::string& text, const Range& places) {
  const auto is_part = [&](Count at) { return std::isalnum(static_cast<unsigned char>(text[at])) != 0; };
  Range word{places.begin + dice.below(places.end - places.begin), 0};
  word.end = std::min(word.begin + 1, std::ssize(text));
  if (text.empty() || !is_part(word.begin)) return word;
  while (word.begin > 0 && is_part(word.begin - 1)) --word.begin;
  while (word.end < std::ssize(text) && is_part(word.end)) ++word.end;
  return word;
}

/// Changes fall between two marks, where the text has them.
std::string mutated(Dice& dice, std::string text, std::string_view from, std::string_view to) {
  for (Count changes = 1 + dice.below(3); changes > 0 && !text.empty(); --changes) {
    const std::size_t start = text.find(from) < text.size() ? text.find(from) : 0;
    const std::size_t end = to.empty() ? text.size() : std::min(text.find(to, start + 1), text.size());
    const Range places{static_cast<Count>(start), static_cast<Count>(end)};
    const Range word = word_in(dice, text, places);
    const Range other = word_in(dice, text, places);
    switch (dice.below(8)) {
      case 0: text[word.begin] = static_cast<char>(dice.below(256)); break;
      case 1: text.erase(word.begin, dice.one_in(8) ? text.size() : dice.below(60)); break;
      case 2: text.insert(word.begin, text.substr(other.begin, dice.below(120))); break;
      case 3:
      case 4: text.replace(word.begin, word.end - word.begin, text.substr(other.begin, other.end - other.begin)); break;
      default: text.replace(word.begin, word.end - word.begin, dice.among(odd_words));
    }
  }
  return text;
}

struct Parser {
  std::string_view name;
  std::string_view ending;
  Texts samples;
  std::function<void(const std::string& text, const std::filesystem::path& file)> read;
  std::string_view from;
  std::string_view to;
};

std::vector<Parser> parsers() {
  Texts ptx;
  Texts sources;
  Texts scenes;
  for (const std::string_view name : {"vector", "average", "transpose", "functions-and-ptx", "hello", "minimum-scan"}) {
    const Document lesson = load_document(name);
    const Program program = compile_program(lesson.scene.source, lesson.scene.kernel);
    ptx.push_back(Nvrtc(std::chrono::minutes(1)).compile(program.input).ptx);
    scenes.push_back(scene_text(lesson));
  }
  for (const auto& file : std::filesystem::directory_iterator(GRIDSCOPE_TESTS "/scene/samples"))
    scenes.push_back(read_file(file));
  for (const auto& file : std::filesystem::directory_iterator(GRIDSCOPE_TESTS "/host/programs"))
    sources.push_back(read_file(file));
  for (Texts* texts : {&scenes, &sources}) std::ranges::sort(*texts);
  Exporter exporter(EngineChoice::cpu);
  const Document small{{scene_for({.data = Shape{{3}}, .block = Shape{{4}}})}};

  const auto read_ptx = [](const std::string& text, const auto&) {
    const ptx::Module module = ptx::read_module(text);
    const auto kernel = std::ranges::find(module.functions, true, &ptx::Function::is_kernel);
    if (kernel != module.functions.end())
      program_in(module, read_debug_info(module), kernel->name, "kernel", std::make_shared<const Syntax>());
  };
  const auto read_sizes = [](const std::string& text, const auto&) {
    parse_grid(text);
    text.size() % 2 == 0 ? void(parse_shape(text)) : void(parse_count(text));
  };
  const auto read_source = [](const std::string& text, const auto&) {
    const std::shared_ptr<const Syntax> syntax = parse_source(cleaned_source(text).text);
    with_shared_pointers(device_code(*syntax, {}, {}).text, syntax->outline);
    for (const Lines& lines : statements_of(*syntax)) subscripts_in(*syntax, lines, "A", record::Access::read);
    without_check(*syntax, "i < n");
  };
  const auto read_document = [](const std::string&, const std::filesystem::path& file) {
    scene_text(open_document(file));
  };
  return {
      {"PTX", ".ptx", ptx, read_ptx, ".address_size", ".section"},
      {"debug information", ".ptx", ptx, read_ptx, ".debug_abbrev"},
      {"sizes", ".txt", {"1'000", "dim3(16, 16)", "16×16", "1<<20,1e3,4", "ceil(n/256.0),auto", "1,000"}, read_sizes},
      {"source", ".cu", sources, read_source},
      {"scene", ".toml", scenes, read_document},
      {"scene in a PNG", ".png", {exporter.render(small, png_of).bytes}, read_document, "PNG", "IDAT"},
      {"scene in an SVG", ".svg", {exporter.render(small, svg_of).bytes}, read_document, "<svg", "</metadata>"},
  };
}

int fuzz(Count seed, Count rounds) {
  const TemporaryFolder folder;
  std::cout << "Inputs are in " << folder.path().string() << '\n';
  for (const Parser& parser : parsers()) {
    Dice dice(seed);
    Count taken = 0;
    const std::filesystem::path file = folder.path() / fmt::format("input{}", parser.ending);
    for (Count round = 0; round < rounds; ++round) {
      const std::string text = mutated(dice, dice.among(parser.samples), parser.from, parser.to);
      std::ofstream(file, std::ios::binary) << text;
      try {
        parser.read(text, file);
        ++taken;
      } catch (const Error&) {
        continue;
      } catch (const std::exception& error) {
        std::cout << fmt::format("{}, round {}: {}\n", parser.name, round, error.what()) << std::flush;
        std::abort();
      }
    }
    std::cout << fmt::format("{}: {} of {} taken\n", parser.name, taken, rounds) << std::flush;
  }
  return exit_ok;
}

}  // namespace
}  // namespace gridscope::testing

int main(int argc, char** argv) {
  return gridscope::exit_status_of([&] {
    if (argc != 3) throw gridscope::Error("Give a seed and a number of rounds.");
    return gridscope::testing::fuzz(std::stoll(argv[1]), std::stoll(argv[2]));
  });
}
