#include "app/data/data_file.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"
#include "app/data/codecs.hpp"
#include "app/platform/files.hpp"

namespace gridscope {
namespace {

constexpr std::uintmax_t largest_data_file = std::uintmax_t{32} << 20;

/// A file's first bytes say what it is, as a picture from the web often has the wrong ending.
auto decoder_of(std::string_view file) {
  return file.starts_with("\x89PNG")     ? decode_png
         : file.starts_with("\xff\xd8")  ? decode_jpeg
         : file.starts_with("\x93NUMPY") ? decode_npy
                                         : decode_csv;
}

}  // namespace

bool is_data_file(const std::filesystem::path& file) {
  return is_any_of(ending_of(file), {".png", ".jpg", ".jpeg", ".csv", ".tsv", ".txt", ".npy"});
}

SharedDataset read_data_file(const std::filesystem::path& file) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) throw Error("Cannot read {}: {}.", file.string(), failure.message());
  try {
    if (!is_data_file(file)) throw Error("Its name must end in .png, .jpg, .csv or .npy.");
    if (size > largest_data_file) throw Error("It is larger than {} MiB.", largest_data_file >> 20);
    const std::string bytes = read_file(file);
    const auto decode = decoder_of(bytes);
    if (decode == decode_csv && !is_any_of(ending_of(file), {".csv", ".tsv", ".txt"}))
      throw Error("It is damaged, or is not the {} file that its name says.", ending_of(file));
    Dataset data = decode(bytes);
    data.file = decode == decode_jpeg  ? without_metadata(bytes)
                : decode == decode_png ? encode_png(data)
                                       : encode_npy(data);
    return {std::make_shared<const Dataset>(std::move(data))};
  } catch (const Error& error) {
    throw Error("Cannot use {}. {}", file.string(), error.what());
  }
}

SharedDataset carried_dataset(std::string file) {
  Dataset data = decoder_of(file)(file);
  data.file = std::move(file);
  return {std::make_shared<const Dataset>(std::move(data))};
}

DataEncoder data_encoder_for(const std::filesystem::path& file) {
  const std::string ending = ending_of(file);
  if (ending == ".csv" || ending == ".npy") return ending == ".csv" ? encode_csv : encode_npy;
  if (ending != ".png")
    throw Error("An array is saved as .png, .csv or .npy, and '{}' is none of those.", file.string());
  return [](const Dataset& data) {
    if (data.shape.rank != 2) throw Error("Only an array with rows and columns can be a PNG. Save it as .csv or .npy.");
    return encode_png(data);
  };
}

}  // namespace gridscope
