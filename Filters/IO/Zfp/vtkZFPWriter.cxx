#include "IO/Zfp/vtkZFPWriter.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/AtomicFile.h"
#include "IO/Zfp/StreamParts.h"
#include "zfp/block/BitCopy.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkZFPWriter);

void vtkZFPWriter::WriteTo(const std::string& path, vtkDataObject* data)
{
  namespace zfp = vkern::zfp;
  const vkern::DistributedBlocks grids = vkern::requireGrids(data, vkern::allRanks());
  const vkern::StreamParts parts = vkern::streamPartsOf(
    data, grids, vkern::selectArray(grids, this, 0, "Array"), vkern::progressOf(this));
  const zfp::StreamHeader header =
    this->Header ? zfp::StreamHeader::of(parts.format) : zfp::StreamHeader{};
  if (grids.ranks().rank() > 0)
  {
    zfp::forEachStretch(parts.here, parts.size, grids.ranks(), {});
    return;
  }
  vkern::writeStream(path,
    [&](std::ostream& file)
    {
      // Only the word that the last stretch began waits for the next.
      std::vector<zfp::StreamWord> words(std::begin(header.words), std::end(header.words));
      vkern::Index bits = header.bits;
      const auto flush = [&](vkern::Index count)
      {
        file.write(reinterpret_cast<const char*>(words.data()),
          count * vkern::Index{ sizeof(zfp::StreamWord) });
      };
      zfp::forEachStretch(parts.here, parts.size, grids.ranks(),
        [&](const zfp::RecordList& blocks)
        {
          words.resize(zfp::bytesWithSpare(bits + blocks.bits()) / sizeof(zfp::StreamWord));
          zfp::appendBits(words.data(), bits, blocks.words(), 0, blocks.bits());
          bits += blocks.bits();
          flush(bits / zfp::kStreamWordBits);
          words.front() = words[bits / zfp::kStreamWordBits];
          bits %= zfp::kStreamWordBits;
        });
      flush(bits > 0 ? 1 : 0);
    });
}
