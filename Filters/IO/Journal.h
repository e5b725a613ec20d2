// Changes to a file that are first written to its end, so that a program can be killed at any time
// without leaving only some of them. docs/vkh5.md has the layout.
#pragma once

#include "IO/InputFile.h"
#include "core/ByteCursor.h"

#include <map>

namespace vkern
{

struct Journal
{
  /// Returns no changes unless the file ends in a whole journal.
  static Journal atEndOf(const InputFile& file);

  Bytes stored() const;

  /// Puts the changes into `bytes`, which hold `count` bytes of the file from `first` on.
  void applyTo(Index first, void* bytes, Index count) const;

  /// Holds the new bytes by their place in the file. They do not overlap.
  std::map<Index, Bytes> changes;
};

} // namespace vkern
