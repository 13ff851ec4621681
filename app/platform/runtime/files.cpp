// A confined program's folder has a link for each of the user's files, through which it can only read. These functions
// stand in front of the C library's, and put a copy in a link's place before the program writes to it. That is only a
// convenience: the kernel protects the user's files, whatever the program calls. They also note what the program
// could not read.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "app/platform/runtime/runtime.hpp"

namespace gridscope::runtime {
namespace {

Lack lack{};

int open_directly(int folder, const char* path, int flags, mode_t mode = 0) {
  return static_cast<int>(syscall(SYS_openat, folder, path, flags, mode));
}

void replace_link(int folder, const char* path, bool keeps_contents) {
  struct stat status{};
  if (fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISLNK(status.st_mode)) return;
  const int original = open_directly(folder, path, O_RDONLY);
  if (original < 0) return;
  if (unlinkat(folder, path, 0) == 0) {
    const int copy = open_directly(folder, path, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    while (keeps_contents && sendfile(copy, original, nullptr, std::size_t{1} << 24) > 0) {
    }
    close(copy);
  }
  close(original);
}

/// Returns the path to open. A full path into the source's folder, as made from `__FILE__`, leads to the program's own.
const char* prepared(int folder, const char* path, int flags) {
  const char* beside = std::getenv(source_folder_variable);
  if (beside == nullptr || path == nullptr) return path;
  const std::size_t length = std::strlen(beside);
  if (std::strncmp(path, beside, length) == 0 && path[length] == '/') path += length + 1;
  if ((flags & O_ACCMODE) != O_RDONLY) replace_link(folder, path, (flags & O_TRUNC) == 0);
  return path;
}

const char* prepared_stream(const char* path, const char* mode) {
  const bool writes = mode[0] != 'r' || std::strchr(mode, '+') != nullptr;
  return prepared(AT_FDCWD, path, (writes ? O_RDWR : O_RDONLY) | (mode[0] == 'w' ? O_TRUNC : 0));
}

template <class Function>
Function* from_c_library(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

Lack lack_so_far() {
  Lack now = lack;
  now.input = now.input || feof_unlocked(stdin) != 0;
  return now;
}

// The mode of `open` arrives in a register like any third argument. The C names are given to the assembler, as the C
// library's headers declare them otherwise. They are weak, so a program may use them for things of its own.
extern "C" {

std::FILE* gridscope_fopen(const char* path, const char* mode) {
  std::FILE* file = from_c_library<std::FILE*(const char*, const char*)>("fopen")(prepared_stream(path, mode), mode);
  if (file == nullptr && path != nullptr && mode[0] == 'r') std::strncpy(lack.file.data(), path, lack.file.size() - 1);
  return file;
}

/// `std::cin` reads this way once it is no longer kept in step with `stdin`.
ssize_t gridscope_read(int descriptor, void* into, std::size_t bytes) {
  const ssize_t count = syscall(SYS_read, descriptor, into, bytes);
  if (descriptor == STDIN_FILENO && count == 0 && bytes > 0) lack.input = true;
  return count;
}

std::FILE* gridscope_freopen(const char* path, const char* mode, std::FILE* stream) {
  return from_c_library<std::FILE*(const char*, const char*, std::FILE*)>("freopen")(prepared_stream(path, mode), mode,
                                                                                     stream);
}

int gridscope_openat(int folder, const char* path, int flags, mode_t mode) {
  return open_directly(folder, prepared(folder, path, flags), flags, mode);
}

int gridscope_open(const char* path, int flags, mode_t mode) { return gridscope_openat(AT_FDCWD, path, flags, mode); }

int gridscope_creat(const char* path, mode_t mode) { return gridscope_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

}  // extern "C"

asm(R"(.irp name, fopen, freopen, openat, open, creat
  .weak \name, \name\()64
  .set \name, gridscope_\name
  .set \name\()64, gridscope_\name
.endr
.weak read
.set read, gridscope_read)");

}  // namespace gridscope::runtime
