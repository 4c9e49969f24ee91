#include "bench/python.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace g1 {

// NOLINTBEGIN(concurrency-mt-unsafe): the process has no other thread yet.
void become_python(std::span<const char* const> arguments) {
  const char* user_path = std::getenv("PYTHONPATH");
  const std::string before = user_path != nullptr && *user_path != '\0' ? std::string(user_path) + ':' : "";
  ::setenv("PYTHONPATH", (before + G1LAB_PYTHON_PATH).c_str(), 1);
  // Otherwise a file such as random.py in the working folder would stand in for the library's.
  ::setenv("PYTHONSAFEPATH", "1", 1);
  ::setenv("G1LAB", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);

  std::vector<std::string> words{G1LAB_PYTHON, "-m", "g1lab"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  ::execvp(argv.front(), argv.data());
  throw std::system_error(errno, std::generic_category(),
                          "cannot start " G1LAB_PYTHON " (the CMake variable G1LAB_PYTHON names the interpreter)");
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace g1
