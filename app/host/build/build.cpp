#include "app/host/build/build.hpp"

#include "app/base/words.hpp"
#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/parse_source.hpp"
#include "app/host/build/build_errors.hpp"
#include "app/host/build/companions.hpp"
#include "app/host/build/own_files.hpp"
#include "app/platform/demangle.hpp"
#include "app/source/pasted_text.hpp"
#include "app/source/statements.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

/// A missing header whose name climbs this many folders still has a place among the empty ones.
constexpr std::string_view empty_headers = "empty/1/2/3/4";

/// A card that is newer than nvcc counts as the newest that it knows.
int known_capability(const Workshop& workshop, int wanted) {
  const std::string known = workshop.run_nvcc({{"--list-gpu-code"}}).log;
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
/// The functions are weak, so that those for CUDA 12 can take their places.
std::string forwarding_source(const std::vector<std::string_view>& calls) {
  std::string text = R"(typedef unsigned long W;
W gridscope_forward(const char*, const W*);
#define FORWARD(name) __attribute__((weak)) W name(W a, W b, W c, W d, W e, W f, W g, W h, W i, W j) \
  { const W words[] = {a, b, c, d, e, f, g, h, i, j}; return gridscope_forward(#name, words); }
)";
  for (const std::string_view call : calls) text += fmt::format("FORWARD({})\n", call);
  return text;
}

}  // namespace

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

Build::Build(Sources sources, const std::vector<std::string_view>& calls, std::stop_token stop)
    : sources_(std::move(sources)), workshop_(sources_, std::move(stop)) {
  fs::create_directories(workshop_.path_in(empty_headers));
  for (std::size_t compiled = 0;;) {
    while (compiled < sources_.files.size()) compile(compiled++);
    const Workshop::Result linked = link(calls);
    if (linked.succeeded) break;
    // Whoever runs a program with their own rights has named its files.
    if (!sources_.is_trusted)
      std::ranges::move(companions_defining(undefined_in(linked.log), sources_), std::back_inserter(sources_.files));
    if (compiled == sources_.files.size()) throw build_error(linked.log, workshop_.folder());
  }
  // A confined linker cannot change a file's mode.
  fs::permissions(executable(), fs::perms::owner_all);
}

Arguments Build::write_copy(std::size_t source, SharedTypes shared_types) {
  const auto linked = [&](const std::string& name, const fs::path& folder) {
    std::string link = workshop_.path_in(name);
    if (!fs::is_symlink(link)) fs::create_directory_symlink(fs::absolute(folder), link);
    return link;
  };
  const SourceFile& file = sources_.files[source];
  const std::string ending = ending_of(file.path);
  const bool is_cuda = !is_any_of(ending, {".c", ".cpp", ".cc", ".cxx"});
  const Syntax& syntax = *parsed_.of(file.path);
  const std::string& text = syntax.text;
  const bool takes_older_cuda = is_cuda || (ending != ".c" && syntax.has_token(syntax.whole(), "cudaDeviceProp"));
  const std::string copy = workshop_.path_in(fmt::format("{}{}", source, is_cuda ? ".cu" : ending));
  write_file(copy,
             fmt::format("{}{}#line 1 {}\n{}\n", takes_older_cuda ? "#include <gridscope_older_cuda.h>\n" : "",
                         sources_.defining_lines(), as_literal(file.path.string()),
                         shared_types == SharedTypes::described ? with_shared_pointers(text, syntax.outline) : text));
  Arguments arguments = openmp_option();
  // These options would spoil a wide string in UTF-8, so they are no default.
  if (passes_bytes_)
    arguments.insert(arguments.end(), {"-Xcudafe=--unicode_source_kind=none", "-Xcicc=--unicode_source_kind=none"});
  std::ranges::copy(sources_.language_options, std::back_inserter(arguments));
  arguments.push_back("-Xcompiler=-iquote," + linked(fmt::format("beside-{}", source), file.path.parent_path()));
  for (std::size_t k = 0; k < sources_.include_folders.size(); ++k)
    arguments.push_back("-I" + linked(fmt::format("include-{}", k), sources_.include_folders[k]));
  arguments.insert(arguments.end(),
                   {"-I" + linked("own", resource_path("program_include")), "-I" + workshop_.path_in(empty_headers),
                    // GCC 15 would stop programs that every earlier one, and its own optimised builds, let run.
                    "-D_GLIBCXX_NO_ASSERTIONS", copy});
  return arguments;
}

void Build::compile(std::size_t source) {
  const Arguments options = {"-c",
                             "-G",
                             "-g",
                             "-Xcompiler=-gdwarf-4",
                             "--no-compress",
                             fmt::format("-gencode=arch=compute_{0},code=compute_{0}", built_capability),
                             "-o",
                             workshop_.path_in(fmt::format("{}.o", source))};
  const bool has_shared = !parsed_.of(sources_.files[source].path)->outline.shared_variables.empty();
  for (SharedTypes shared_types = SharedTypes::described;;) {
    const auto [succeeded, log] = workshop_.run_nvcc({options, write_copy(source, shared_types)});
    if (succeeded) return void(std::ranges::move(warnings_in(log), std::back_inserter(warnings_)));
    const std::string header = missing_header_in(log);
    if (!header.empty() && find_header(header)) continue;
    if (!header.empty() && leave_out_header(header)) {
      missing_headers_log_ += log;
    } else if (!passes_bytes_ && log.find("invalid multibyte character sequence") != std::string::npos) {
      passes_bytes_ = true;
    } else if (has_shared && shared_types == SharedTypes::described) {
      // What is added to learn the types of shared memory must not be why a build fails.
      shared_types = SharedTypes::left_out;
    } else {
      throw build_error(missing_headers_log_ + log, workshop_.folder());
    }
  }
}

bool Build::find_header(const std::string& header) {
  const fs::path folder = nearby_folder_with(header, sources_);
  if (folder.empty() || std::ranges::count(sources_.include_folders, folder) > 0) return false;
  sources_.include_folders.push_back(folder);
  return true;
}

bool Build::leave_out_header(const std::string& header) {
  constexpr std::size_t most_log_bytes = 1 << 14;
  const fs::path file = (fs::path(workshop_.path_in(empty_headers)) / header).lexically_normal();
  // The name comes from the compiler's messages, where a program can put any text.
  std::error_code failure;
  if (!file.native().starts_with(workshop_.path_in("empty/")) || missing_headers_log_.size() > most_log_bytes ||
      fs::exists(file, failure))
    return false;
  if (fs::create_directories(file.parent_path(), failure); failure) return false;
  write_file(file, "");
  return true;
}

Workshop::Result Build::link(const std::vector<std::string_view>& calls) {
  Arguments inputs;
  const auto add_copy_of = [&](const fs::path& file) {
    fs::copy_file(file, inputs.emplace_back(workshop_.path_in(file.filename().string())),
                  fs::copy_options::skip_existing);
  };
  write_file(inputs.emplace_back(workshop_.path_in("calls.c")), forwarding_source(calls));
  if (toolchain().release == 12) add_copy_of(resource_path("program_include/gridscope_cuda_12.c"));
  for (std::size_t i = 0; i < sources_.files.size(); ++i) inputs.push_back(workshop_.path_in(fmt::format("{}.o", i)));
  add_copy_of(helper_path("libgridscope_runtime.a"));
  const Arguments options = {"--no-device-link",   "-cudart=none", "--cudadevrt=none",
                             "-Xcompiler=-no-pie", "-ldl",         "-o",
                             executable().string()};
  return workshop_.run_nvcc({options, openmp_option(), inputs});
}

std::string Build::assembler_log(int capability) {
  const Arguments options = {"-cubin", "-Xptxas=-v",
                             fmt::format("-arch=sm_{}", known_capability(workshop_, capability)), "-o",
                             workshop_.path_in("usage.cubin")};
  std::string log;
  for (std::size_t source = 0; source < sources_.files.size(); ++source) {
    const Arguments copy = write_copy(source, SharedTypes::left_out);
    if (copy.back().ends_with(".cu")) log += workshop_.run_nvcc({options, copy}).log;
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
