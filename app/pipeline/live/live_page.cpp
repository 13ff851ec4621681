#include "app/pipeline/live/live_page.hpp"

#include <zlib.h>

#include "app/draw/theme.hpp"
#include "app/export/markup.hpp"
#include "app/pipeline/live/bundle_archive.hpp"
#include "app/platform/files.hpp"
#include "app/platform/process/child.hpp"

namespace gridscope {
namespace {

std::filesystem::path runtime_file() { return resource_path("page") / site_runtime_file; }

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
               bytes.size()) != Z_OK)
    throw std::bad_alloc();
  return packed.substr(0, size);
}

std::string colour_rules(const Theme& theme, std::string_view scheme) {
  std::string rules = fmt::format("color-scheme: {};", scheme);
  for (const auto& [name, colour] : {std::pair{"paper", theme.paper},
                                     {"panel", theme.panel},
                                     {"rule", theme.rule},
                                     {"ink", theme.ink},
                                     {"muted", theme.muted},
                                     {"accent", theme.accent},
                                     {"error", theme.illegal.strong},
                                     {"warning", theme.filtered.strong}})
    rules += fmt::format(" --{}: #{:06x};", name, colour.rgb);
  return rules;
}

}  // namespace

bool is_live_page(const std::filesystem::path& file) { return ending_of(file) == ".html" || ending_of(file) == ".htm"; }

bool page_runtime_is_unbuilt() { return !std::filesystem::exists(runtime_file()); }

std::string page_runtime(const std::stop_token& stop) {
  // Only a build tree has this script.
  if (const std::filesystem::path builder = helper_path("build-page"); std::filesystem::exists(builder)) {
    const Child::Ending ending = Child({.program = builder, .arguments = {builder.string()}}, stop).wait();
    if (stop.stop_requested()) throw Cancelled();
    if (ending.status != 0 || ending.signal != 0)
      throw Error("The live page's engine could not be built. Running {} shows why.", builder.string());
  }
  if (page_runtime_is_unbuilt()) throw Error("This gridscope was installed without the live page's engine.");
  return read_file(runtime_file());
}

std::string page_style() {
  return fmt::format(
      ":root {{ {0} }}\n:root[data-theme=\"dark\"] {{ {1} }}\n"
      "@media (prefers-color-scheme: dark) {{ :root:not([data-theme]) {{ {1} }} }}\n{2}",
      colour_rules(light_theme, "light"), colour_rules(dark_theme, "dark"), read_file(resource_path("page/page.css")));
}

std::string live_page(const LiveBundle& bundle, const PageSetting& setting) {
  const Document& document = bundle.document;
  const std::string& title = document.scene.title;
  const std::optional<std::string>& runtime = setting.inline_runtime;
  return fmt::format(
      fmt::runtime(read_file(resource_path("page/page.html"))),
      fmt::arg("title", markup_text(title.empty() ? "A CUDA launch" : title)),
      fmt::arg("theme", document.figure.theme == ThemeName::dark ? R"( data-theme="dark")" : ""),
      fmt::arg("style", page_style()),
      fmt::arg("home", runtime ? "" : fmt::format(R"(<a href="{}">All lessons</a>)", site_index_file)),
      fmt::arg("editing",
               setting.under_cell
                   ? "To change the kernel, edit the cell above and run it again."
                   : "The kernel cannot be edited here. Copy it into gridscope's window, or into a notebook's "
                     "cell that starts with %%gridscope."),
      fmt::arg("bundle", base64_of(deflated(archived(bundle)))),
      fmt::arg("script", runtime ? "<script>" + *runtime : fmt::format(R"(<script src="{}">)", site_runtime_file)));
}

}  // namespace gridscope
