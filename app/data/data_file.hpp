#pragma once

#include <filesystem>

#include "app/data/dataset.hpp"

namespace gridscope {

/// Goes by the file's ending.
bool is_data_file(const std::filesystem::path& file);

/// Reads a PNG, JPEG, CSV or .npy file. Throws a sentence that names the file and the cause.
SharedDataset read_data_file(const std::filesystem::path& file);
/// Reads what `Dataset::file` held.
SharedDataset carried_dataset(std::string file);

/// Chooses the format by the file's ending. Throws if that is not .png, .csv or .npy.
using DataEncoder = std::string (*)(const Dataset&);
DataEncoder data_encoder_for(const std::filesystem::path& file);

}  // namespace gridscope
