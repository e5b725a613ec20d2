#pragma once

#include "source/Piece.h"

namespace vkern
{

/// Pieces of several sources as one, without their blanks. Where there is none, it holds zeros.
class JoinedSource : public Source
{
public:
  /// The pieces must not overlap. One that is the whole is returned as it is.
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
  /// Null unless one piece has all of it.
  const Piece* holderOf(const Box& box) const;
  void gather(const Box& box, const Components& destination) const;

  std::vector<Piece> pieces_;
  Index grain_ = 1;
  Space space_ = Space::Host;
  bool hasHoles_;
};

/// What lies in `box`, of a source that lies at `origin`. It is returned as it is if it is the box.
std::shared_ptr<const Source> partOf(
  std::shared_ptr<const Source> whole, const Index3& origin, const Box& box);

/// The pieces that a source is joined from, or else all of it as one.
std::vector<Piece> piecesOf(const std::shared_ptr<const Source>& source);

} // namespace vkern
