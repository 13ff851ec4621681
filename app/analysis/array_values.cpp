#include "app/analysis/array_values.hpp"

#include "app/base/error.hpp"
#include "app/base/words.hpp"

namespace gridscope {

Dataset values_of(const Trace& trace, std::size_t array, Moment moment) {
  const Array& described = trace.launch->arrays[array];
  const Count each = described.element.numbers();
  if (saturating_product(described.elements(), each) > 4 * most_data_elements)
    throw Error("{} has over {} numbers.", described.name, grouped(4 * most_data_elements));
  Dataset data{described.shape, described.channels, described.element.number,
               bytes_of(trace, array, {0, described.elements()}, moment)};
  if (data.channels > 0) {
    data.shape.size = described.pixels();
  } else if (each > 1) {
    data.shape = data.shape.rank == 1
                     ? Shape{{each, described.elements()}, 2}
                     : Shape{{data.shape.size.x * each, data.shape.size.y, data.shape.size.z}, data.shape.rank};
  }
  return data;
}

}  // namespace gridscope
