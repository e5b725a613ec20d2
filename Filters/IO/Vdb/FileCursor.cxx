#include "IO/Vdb/FileCursor.h"

#include "core/Error.h"

namespace vkern::vdb
{
namespace
{

// A window of this size stays in the cache, and takes longer to copy than to ask for.
constexpr Index kWindowBytes = 64 << 10;
constexpr Index kLongestText = 64 << 10;

constexpr const char* kPastEnd = "it is cut short or damaged, as its data would reach past its end";

} // namespace

void requireSound(bool isSound, const char* fault)
{
  if (!isSound)
  {
    throw InputError(std::string("it is damaged: ") + fault);
  }
}

FileCursor::FileCursor(std::shared_ptr<const InputFile> file, const FileRange& range)
  : file_(std::move(file))
  , range_(range)
{
}

FileCursor::FileCursor(const Storage<std::byte>& bytes)
  : range_{ 0, bytes.count() }
  , window_(bytes)
  , held_(range_)
{
}

FileCursor FileCursor::at(Index position) const
{
  FileCursor other = file_ ? FileCursor(file_, range_) : FileCursor(window_);
  other.seek(position);
  return other;
}

void FileCursor::seek(Index position)
{
  if (position < 0 || position > size())
  {
    throw InputError(kPastEnd);
  }
  position_ = position;
}

void FileCursor::skip(Index count)
{
  seek(count < 0 || count > size() ? -1 : position_ + count);
}

const std::byte* FileCursor::takeBytes(Index count)
{
  const Index first = position_;
  skip(count);
  if (first < held_.first || position_ > held_.first + held_.count)
  {
    const Index wanted = std::min(std::max(count, kWindowBytes), size() - first);
    window_ = wanted > window_.count() ? Storage<std::byte>(Space::Host, wanted) : window_;
    held_ = {};
    file_->read(range_.first + first, window_.data(), wanted);
    held_ = { first, wanted };
  }
  return window_.data() + (first - held_.first);
}

std::string FileCursor::takeText(Index count)
{
  requireSound(count <= kLongestText, "a name is too long");
  const auto* text = reinterpret_cast<const char*>(takeBytes(count));
  return { text, std::find(text, text + count, '\0') };
}

} // namespace vkern::vdb
