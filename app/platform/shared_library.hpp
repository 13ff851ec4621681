#pragma once

namespace gridscope {

/// A shared library is loaded at run time. It stays loaded: a GPU driver has threads of its own that outlive any
/// handle.
class SharedLibrary {
 public:
  /// Loads NVIDIA's driver, which a machine may not have.
  static SharedLibrary cuda_driver();

  /// Loads the library that NVRTC of this version would load at its first compile.
  static SharedLibrary nvrtc_builtins(int major, int minor);

  bool loaded() const { return handle_ != nullptr; }
  /// Returns null if the library has no such symbol.
  void* symbol(const char* name) const;

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  void* handle_;
};

}  // namespace gridscope
