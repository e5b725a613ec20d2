// Beside GoogleTest's own options, --simd=avx2 and --simd=baseline hold the CPU to that target.
#include "exec/Dispatch.h"

#include <gtest/gtest.h>

int main(int argc, char** argv)
{
  testing::InitGoogleTest(&argc, argv);
  const std::string option = argc > 1 ? argv[1] : "";
  if (!option.empty())
  {
    const auto target = option == "--simd=avx2" ? vkern::Target::Avx2 : vkern::Target::Baseline;
    vkern::limitCpuTarget(target);
    if (vkern::cpuTarget() != target)
    {
      std::cout << "[  SKIPPED ] this CPU cannot run " << option << '\n';
      return 0;
    }
  }
  return RUN_ALL_TESTS();
}
