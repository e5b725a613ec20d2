#include "source/JoinedSource.h"

namespace vkern
{

std::shared_ptr<const Source> JoinedSource::of(const Shape& shape, std::vector<Piece> pieces)
{
  if (pieces.size() == 1 && pieces.front().box.size == shape.size &&
    pieces.front().values->shape().size == shape.size)
  {
    return pieces.front().values;
  }
  return std::make_shared<JoinedSource>(shape, std::move(pieces));
}

JoinedSource::JoinedSource(const Shape& shape, std::vector<Piece> pieces)
  : Source(shape)
  , pieces_(std::move(pieces))
{
  Index covered = 0;
  for (const Piece& piece : pieces_)
  {
    grain_ = std::max(grain_, piece.values->grain());
    space_ = std::max(space_, piece.values->space());
    covered += product(piece.box.size);
  }
  hasHoles_ = covered < product(shape.size);
}

Index JoinedSource::storedBytes() const
{
  return sumOf(pieces_, [](const Piece& piece) { return piece.values->storedBytes(); });
}

double JoinedSource::bytesPerCoreSecond() const
{
  // The host decodes what spans several pieces, and there the GPU saves nothing.
  return pieces_.size() == 1 ? pieces_.front().values->bytesPerCoreSecond()
                             : kCopiedBytesPerCoreSecond;
}

Components JoinedSource::read(const Box& box, Stage& stage) const
{
  if (const Piece* holder = holderOf(box))
  {
    return holder->values->read(box.relativeTo(holder->origin), stage);
  }
  if (space_ == Space::Device && stage.space() == Space::Device && !hasHoles_)
  {
    Components values = stage.scratch(shape().withSize(box.size));
    for (const Piece& piece : pieces_)
    {
      if (const Piece part = piece.intersection(box); !part.box.isEmpty())
      {
        stage.copy(
          part.values->read(part.box, stage), crop(values, part.placed().relativeTo(box.origin)));
      }
    }
    return values;
  }
  return stage.input(
    shape().withSize(box.size), [&](const Components& values) { gather(box, values); });
}

void JoinedSource::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  const Piece* holder = holderOf(box);
  holder ? holder->values->readInto(box.relativeTo(holder->origin), stage, destination)
         : gather(box, destination);
}

Backend JoinedSource::expand(
  const Box& part, const Components& destination, Backend backend, const Progress& progress) const
{
  // A piece's own tiles fit its stored form, which may lie at any offset.
  const Piece* holder = holderOf(part);
  return holder
    ? holder->values->expand(part.relativeTo(holder->origin), destination, backend, progress)
    : Source::expand(part, destination, backend, progress);
}

const Piece* JoinedSource::holderOf(const Box& box) const
{
  const auto found = std::find_if(pieces_.begin(), pieces_.end(),
    [&](const Piece& piece) { return piece.placed().contains(box); });
  return found == pieces_.end() || box.isEmpty() ? nullptr : &*found;
}

void JoinedSource::gather(const Box& box, const Components& destination) const
{
  if (hasHoles_)
  {
    std::uint64_t zero = 0;
    copy(Components(destination.size(), { &zero, shape().type, box.size }), destination);
  }
  Stage host(Backend::Cpu);
  for (const Piece& piece : pieces_)
  {
    if (const Box common = piece.placed().intersection(box); !common.isEmpty())
    {
      piece.values->readInto(
        common.relativeTo(piece.origin), host, crop(destination, common.relativeTo(box.origin)));
      host.finish();
    }
  }
}

std::shared_ptr<const Source> partOf(
  std::shared_ptr<const Source> whole, const Index3& origin, const Box& box)
{
  const Shape shape = whole->shape().withSize(box.size);
  return JoinedSource::of(
    shape, { Piece{ std::move(whole), box.relativeTo(origin), origin }.relativeTo(box.origin) });
}

std::vector<Piece> piecesOf(const std::shared_ptr<const Source>& source)
{
  const auto* joined = dynamic_cast<const JoinedSource*>(source.get());
  return joined ? joined->pieces() : std::vector<Piece>{ { source } };
}

} // namespace vkern
