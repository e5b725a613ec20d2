// Runs a fuzz target on the files of a folder, in a build without libFuzzer.
#include "Fuzz/Fuzzing.h"

#include <filesystem>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): that is how a test fails
{
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(argc > 1 ? argv[1] : "."))
  {
    std::cout << entry.path() << '\n' << std::flush;
    std::ifstream file(entry.path(), std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    ++count;
  }
  return count > 0 ? 0 : 1;
}
