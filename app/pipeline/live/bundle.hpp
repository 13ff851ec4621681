#pragma once

// A browser has no CUDA compiler. So a live page carries its document, and all that a compiler would be asked for while
// the reader works with it. It carries nothing that came from running a kernel, but for a whole program's judgements.

#include "app/analysis/judgement.hpp"
#include "app/program/compiler.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

/// A page runs launches of up to this many threads, in this much memory.
inline constexpr Count most_page_threads = Count{1} << 22;
inline constexpr Count page_memory = Count{512} << 20;
/// A page carries this much of a program's or the user's own data.
inline constexpr Count most_page_data = Count{16} << 20;

/// Returns the bytes that count toward that limit.
Count own_data_of(const Scene& scene);
/// Throws for a launch with more threads than a page runs.
void require_fit_for_page(const Launch& launch);

struct CarriedProgram {
  /// The program is null if the source does not compile, and then the problem says why.
  std::shared_ptr<const Program> program;
  std::string problem;
  /// The key is a compute capability. These have no PTX.
  std::map<int, Optimised> optimised;
};

struct LiveBundle {
  Document document;
  /// The key is a source or a module of PTX, and a kernel's name.
  std::map<std::pair<std::string, std::string>, CarriedProgram> programs;
  std::map<std::string, std::shared_ptr<const Syntax>> parsed;
  /// The page offers these cards.
  std::vector<CardChoice> cards;
  /// Each of these scenes is a launch of a whole program.
  std::vector<std::pair<Scene, Judgement>> judged;
};

/// Throws if the document's own picture cannot be made, or is past a page's limits.
LiveBundle bundle_of(Document document, Compiler& compiler, const std::stop_token& stop);

}  // namespace gridscope
