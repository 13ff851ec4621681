#pragma once

// With this header, cereal writes and reads any plain struct of gridscope's, member by member. Both ends must be built
// from the same source, so an archive is never kept for a later release.

#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <ranges>
#include <sstream>

namespace gridscope {

template <class Archive, class Struct>
  requires(std::is_aggregate_v<Struct> && !std::ranges::range<Struct>)
void serialize(Archive& archive, Struct& value) {
  boost::pfr::for_each_field(value, [&](auto& member) { archive(member); });
}

std::string archived(const auto& value) {
  std::ostringstream out;
  cereal::BinaryOutputArchive archive(out);
  archive(value);
  return std::move(out).str();
}

template <class T>
T unarchived(std::string bytes) {
  std::istringstream in(std::move(bytes));
  cereal::BinaryInputArchive archive(in);
  T value;
  archive(value);
  return value;
}

}  // namespace gridscope
