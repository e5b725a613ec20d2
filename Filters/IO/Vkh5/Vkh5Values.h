// The values of one array in a .vkh5 file: plain, encoded or in pieces. See docs/vkh5.md.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "core/Fills.h"
#include "source/Exchange.h"

namespace vkern::vkh5
{

/// How values without an encoding lie in a file. Either way, they read back as plain values.
enum class Packing : std::uint8_t
{
  None,
  Deflate // for one component only
};

/// Writes a source, which must not be empty. A source that is encoded, or joined from encoded ones,
/// keeps its encoding. Throws InputError for an encoding that the format does not have.
Object writeValues(
  const std::shared_ptr<const Source>& source, Plan& plan, Packing packing = Packing::None);

/// Does the same for an array of `shape` in pieces, which become one dataset if they can. Every
/// rank lists all pieces, and where they overlap the first counts. Collective.
Object writeValues(const std::vector<Piece>& pieces, const Shape& shape, const Ranks& ranks,
  Plan& plan, Packing packing);

/// Writes the decoded values of any such pieces as one dataset. Collective.
Object writePlain(const std::vector<Piece>& pieces, const Shape& shape, const Ranks& ranks,
  Plan& plan, Packing packing = Packing::None);
std::shared_ptr<const Source> readPlain(
  const h5::Dataset& dataset, const Index3& size, const Box& box);

/// Returns the part in `box` of an array of `size`, whose values stay in the file until they are
/// read. Throws InputError for anything that is not as writeValues() leaves it.
std::shared_ptr<const Source> readValues(const h5::Node& node, const Index3& size, const Box& box);

/// Reads all values of a source, and returns them interleaved.
Buffer expanded(const Source& source, const Progress& progress = {});

/// `owner` keeps the values alive.
template <class T>
Object writeRow(const T* values, Index count, const std::shared_ptr<const void>& owner, Plan& plan)
{
  const Components row =
    interleaved(const_cast<T*>(values), { scalarTypeOf<T>(), { count, 1, 1 } });
  return writeValues(
    std::make_shared<PlainSource>(row, std::const_pointer_cast<void>(owner)), plan);
}

template <class T>
Object writeRow(std::vector<T> values, Plan& plan)
{
  const auto kept = std::make_shared<std::vector<T>>(std::move(values));
  return writeRow(kept->data(), static_cast<Index>(kept->size()), kept, plan);
}

Buffer readRow(const h5::Node& node, ScalarType type, Index count);

inline constexpr const char* kPiecesEncoding = "Pieces";

/// Writes the pieces that are on this rank, each on its own.
Object writePieces(const std::vector<Piece>& pieces, Plan& plan, Packing packing);
std::shared_ptr<const Source> readPieces(const h5::Node& group, const Index3& size, const Box& box);

/// Returns the parts of the boxes that no earlier box has.
std::vector<std::vector<Box>> firstHeldOf(const std::vector<Box>& boxes);

/// Returns pieces without overlaps, in which the first piece counts.
std::vector<Piece> disjoint(const std::vector<Piece>& pieces);

/// Returns the box of each chunk, on the rank whose piece has its first value. The pieces must not
/// overlap.
std::vector<RankBox> chunksWithRanks(const ChunkGrid& grid, const std::vector<Piece>& pieces);

/// Returns whether the source, or any source that it is joined from, is encoded.
bool hasEncodedPart(const Source& source);

/// These write and read the attribute ValueType, which holds NumPy's name for a type.
void setType(Object& object, ScalarType type);
ScalarType typeOf(const h5::Node& node);

} // namespace vkern::vkh5
