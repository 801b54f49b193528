// For LD_PRELOAD. As NFS does when a quota is exceeded, it fails the `close` of written files whose path
// holds the text in FAILING_CLOSE, once that many as FAILING_CLOSE_AFTER says have been closed.
#include <dlfcn.h>
#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace {

bool fails(int descriptor) {
  static long closed = 0;
  const char* text = std::getenv("FAILING_CLOSE");
  const char* spared = std::getenv("FAILING_CLOSE_AFTER");
  std::error_code is_no_file;
  const std::string path =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), is_no_file);
  return text != nullptr && path.find(text) != std::string::npos &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY &&
         ++closed > (spared != nullptr ? std::strtol(spared, nullptr, 10) : 0);
}

template <class File>
int close_with(const char* function, File file, int descriptor) {
  const bool is_failing = fails(descriptor);
  const int result = reinterpret_cast<int (*)(File)>(dlsym(RTLD_NEXT, function))(file);
  if (is_failing) errno = EDQUOT;
  return is_failing ? -1 : result;
}

}  // namespace

extern "C" int close(int descriptor) { return close_with("close", descriptor, descriptor); }
extern "C" int fclose(std::FILE* file) { return close_with("fclose", file, fileno(file)); }
