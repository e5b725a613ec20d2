// Declares the kernels of the codec. Each runs all steps for every chunk of a job.
#pragma once

#include "exec/Dispatch.h"
#include "pyramid/format/Coding.h"
#include "pyramid/format/Constants.h"
#include "pyramid/format/Job.h"

namespace vkern::pyramid
{

template <Target>
void encodeOn(const Job& job, const Coding& coding, gpu::Stream stream);

template <Target>
void decodeOn(const Job& job, const Coding& coding, gpu::Stream stream);

/// Calls `work` with the constants of `coding`, and the job's number of axes as a type.
template <class Work>
void withConstants(const Job& job, const Coding& coding, Work work)
{
  const auto withAxes = [&](const auto& constants)
  {
    job.geometry.dims == 3     ? work(constants, std::integral_constant<int, 3>())
      : job.geometry.dims == 2 ? work(constants, std::integral_constant<int, 2>())
                               : work(constants, std::integral_constant<int, 1>());
  };
  coding.isWide ? withAxes(Constants<double>(coding)) : withAxes(Constants<float>(coding));
}

/// Returns whether the job can take the short way through chunks whose steps are not halved.
template <class Real>
bool isPlain(const Job& job, const Constants<Real>& constants)
{
  const auto isNative = [](const View& view)
  { return view.data == nullptr || view.type == scalarTypeOf<Real>(); };
  return constants.isPlain() && isNative(job.values) && isNative(job.decoded);
}

/// The short way is compiled only for these, which are most arrays.
template <class Real, int Dims>
inline constexpr bool kHasPlainKernel = Dims == 3 || (Dims == 2 && sizeof(Real) == 4);

} // namespace vkern::pyramid
