#include "exec/Copy.h"

#include "exec/CopyKernels.h"

#include <cstring>

namespace vkern
{
namespace
{

template <class T>
void copyRow(const T* from, Index fromStride, T* to, Index toStride, Index count)
{
  if (fromStride == 1 && toStride == 1)
  {
    copyBytes(to, from, count * Index{ sizeof(T) });
    return;
  }
  for (Index x = 0; x < count; ++x)
  {
    to[x * toStride] = from[x * fromStride];
  }
}

void copyView(const View& from, const View& to)
{
  visit(from.type, [&](auto zero)
    { forEachRow<decltype(zero), decltype(zero)>(from, to, copyRow<decltype(zero)>); });
}

} // namespace

void copyBytes(void* to, const void* from, Index bytes)
{
  constexpr Index kFewestStreamed = 4096;
  if (bytes < kFewestStreamed)
  {
    std::memcpy(to, from, bytes);
    return;
  }
  dispatchOnCpu([&](auto target) { streamBytesOn<decltype(target)::value>(to, from, bytes); });
}

void copy(const Components& from, const Components& to)
{
  if (from.front().space != Space::Host || to.front().space != Space::Host)
  {
    throw InputError("only arrays in host memory can be copied");
  }
  if (isInterleaved(from) && isInterleaved(to))
  {
    copyView(asOneComponent(from), asOneComponent(to));
    return;
  }
  for (std::size_t component = 0; component < from.size(); ++component)
  {
    copyView(from[component], to[component]);
  }
}

} // namespace vkern
