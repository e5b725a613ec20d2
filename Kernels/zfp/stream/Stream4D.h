// Decodes any box of a zfp stream of four dimensions. Nothing in the stream is trusted.
#pragma once

#include "encoding/PaddedBytes.h"
#include "zfp/stream/StreamHeader.h"

#include <vector>

namespace vkern::zfp
{

using Index4 = std::array<Index, 4>;

/// A box of a stream's values, and the host memory that receives them. Strides count values.
struct Window4D
{
  Index4 origin;
  Index4 size;
  Index4 stride;
  void* data;
};

/// Sees a stream as rows of blocks along x. It must not outlive its bytes. Its methods throw
/// InputError if the stream ends too early.
class Stream4D
{
public:
  /// Throws InputError for an invalid mode, or if even the shortest blocks would not fit.
  Stream4D(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format);

  /// Decodes a window on the calling thread, in one pass over the stream.
  void decode(const Window4D& window) const;

  /// Returns the rows that the window touches, and finds out where they start. The starts are kept,
  /// so that the stream is searched once for any number of windows.
  std::vector<Index> findRows(const Window4D& window);

  /// Decodes the window's part of a row that findRows() has returned. Threads may do so at once.
  void decodeRow(Index row, const Window4D& window) const { pass(row, starts_[row], &window); }

private:
  /// Decodes those blocks of a row that the window touches, if there is one. Returns the row's end.
  Index pass(Index row, Index start, const Window4D* window) const;

  Index lastRowOf(const Window4D& window) const;
  Index4 cornerOf(Index row) const;
  void require(bool isLongEnough) const;

  const PaddedBytes& bytes_;
  StreamFormat format_;
  Index3 rows_; // along y, z and w
  std::vector<Index> starts_;
};

} // namespace vkern::zfp
