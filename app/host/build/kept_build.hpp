#pragma once

#include <memory>

#include "app/host/build/build.hpp"

namespace gridscope {

/// Keeps the last build, so that a program which is run again is not built again. One thread at a time may use this.
class KeptBuild {
 public:
  /// Only a confined build is reused, as all the files that it can have read are known.
  Build& of(const Sources& sources, const std::vector<std::string_view>& calls, const std::stop_token& stop);

 private:
  using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
  /// Returns the time and the size of each file that a build may read, but for those whose text is given.
  Stamps stamps_for(const Sources& sources) const;

  Sources asked_;
  Stamps stamps_;
  std::unique_ptr<Build> build_;
};

}  // namespace gridscope
