#include "app/launch/captured.hpp"

#include <algorithm>
#include <cmath>

#include "app/launch/guess/contents.hpp"
#include "app/launch/guess/index_variables.hpp"

namespace gridscope {
namespace {

class Inference {
 public:
  Inference(const Program& program, const Capture& capture) : program_(program), capture_(capture) {
    for (const CapturedArray& array : capture.arrays) {
      if (array.where == Whereabouts::device) largest_ = std::max(largest_, array.shape.size.volume());
    }
    for (const Symbol& symbol : program.code.symbols) {
      const auto declared = program.declared.find(symbol.region);
      if (declared != program.declared.end() && symbol.space == record::Space::global)
        largest_ = std::max(largest_, declared->second.shape.size.volume());
    }
  }

  Shape data(const Dim3& grid, const Dim3& block) const {
    const Dim3 extent{grid.x * block.x, grid.y * block.y, grid.z * block.z};
    const std::vector<std::size_t> index = guess_index(program_);
    if (largest_ == 0 && index.size() < 2) return {{std::max<Count>(extent.volume(), 1)}};
    if (index.size() == 1) {
      const Count bound = bound_of(program_.variables[index[0]].computed_from);
      return {{bound > 0 && bound <= largest_ ? bound : largest_}};
    }
    const int rank = index.empty() ? extent.rank() : static_cast<int>(index.size());
    Shape bounded{.rank = rank};
    for (int axis = 0; axis < rank; ++axis) bounded.size[axis] = bound_of(parts_along(axis) & program_.parts_read);
    if (bounded.size.volume() > 0 && bounded.size.volume() <= largest_) return bounded;
    const auto covers = [&](const CapturedArray& array) { return array.shape.size.volume() == extent.volume(); };
    if (extent.rank() <= rank && std::ranges::any_of(capture_.arrays, covers)) return {extent, rank};
    if (const Count row = row_of(largest_); rank == 2 && row > 0) return {{row, largest_ / row}, 2};
    const auto side = static_cast<Count>(std::lround(std::sqrt(static_cast<double>(largest_))));
    if (rank == 2 && side > 0 && side * side == largest_) return {{side, side}, 2};
    if (index.empty() || extent.volume() == 0) return {{std::max<Count>(largest_, 1)}};
    return {extent, std::max(rank, extent.rank())};
  }

  Shape shape(const CapturedArray& array, const Shape& data) const {
    const Count elements = array.shape.size.volume();
    if (elements == data.size.volume()) return data;
    const auto parameter = std::ranges::find(program_.parameters, array.name, &Parameter::name);
    Count row = parameter == program_.parameters.end() ? 0 : parameter->row_length;
    if (row == 0 && data.rank == 2) row = row_of(elements, data.size);
    return row > 0 && elements % row == 0 ? Shape{{row, elements / row}, 2} : array.shape;
  }

 private:
  Count value_of(std::size_t parameter) const {
    const Parameter& scalar = program_.parameters[parameter];
    return static_cast<Count>(widened(capture_.arguments.get<std::uint64_t>(scalar.offset), scalar.type));
  }

  /// Returns the highest limit that the kernel compares such an index with, or 0 if there is none.
  Count bound_of(IndexParts parts) const {
    Count highest = 0;
    for (const Bound& bound : program_.bounds) {
      if (bound.parts == parts)
        highest = std::max(highest, bound.parameter ? value_of(*bound.parameter) : bound.constant);
    }
    return highest;
  }

  /// Returns an array's row length: one that matches a side of the data, or else any that the kernel multiplies by.
  Count row_of(Count elements, const Dim3& data = {0, 0, 0}) const {
    Count row = 0;
    for (const std::size_t pitch : program_.pitches) {
      const Count value = value_of(pitch);
      if (value < 2 || elements < value || elements % value != 0) continue;
      if (elements / value == data.y) return value;
      if (row == 0 || value == data.x) row = value;
    }
    return row;
  }

  const Program& program_;
  const Capture& capture_;
  Count largest_ = 0;
};

}  // namespace

std::string signature_of(const Program& program) {
  std::string text;
  for (const Parameter& parameter : program.parameters) {
    const std::string type = parameter.element ? fmt::format("*{}", parameter.element->bytes) : name_of(parameter.type);
    text += fmt::format("{}:{}@{} ", parameter.name, type, parameter.offset);
  }
  return text + std::to_string(program.code.argument_bytes);
}

const Capture* capture_in_force(const Scene& scene, const Program& program) {
  const bool applies =
      scene.capture && scene.capture->data == scene.data && scene.capture->signature == signature_of(program);
  return applies ? &*scene.capture : nullptr;
}

void infer_shapes(const Program& program, const Dim3& grid, const Dim3& block, Capture& capture) {
  const Inference inference(program, capture);
  capture.data = inference.data(grid, block);
  for (CapturedArray& array : capture.arrays) {
    if (array.shape.rank == 1) array.shape = inference.shape(array, capture.data);
  }
}

Array array_of(const CapturedArray& captured, record::Region region) {
  const std::optional<NumberType> number = number_type_named(captured.number);
  if (!number || number->bytes() == 0 || number->bytes() > 8 || captured.element_bytes % number->bytes() != 0)
    throw Error("The elements of {} cannot be made of '{}'.", captured.name, captured.number);
  Array array{.name = captured.name,
              .region = region,
              .element = {captured.element, captured.element_bytes, *number},
              .shape = captured.shape,
              .initial = captured.contents,
              .padding = captured.padding,
              .partial = captured.partial,
              .preset = captured.preset,
              .unset = captured.unset,
              .gaps = captured.gaps};
  array.fill = usual_fill(array);
  return array;
}

}  // namespace gridscope
