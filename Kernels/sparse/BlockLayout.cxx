#include "sparse/BlockLayout.h"

#include "core/Error.h"
#include "core/Overlaps.h"

#include <string>

namespace vkern::sparse
{

BlockLayout::BlockLayout(const Box& voxels, int side)
  : domain(voxels)
{
  if (side != 4 && side != 8 && side != 16)
  {
    throw InputError("BlockSize is " + std::to_string(side) + ", but must be 4, 8 or 16.");
  }
  shift = __builtin_ctz(side);
  if (domain.isEmpty())
  {
    return;
  }
  blocks.origin = blockOf(domain.origin);
  const Index3 last = blockOf(plus(domain.origin, minus(domain.size, { 1, 1, 1 })));
  blocks.size = plus(minus(last, blocks.origin), { 1, 1, 1 });
  if (realProduct(blocks.size) * side * side * side > 0x1p62)
  {
    throw InputError("The domain of a sparse grid may hold at most 2^62 voxels. Use larger ones.");
  }
}

Box BlockLayout::voxelsOf(const Box& part) const
{
  return Box{
    cornerOf(flatten(part.origin, blocks.size)),
    { part.size[0] * side(), part.size[1] * side(), part.size[2] * side() }
  }.intersection(domain);
}

} // namespace vkern::sparse
