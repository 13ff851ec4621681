#include "app/host/build/kept_build.hpp"

#include "app/host/build/own_files.hpp"

namespace gridscope {

KeptBuild::Stamps KeptBuild::stamps_for(const Sources& sources) const {
  Stamps stamps;
  const auto stamp = [&](const std::filesystem::path& file) {
    std::error_code unknown;
    stamps[file] = {std::filesystem::last_write_time(file, unknown), std::filesystem::file_size(file, unknown)};
  };
  std::ranges::for_each(files_beside(sources), stamp);
  std::ranges::for_each(own_headers(sources), stamp);
  for (const SourceFile& file : asked_.files) stamps.erase(file.path);
  return stamps;
}

Build& KeptBuild::of(const Sources& sources, const std::vector<std::string_view>& calls, const std::stop_token& stop) {
  if (build_ && !sources.is_trusted && sources == asked_ && stamps_for(build_->sources()) == stamps_) {
    build_->stop_with(stop);
    return *build_;
  }
  build_.reset();
  asked_ = sources;
  // A file that changes during the build must count as newer than it.
  const Stamps before = stamps_for(sources);
  build_ = std::make_unique<Build>(sources, calls, stop);
  stamps_ = stamps_for(build_->sources());
  for (const auto& [file, stamp] : before) stamps_[file] = stamp;
  return *build_;
}

}  // namespace gridscope
