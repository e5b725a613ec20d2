#pragma once

#include "source/Piece.h"

namespace vkern
{

/// Reads pieces of several sources as one array, and ignores their blanks. Values that no piece
/// covers are zero.
class JoinedSource : public Source
{
public:
  /// The pieces must not overlap. If one piece is the whole array, this returns that piece's
  /// source.
  static std::shared_ptr<const Source> of(const Shape& shape, std::vector<Piece> pieces);

  JoinedSource(const Shape& shape, std::vector<Piece> pieces);

  const std::vector<Piece>& pieces() const { return pieces_; }

  Index grain() const override { return grain_; }
  Space space() const override { return space_; }
  Index storedBytes() const override;
  double bytesPerCoreSecond() const override;
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress) const override;

private:
  /// Returns the piece that contains all of `box`, or null.
  const Piece* holderOf(const Box& box) const;
  void gather(const Box& box, const Components& destination) const;

  std::vector<Piece> pieces_;
  Index grain_ = 1;
  Space space_ = Space::Host;
  bool hasHoles_;
};

/// Returns the part in `box` of a source that lies at `origin`. If the source fills exactly that
/// box, this returns the source itself.
std::shared_ptr<const Source> partOf(
  std::shared_ptr<const Source> whole, const Index3& origin, const Box& box);

/// Returns the pieces of a JoinedSource, or any other source as one piece.
std::vector<Piece> piecesOf(const std::shared_ptr<const Source>& source);

} // namespace vkern
