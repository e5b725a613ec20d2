#include "runtime/JoinedSource.h"

namespace vkern
{

std::shared_ptr<const Source> JoinedSource::of(const Shape& shape, std::vector<Part> parts)
{
  if (parts.size() == 1 && parts.front().box.size == shape.size &&
    parts.front().source->shape().size == shape.size)
  {
    return parts.front().source;
  }
  return std::make_shared<JoinedSource>(shape, std::move(parts));
}

JoinedSource::JoinedSource(const Shape& shape, std::vector<Part> parts)
  : Source(shape)
  , parts_(std::move(parts))
{
  Index covered = 0;
  for (const Part& part : parts_)
  {
    grain_ = std::max(grain_, part.source->grain());
    covered += product(part.box.size);
  }
  hasHoles_ = covered < product(shape.size);
}

Index JoinedSource::storedBytes() const
{
  Index bytes = 0;
  for (const Part& part : parts_)
  {
    bytes += part.source->storedBytes();
  }
  return bytes;
}

double JoinedSource::bytesPerCoreSecond() const
{
  return kCopiedBytesPerCoreSecond; // the host decodes the parts anyway, so the GPU saves nothing
}

Components JoinedSource::read(const Box& box, Stage& stage) const
{
  return stage.input(
    shape().withSize(box.size), [&](const Components& values) { gather(box, values); });
}

void JoinedSource::readInto(const Box& box, Stage& /*stage*/, const Components& destination) const
{
  gather(box, destination);
}

void JoinedSource::gather(const Box& box, const Components& destination) const
{
  if (hasHoles_)
  {
    std::uint64_t zero = 0;
    copy(Components(destination.size(), { &zero, shape().type, box.size }), destination);
  }
  Stage host(Backend::Cpu);
  for (const Part& part : parts_)
  {
    if (const Box common = part.box.movedBy(part.origin).within(box); !common.isEmpty())
    {
      part.source->readInto(
        common.seenFrom(part.origin), host, crop(destination, common.seenFrom(box.origin)));
      host.finish();
    }
  }
}

std::shared_ptr<const Source> partOf(
  std::shared_ptr<const Source> whole, const Index3& origin, const Box& box)
{
  const Shape shape = whole->shape().withSize(box.size);
  return JoinedSource::of(shape,
    { { std::move(whole), box.seenFrom(origin), Box{ origin }.seenFrom(box.origin).origin } });
}

} // namespace vkern
