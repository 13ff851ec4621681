#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace gridscope::gpu {

/// This class holds kernels/device/recorder.cu as PTX, and writes the code with which a kernel uses its functions.
/// Operands and results are 64 bits wide.
class RecorderText {
 public:
  RecorderText();

  /// The module's text goes ahead of the kernel.
  const std::string& module() const { return module_; }

  static std::string call(std::string_view function, std::span<const std::string> operands,
                          std::span<const std::string> results);
  /// Returns the function's body in place of a call, as the driver inlines nothing. `number` must differ each time.
  std::string pasted(std::string_view function, std::span<const std::string> operands,
                     std::span<const std::string> results, int number) const;

 private:
  std::string module_;
  /// These bodies take operands from %in0 on, leave results in %out0 and %out8, and have a `#` in each label.
  mutable std::map<std::string, std::string, std::less<>> bodies_;
};

}  // namespace gridscope::gpu
