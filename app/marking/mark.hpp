// Marking holds one attempt against an exercise's reference, at each of the key's sizes.
#pragma once

#include "app/marking/answer_key.hpp"
#include "app/scene/document.hpp"

namespace gridscope {

struct Mark {
  bool passed = false;
  std::string reason;
  /// Attempts that fail alike have the same mistake. Its words suit a list, and use the reference's names.
  std::string mistake;
  /// This tells apart mistakes with the same words, by the values that they give.
  std::size_t wrong_values = 0;
  /// This picture shows the smallest size that fails. There is none if the attempt did not run.
  std::optional<Slide> failure;
  /// The findings are those of this launch: the one that fails, or else that of the exercise's own size.
  std::shared_ptr<const Launch> launch;
  Findings findings;
};

inline Mark failed_mark(std::string mistake, std::string reason) {
  return {.reason = std::move(reason), .mistake = std::move(mistake)};
}

/// Whatever is wrong with the source becomes the mark's reason. Only a stop throws.
Mark mark_attempt(AnswerKey& key, const std::string& source, Compiler& compiler, const std::stop_token& stop = {});

/// Says whether the scene's own launch shows a mistake, or is so large that the student must have chosen it.
bool is_worth_showing(AnswerKey& key, const Scene& attempt, Compiler& compiler, const std::stop_token& stop = {});

}  // namespace gridscope
