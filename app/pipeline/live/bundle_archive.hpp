#pragma once

// These parts of a bundle are no plain structs.

#include "app/base/archive.hpp"
#include "app/pipeline/live/bundle.hpp"
#include "app/scene/exercise.hpp"

namespace gridscope {

template <class Archive>
void serialize(Archive& archive, Document& document) {
  archive(document.slide(), document.figure, document.lecture, document.guide);
}

/// A page applies no change, and so needs only its title.
template <class Archive>
void serialize(Archive& archive, Change& change) {
  archive(change.title);
}

template <class Archive>
void serialize(Archive& archive, Bytes& bytes) {
  std::string contents(bytes.size(), '\0');
  bytes.read(0, std::as_writable_bytes(std::span(contents)));
  archive(contents);
  if constexpr (Archive::is_loading::value) bytes = Bytes(std::as_bytes(std::span(contents)));
}

template <class Archive>
void serialize(Archive& archive, Ranges& ranges) {
  std::vector<Range> stretches = ranges.stretches();
  archive(stretches);
  if constexpr (Archive::is_loading::value) {
    for (const Range& stretch : stretches) ranges.add(stretch);
  }
}

}  // namespace gridscope
