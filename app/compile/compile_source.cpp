#include "app/compile/compile_source.hpp"

#include <utf8.h>
#include <algorithm>
#include <chrono>
#include <iterator>

#include "app/base/words.hpp"
#include "app/compile/kernel_list.hpp"

#include "app/compile/debug/symbol_types.hpp"
#include "app/compile/nvrtc/nvrtc.hpp"
#include "app/compile/nvrtc/stand_ins.hpp"
#include "app/compile/parse_source.hpp"
#include "app/source/cpp_tokens.hpp"

namespace gridscope {
namespace {

bool says(const Diagnostic& diagnostic, std::string_view words) {
  return diagnostic.message.find(words) != std::string::npos;
}

bool covers(const Syntax& syntax, const Declaration& declaration, int line) {
  return syntax.lines_in(declaration.range).contains(line);
}

/// A kernel whose first parameter has an unknown type is taken for a variable, and these come ahead of the cause.
bool is_after_effect(const Diagnostic& error) {
  return says(error, "\"__global__\" does not apply here") || says(error, "is considered a host variable") ||
         says(error, "incomplete type \"void\"");
}

/// NVRTC cannot be shown host code, so it calls a host name undefined. These are nvcc's words for the same mistakes.
void name_host_code(Diagnostic& diagnostic, const Syntax& syntax) {
  using Kind = Declaration::Kind;
  constexpr std::string_view start = "identifier \"";
  if (!diagnostic.message.starts_with(start) || !says(diagnostic, "\" is undefined")) return;
  const std::string name =
      diagnostic.message.substr(start.size(), diagnostic.message.find('"', start.size()) - start.size());
  const auto& all = syntax.outline.declarations;
  const auto user = std::ranges::find_if(all, [&](const Declaration& each) {
    return covers(syntax, each, diagnostic.line) && each.kind != Kind::host_function && each.kind != Kind::host_other;
  });
  const auto host =
      std::ranges::find_if(all, [&](const Declaration& each) { return std::ranges::count(each.names, name) > 0; });
  if (user == all.end() || host == all.end()) return;
  if (host->kind == Kind::host_function) {
    diagnostic.message = fmt::format(R"(calling a __host__ function("{}") from a {} function is not allowed)", name,
                                     user->kind == Kind::kernel ? "__global__" : "__device__");
  } else if (host->kind == Kind::host_other) {
    diagnostic.message = fmt::format(R"(identifier "{}" is undefined in device code)", name);
  }
}

/// Compiles all of the device code, and after a failure less of it.
class Compilation {
 public:
  using Kind = Declaration::Kind;

  Compilation(const Syntax& syntax, std::string_view wanted, SharedTypes shared_types)
      : syntax_(syntax),
        shared_types_(shared_types),
        kernels_(source_kernels(syntax.outline, wanted)),
        any_wanted_(std::ranges::any_of(kernels_, &SourceKernel::wanted)) {}

  Compiled run(const std::function<NvrtcOutput(const NvrtcInput&)>& compile) {
    constexpr int most_runs = 5;

    for (int run = 0; run < most_runs; ++run) {
      NvrtcInput input = next_input();
      NvrtcOutput output = compile(input);
      // Nothing calls a kernel here, and the compiler takes a static one for unused.
      std::erase_if(output.diagnostics, [&](const Diagnostic& each) {
        return !each.error && (output.ptx.empty() || each.line == 0 || is_about_unused_global(each));
      });
      for (Diagnostic& each : output.diagnostics) name_host_code(each, syntax_);
      if (first_errors_.empty()) first_errors_ = output.diagnostics;
      if (output.ptx.empty() && give_up_causes_of(output.diagnostics)) continue;
      if (output.ptx.empty() || (run > 0 && output.entries.empty())) break;
      set_aside_.insert(set_aside_.end(), output.diagnostics.begin(), output.diagnostics.end());
      return {.ptx = std::move(output.ptx),
              .kernels = kernel_entries(syntax_, kernels_, left_out_, output.entries),
              .warnings = set_aside_,
              .input = std::move(input)};
    }
    throw failure();
  }

 private:
  NvrtcInput next_input() {
    constexpr std::size_t most_instances = 256;
    std::vector<std::string> instances;
    for (const SourceKernel& kernel : kernels_) {
      if (kernel.attempts.empty() || left_out_.contains(kernel.declaration)) continue;
      if (instances.size() > most_instances && !kernel.wanted) continue;
      std::ranges::copy(kernel.attempts.front().instances, std::back_inserter(instances));
    }
    std::vector<std::string_view> wanted;
    for (const std::string& instance : instances)
      std::ranges::transform(cpp_tokens(instance), std::back_inserter(wanted), &CppToken::text);
    DeviceCode code = device_code(syntax_, left_out_, wanted);
    kept_ = code.kept;
    if (shared_types_ == SharedTypes::described) code.text = with_shared_pointers(code.text, syntax_.outline);
    for (const SourceKernel& kernel : kernels_) {
      if (!kernel.overload_alias.empty() && kept_.contains(kernel.declaration))
        code.text += '\n' + kernel.overload_alias;
    }
    NvrtcInput input = with_stand_ins(code, syntax_.outline);
    input.instances = std::move(instances);
    return input;
  }

