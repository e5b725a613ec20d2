// Encoded arrays of which the grids in a .vkh5 file show only parts. Each is stored once, with just
// the chunks that those parts touch.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "source/Piece.h"

namespace vkern::vkh5
{

/// Names the group of those datasets, and the Encoding of a piece whose values lie in one.
inline constexpr const char* kSharedEncoding = "Shared";

/// The attribute of such a piece with the number of its dataset.
inline constexpr const char* kSharedDataset = "Dataset";

/// Writes a piece whose encoding has writeParts().
Object writeShared(const Piece& piece, Plan& plan);

/// Returns the datasets of this rank, in the order that its pieces' numbers refer to.
std::vector<Object> writeSharedDatasets(Plan& plan);

/// Adds a rank's datasets to those of the earlier ranks, and makes its `pieces` refer to them.
/// Parts of one array get one dataset.
void mergeShared(std::vector<Object> own, Object& pieces, std::vector<Object>& all);

/// Leaves out the datasets to which no piece refers, and numbers the others from `first` on.
void numberShared(std::vector<Object>& all, Object& pieces, Index first);

h5::Dataset sharedDatasetOf(const h5::Node& group);

} // namespace vkern::vkh5
