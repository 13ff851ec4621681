#include "app/host/build/build.hpp"

#include "app/base/words.hpp"
#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/parse_source.hpp"
#include "app/host/build/build_errors.hpp"
#include "app/host/build/toolchain.hpp"
#include "app/platform/demangle.hpp"
#include "app/platform/process/process.hpp"
#include "app/platform/text_file.hpp"
#include "app/source/pasted_text.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::chrono::minutes build_time_limit{5};

ProcessResult run_nvcc(std::initializer_list<Arguments> parts, const std::stop_token& stop) {
  Arguments command;
  for (const Arguments& part : parts) command.insert(command.end(), part.begin(), part.end());
  ProcessResult result = run_process(command, "", build_time_limit, stop);
  if (result.timed_out) throw Error("nvcc had not finished after {} minutes.", build_time_limit.count());
  return result;
}

/// A card that is newer than nvcc counts as the newest that it knows.
int known_capability(const Arguments& nvcc, int wanted, const std::stop_token& stop) {
  const std::string known = run_nvcc({nvcc, {"--list-gpu-code"}}, stop).out;
  for (int capability = wanted; capability > 0; --capability) {
    if (known.find(fmt::format("sm_{}\n", capability)) != std::string::npos) return capability;
  }
  return wanted;
}

std::string as_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char each : text)
    literal += each == '"' || each == '\\' || each == '\n' ? fmt::format("\\{:03o}", each) : std::string(1, each);
  return literal + '"';
}

/// Integers and pointers are passed alike, so one signature serves for all. Words past the last argument are not used.
std::string forwarding_source(const std::vector<std::string_view>& calls) {
  std::string text = R"(typedef unsigned long W;
W gridscope_forward(const char*, const W*);
#define FORWARD(name) W name(W a, W b, W c, W d, W e, W f, W g, W h, W i, W j) \
  { const W words[] = {a, b, c, d, e, f, g, h, i, j}; return gridscope_forward(#name, words); }
)";
  for (const std::string_view call : calls) text += fmt::format("FORWARD({})\n", call);
  return text;
}

}  // namespace