  bool is_about_unused_global(const Diagnostic& warning) const {
    return says(warning, "never referenced") &&
           (warning.message.starts_with("function") || std::ranges::any_of(kept_, [&](const Declaration* each) {
              return each->kind == Kind::neutral && covers(syntax_, *each, warning.line);
            }));
  }

  /// The compiler names an instance that it cannot make out, and quotes the name with spaces between the tokens.
  static bool misnames(const Diagnostic& error, const SourceKernel& kernel) {
    return error.line == 0 && !kernel.attempts.empty() &&
           says(error, fmt::format(" {} <", kernel.declaration->names.front()));
  }

  /// Returns false if the errors are in what the user asked for, or in nothing that could be left out.
  bool give_up_causes_of(const std::vector<Diagnostic>& errors) {
    bool changed = false;
    const auto leave_out = [&](const Declaration& declaration) {
      changed = left_out_.insert(&declaration).second;
      std::ranges::copy_if(errors, std::back_inserter(set_aside_),
                           [&](const Diagnostic& error) { return covers(syntax_, declaration, error.line); });
    };
    const auto is_broken = [&](const Declaration& declaration) {
      return kept_.contains(&declaration) && std::ranges::any_of(errors, [&](const Diagnostic& error) {
               return covers(syntax_, declaration, error.line);
             });
    };
    auto kernel = kernels_.begin();
    for (const Declaration& each : syntax_.outline.declarations) {
      if (each.kind != Kind::kernel) {
        if (each.kind != Kind::scope && is_broken(each)) leave_out(each);
        continue;
      }
      SourceKernel& source = *kernel++;
      const bool misnamed =
          std::ranges::any_of(errors, [&](const Diagnostic& error) { return misnames(error, source); });
      if (!misnamed && !is_broken(each)) continue;
      const bool guessed = !source.attempts.empty() && source.attempts.front().guessed;
      if (source.attempts.size() > 1 && (misnamed || guessed)) {
        source.attempts.erase(source.attempts.begin());
        changed = true;
      } else if (!source.wanted && (any_wanted_ || guessed)) {
        leave_out(each);
      } else if (!changed) {
        // Nothing before the kernel is broken, so the error is its own.
        return false;
      }
    }
    return changed;
  }

  /// The failure has the first errors, as later ones may only come of what was left out.
  CompileError failure() const {
    std::vector<Diagnostic> errors = first_errors_;
    const auto distracts = [&](const Diagnostic& error) {
      const auto in_other_kernel = [&](const SourceKernel& kernel) {
        return !kernel.wanted && covers(syntax_, *kernel.declaration, error.line);
      };
      return error.line == 0 || is_after_effect(error) ||
             (any_wanted_ && std::ranges::any_of(kernels_, in_other_kernel));
    };
    if (!std::ranges::all_of(errors, distracts)) std::erase_if(errors, distracts);
    for (Diagnostic& error : errors) {
      const std::vector<std::string_view> lines = lines_of(syntax_.text);
      if (says(error, "unrecognized token") && error.line > 0 && error.line <= std::ssize(lines) &&
          !utf8::is_valid(lines[error.line - 1]))
        error.message += ". A character that is not UTF-8 can stand only in a comment or a string";
    }
    const std::vector<std::string> unread = unread_headers(syntax_.outline);
    if (!unread.empty()) {
      errors.push_back({.error = false,
                        .message = fmt::format("{} {} not read. Paste in what the kernel needs from {}.",
                                               listed(unread), agreeing(std::ssize(unread), "was", "were"),
                                               agreeing(std::ssize(unread), "it", "them"))});
    }
    return compile_error(std::move(errors), syntax_.text);
  }

  const Syntax& syntax_;
  SharedTypes shared_types_;
  std::vector<SourceKernel> kernels_;
  bool any_wanted_;
  DeclarationSet kept_;
  DeclarationSet left_out_;
  std::vector<Diagnostic> first_errors_;
  /// These are the errors of what was left out.
  std::vector<Diagnostic> set_aside_;
};

}  // namespace

Compiled compile_source(std::string_view source, std::string_view wanted_kernel, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + compile_time_limit;
  // NVRTC loads while Clang parses.
  auto next = std::make_unique<Nvrtc>();
  const std::shared_ptr<const Syntax> syntax = parse_source(source, stop);
  const auto compile = [&](const NvrtcInput& input) {
    const auto left =
        std::chrono::duration_cast<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return (next ? std::exchange(next, nullptr) : std::make_unique<Nvrtc>(left))->compile(input, stop);
  };
  Compiled compiled;
  try {
    compiled = Compilation(*syntax, wanted_kernel, SharedTypes::described).run(compile);
  } catch (const CompileError&) {
    if (syntax->outline.shared_variables.empty()) throw;
    // The compiler's complaints must be about the user's text alone.
    compiled = Compilation(*syntax, wanted_kernel, SharedTypes::left_out).run(compile);
  }
  compiled.syntax = syntax;
  return compiled;
}

}  // namespace gridscope
