#pragma once

#include "runtime/Source.h"

namespace vkern
{

/// Boxes of several sources as one. Where there is none, it holds zeros.
class JoinedSource : public Source
{
public:
  struct Part
  {
    std::shared_ptr<const Source> source;
    Box box;       // of the source
    Index3 origin; // where the source's first value lies in the whole
  };

  /// The parts must not overlap. One that is the whole is returned as it is.
  static std::shared_ptr<const Source> of(const Shape& shape, std::vector<Part> parts);

  JoinedSource(const Shape& shape, std::vector<Part> parts);

  Index grain() const override { return grain_; }
  Index storedBytes() const override;
  double bytesPerCoreSecond() const override;
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  void gather(const Box& box, const Components& destination) const;

  std::vector<Part> parts_;
  Index grain_ = 1;
  bool hasHoles_;
};

/// What lies in `box`, of a source that lies at `origin`. It is returned as it is if it is the box.
std::shared_ptr<const Source> partOf(
  std::shared_ptr<const Source> whole, const Index3& origin, const Box& box);

} // namespace vkern