std::string Sources::defining_lines() const {
  std::string lines;
  for (const std::string& definition : definitions) {
    if (definition.empty() || definition.find('\n') != std::string::npos)
      throw Error("-D needs NAME or NAME=VALUE, on one line.");
    const std::size_t equals = definition.find('=');
    lines += fmt::format("#define {} {}\n", definition.substr(0, equals),
                         equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  return lines;
}

std::string Sources::text_of(const fs::path& file) const {
  if (const auto given = std::ranges::find(files, file, &SourceFile::path); given != files.end()) return given->text;
  try {
    return read_text_file(file);
  } catch (const Error&) {
    return "";
  }
}

const std::shared_ptr<const Syntax>& ParsedFiles::of(const fs::path& file) {
  std::shared_ptr<const Syntax>& syntax = parsed_[file];
  if (!syntax) syntax = parse_source(cleaned_source(sources_.text_of(file)).text);
  return syntax;
}

const std::vector<const Node*>& ParsedFiles::statement_at(const Site& site) {
  const auto [known, is_new] = statements_.try_emplace(site);
  if (is_new && site.line > 0) known->second = nodes_of_statement(*of(site.file), site.line);
  return known->second;
}

bool ParsedFiles::statement_names(const Site& site, std::string_view word) {
  // Clang drops code that has a type from a header, and then only the tokens are left.
  const Syntax& syntax = *of(site.file);
  const std::vector<const Node*>& nodes = statement_at(site);
  if (nodes.empty()) return syntax.has_token(syntax.range_of({site.line, site.line}), word);
  return std::ranges::any_of(nodes, [&](const Node* node) {
    const bool is_simple = node->kind == Node::Kind::statement || node->kind == Node::Kind::unparsed;
    return node->name == word || (is_simple && syntax.has_token(node->range, word));
  });
}

Arguments Build::openmp_option() {
  const auto includes_it = [&](const SourceFile& file) {
    return std::ranges::count(parsed_.of(file.path)->outline.directives, "<omp.h>", &Directive::header) > 0;
  };
  return std::ranges::any_of(sources_.files, includes_it) ? Arguments{"-Xcompiler", "-fopenmp"} : Arguments();
}

Build::Build(const Sources& sources, const std::vector<std::string_view>& calls, std::stop_token stop)
    : sources_(sources), stop_(std::move(stop)), nvcc_(nvcc_command(stop_)) {
  // What is added to learn the types of shared memory must not be why a build fails.
  const auto has_shared = [&](const SourceFile& file) {
    return !parsed_.of(file.path)->outline.shared_variables.empty();
  };
  std::optional<std::string> failure = compile_all(SharedTypes::described);
  if (failure && failure->find("invalid multibyte character sequence") != std::string::npos) {
    // These options pass a string's bytes on as they are. They would spoil a wide string in UTF-8, so they are no
    // default.
    nvcc_.insert(nvcc_.end(), {"-Xcudafe=--unicode_source_kind=none", "-Xcicc=--unicode_source_kind=none"});
    failure = compile_all(SharedTypes::described);
  }
  if (failure && std::ranges::any_of(sources.files, has_shared)) failure = compile_all(SharedTypes::left_out);
  if (!failure) {
    write_file(path_in("calls.c"), forwarding_source(calls));
    Arguments inputs = {path_in("calls.c")};
    for (std::size_t i = 0; i < sources.files.size(); ++i) inputs.push_back(path_in(fmt::format("{}.o", i)));
    fs::copy_file(helper_path("libgridscope_runtime.a"), inputs.emplace_back(path_in("runtime.a")));
    const Arguments options = {"--no-device-link",   "-cudart=none", "--cudadevrt=none",
                               "-Xcompiler=-no-pie", "-o",           executable().string()};
    const ProcessResult link = run_nvcc({nvcc_, options, openmp_option(), inputs}, stop_);
    if (link.status != 0) failure = link.err + link.out;
  }
  if (failure) throw build_error(*failure, folder_.path());
}

std::vector<Arguments> Build::write_copies(SharedTypes shared_types) {
  const auto linked = [&](const std::string& name, const fs::path& folder) {
    if (!fs::is_symlink(path_in(name))) fs::create_directory_symlink(fs::absolute(folder), path_in(name));
    return path_in(name);
  };
  std::vector<Arguments> all;
  for (std::size_t i = 0; i < sources_.files.size(); ++i) {
    const SourceFile& file = sources_.files[i];
    const std::string ending = ending_of(file.path);
    const bool is_cuda = !is_any_of(ending, {".c", ".cpp", ".cc", ".cxx"});
    const Syntax& syntax = *parsed_.of(file.path);
    const std::string& text = syntax.text;
    const bool takes_older_cuda = is_cuda || (ending != ".c" && syntax.has_token(syntax.whole(), "cudaDeviceProp"));
    const std::string copy = path_in(fmt::format("{}{}", i, is_cuda ? ".cu" : ending));
    write_file(copy,
               fmt::format("{}{}#line 1 {}\n{}\n", takes_older_cuda ? "#include <gridscope_older_cuda.h>\n" : "",
                           sources_.defining_lines(), as_literal(file.path.string()),
                           shared_types == SharedTypes::described ? with_shared_pointers(text, syntax.outline) : text));
    Arguments& arguments = all.emplace_back(openmp_option());
    arguments.push_back("-Xcompiler=-iquote," + linked(fmt::format("beside-{}", i), file.path.parent_path()));
    for (std::size_t k = 0; k < sources_.include_folders.size(); ++k)
      arguments.push_back("-I" + linked(fmt::format("include-{}", k), sources_.include_folders[k]));
    arguments.insert(arguments.end(),
                     {"-I" + linked("own", resource_path("program_include")), "-w",
                      // GCC 15 would stop programs that every earlier one, and its own optimised builds, let run.
                      "-D_GLIBCXX_NO_ASSERTIONS", copy});
  }
  return all;
}

std::optional<std::string> Build::compile_all(SharedTypes shared_types) {
  const Arguments options = {"-c",
                             "-G",
                             "-g",
                             "-Xcompiler=-gdwarf-4",
                             "--fmad=false",
                             "--no-compress",
                             "--expt-relaxed-constexpr",
                             "--extended-lambda",
                             "-gencode=arch=compute_75,code=compute_75"};
  const std::vector<Arguments> copies = write_copies(shared_types);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const ProcessResult result = run_nvcc({nvcc_, options, copies[i], {"-o", path_in(fmt::format("{}.o", i))}}, stop_);
    if (result.status != 0) return result.err + result.out;
  }
  return std::nullopt;
}

std::string Build::assembler_log(int capability) {
  const Arguments options = {"-cubin",
                             "-Xptxas=-v",
                             "--expt-relaxed-constexpr",
                             "--extended-lambda",
                             fmt::format("-arch=sm_{}", known_capability(nvcc_, capability, stop_)),
                             "-o",
                             path_in("usage.cubin")};
  std::string log;
  for (const Arguments& copy : write_copies(SharedTypes::left_out)) {
    if (copy.back().ends_with(".cu")) log += run_nvcc({nvcc_, options, copy}, stop_).err;
  }
  return log;
}

Optimised Build::usage_of(const std::string& symbol, int capability) {
  if (assembler_log_.empty()) assembler_log_ = assembler_log(capability);
  const std::optional<Optimised> usage = usage_in(assembler_log_, symbol);
  if (!usage) throw Error("The assembler did not say how many registers {} needs.", demangled(symbol));
  return *usage;
}

}  // namespace gridscope
