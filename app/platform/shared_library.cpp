#include "app/platform/shared_library.hpp"

#include <dlfcn.h>

namespace gridscope {

SharedLibrary SharedLibrary::cuda_driver() { return SharedLibrary(dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL)); }

void* SharedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

}  // namespace gridscope
