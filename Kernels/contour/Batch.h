// Brings the values of some blocks to the kernels, and runs the steps on them.
#pragma once

#include "contour/Blocks.h"

namespace vkern::contour
{

/// The values that a visit needs: those of `box` that lie in some of its block's neighbours.
struct Need
{
  int block;
  std::uint32_t neighbours;
  Box box;
};
using Needs = std::vector<Need>;

/// The work on some blocks, on one stage.
struct Batch
{
  /// `common` describes the whole surface. The first `own` visits are those that are worked on.
  Batch(const Blocks& all, const Job& common, const std::vector<Visit>& visits, std::size_t own,
    Stage& onStage);

  /// These have an entry of `needs` for each of the own visits.
  Operand read(const Array& array, const Needs& needs) const;
  Flags read(const std::optional<Blanking>& blanking, const Needs& needs) const;

  /// Gives the job what the field's function needs, and the blanks of the points.
  void readField(const Needs& needs);

  template <class T>
  T* scratch(Index count) const
  {
    return static_cast<T*>(stage.scratch(count * Index{ sizeof(T) }));
  }

  /// Returns zeros for the kernels to overwrite, and calls `consume` with them when they are done.
  template <class T, class Consume>
  T* output(Index count, const Consume& consume) const
  {
    const Index bytes = count * Index{ sizeof(T) };
    void* written = stage.output(bytes, [=](void* host) { consume(static_cast<const T*>(host)); });
    stage.clear(written, bytes);
    return static_cast<T*>(written);
  }

  void run(Step step, Index items) const;

  const Blocks& blocks;
  Stage& stage;
  Job job;

private:
  const BlockValues* read(const BoxReader& reader, const Needs& needs) const;
};

} // namespace vkern::contour
