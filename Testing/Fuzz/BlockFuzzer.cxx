// The decoder, on any bits as blocks and on any patches that pass their check.
#include "Fuzz/Fuzzing.h"
#include "core/Error.h"
#include "zfp/stream/Chunks.h"

#include <numeric>

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  using namespace vkern;
  fuzzing::Input input(bytes, count);
  zfp::StreamFormat format{ static_cast<ScalarType>(input.below(4)), 1 + input.below(3) };
  for (int axis = 0; axis < format.dims; ++axis)
  {
    format.size[axis] = 1 + input.below(9);
  }
  const int limit = 1 + input.below(5000);
  const zfp::StreamMode modes[] = { { limit, limit }, { 1, limit }, {},
    { 1, zfp::StreamMode::kNoMostBits, 64, zfp::kLowestExponent - 1 } };
  format.mode = modes[input.below(4)];
  format.mode.precision -= input.below(64);
  format.mode.lowestExponent +=
    format.mode.lowestExponent < zfp::kLowestExponent ? 0 : input.below(2200);

  const Index blocks = product(zfp::blocksOf(format.size));
  try
  {
    zfp::Coding coding{ format.parameters() };
    zfp::CodedBlocks coded;
    if (isFloating(format.type) && !coding.parameters.isReversible && input.below(2))
    {
      coding.guarantee = zfp::ErrorGuarantee{ -1, 1, { 7 }, input.take<float>(),
        input.take<float>(), input.take<float>(), input.below(2) == 1 };
      std::vector<std::uint16_t> lengths(blocks);
      std::generate_n(
        lengths.begin(), std::min<Index>(blocks, 3), [&] { return input.below(700); });
      coded.patches =
        zfp::parsePatches(lengths, input.stream(std::accumulate(lengths.begin(), lengths.end(), 0)),
          0, format.type, format.dims);
    }
    coded.stream = zfp::parseBlocks(input.stream(blocks * 700), format);
    const Shape shape{ format.type, format.size };
    fuzzing::decodeSome(*zfp::joinChunks(shape, shape.type, { coding }, { shape.size, shape.size },
      { {}, shape.size }, [&](int, Index) -> const zfp::CodedBlocks& { return coded; }));
  }
  catch (const InputError&)
  {
    return 0;
  }
  return 0;
}
