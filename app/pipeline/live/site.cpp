#include "app/pipeline/live/site.hpp"

#include "app/base/words.hpp"
#include "app/export/formats.hpp"
#include "app/export/markup.hpp"
#include "app/figure/pages/thumbnail.hpp"
#include "app/pipeline/live/live_page.hpp"
#include "app/pipeline/preview.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

namespace fs = std::filesystem;

/// The name has only characters that need no quoting in an address, and differs from the others on any file system.
std::string page_name_for(const Lesson& lesson, const std::map<std::string, std::string>& taken) {
  std::string stem = lower_case(fs::path(lesson.name).stem().string());
  std::ranges::replace_if(
      stem, [](char each) { return (each < 'a' || each > 'z') && (each < '0' || each > '9'); }, '-');
  std::string name = stem + ".html";
  for (int number = 2; taken.contains(name); ++number) name = fmt::format("{}-{}.html", stem, number);
  return name;
}

std::string thumbnail_markup(const Document& document, ProgramCache& programs, const Fonts& fonts) {
  const Preview preview = preview_of(document.scene, programs, {}, {}, thumbnail_view(document.view));
  if (!preview.figure_data) return fmt::format("<p>{}</p>", markup_text(preview.problem));
  std::string markup;
  for (const ThemeName theme : {ThemeName::light, ThemeName::dark}) {
    const Page page{thumbnail_of(*preview.figure_data, document.view, fonts, theme_named(theme)), thumbnail_size};
    const std::string png = png_of_raster(raster_of({page, {.theme = theme, .scale = 1}, fonts}));
    markup += fmt::format(R"(<img class="{}" alt="" src="data:image/png;base64,{}">)",
                          theme_names[static_cast<std::size_t>(theme)], base64_of(png));
  }
  return markup;
}

}  // namespace

void write_site(const std::vector<Lesson>& lessons, const fs::path& folder) {
  ProgramCache programs;
  const Fonts fonts;
  std::map<std::string, std::string> files = {{std::string(site_index_file), ""}};
  std::string cards;
  const std::string* group = nullptr;
  for (const Lesson& lesson : lessons) {
    const Document& document = lesson.document;
    const std::string name = page_name_for(lesson, files);
    try {
      if (!lesson.problem.empty()) throw Error("{}", lesson.problem);
      files[name] = live_page(bundle_of(document, programs, {}), {});
    } catch (const Error& error) {
      throw Error("The site was not written, because of {}. {}", lesson.name, error.what());
    }
    if (group == nullptr || *group != document.guide.group)
      cards += fmt::format("<h2>{}</h2>\n", markup_text(document.guide.group));
    group = &document.guide.group;
    cards += fmt::format("<a href=\"{}\">{}<span>{}</span></a>\n", name, thumbnail_markup(document, programs, fonts),
                         markup_text(document.scene.title.empty() ? name : document.scene.title));
  }
  files[std::string(site_runtime_file)] = page_runtime({});
  files[std::string(site_index_file)] = fmt::format(fmt::runtime(read_file(resource_path("page/site.html"))),
                                                    fmt::arg("style", page_style()), fmt::arg("cards", cards));
  std::error_code failure;
  if (fs::create_directories(folder, failure); failure)
    throw Error("Cannot make the folder {}: {}.", folder.string(), failure.message());
  for (const auto& [name, contents] : files) write_file(folder / name, contents);
}

}  // namespace gridscope
