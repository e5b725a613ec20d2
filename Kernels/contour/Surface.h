// Finds where a level set crosses its blocks, and counts its points and cells.
#pragma once

#include "contour/Batch.h"

namespace vkern::contour
{

class Surface
{
public:
  /// What the surface has in one block.
  struct Patch
  {
    PlaneStarts starts;
    Reach reach;
    Box box; // around the lower ends of its edges and the lowest corners of its cells
    Index firstPoint = 0;
    Index firstCell = 0;

    Index points() const { return starts.points[kSide]; }
    Index cells() const { return starts.cells[kSide]; }
  };

  /// Runs on Gpu or Cpu. The blocks must outlive the surface.
  Surface(const Blocks& blocks, const CaseTable& cases, Backend backend, const Progress& progress);

  const Blocks& blocks() const { return *blocks_; }
  Backend backend() const { return backend_; }
  const Job& job() const { return job_; }
  Index pointCount() const { return pointCount_; }
  Index cellCount() const { return cellCount_; }

  /// Returns null if the surface has nothing in the block, which may be -1.
  const Patch* patchIn(int block) const { return block < 0 ? nullptr : states_[block].patch.get(); }

  /// Returns the part of a visit that does not depend on the counts.
  Visit visitOf(int block) const;

  /// Returns about how much of the GPU's workspace it takes to read a block of the field once more.
  Index deviceBytesToReread(int block) const;

private:
  struct State
  {
    bool isClassified = false;
    bool hasGaps = false;
    std::unique_ptr<Patch> patch;
  };
  using Numbers = std::vector<int>;

  void describeJob(const CaseTable& cases, Stage& stage);
  Row* newMasks(Stage& stage);

  template <class T>
  const T* keptCopyOf(const std::vector<T>& items, Stage& stage);

  void forEachBatch(const Numbers& blocks, Index deviceBytesPerBlock, const Progress& progress,
    const std::function<void(const Numbers&, Batch&)>& work) const;
  void classify(const Numbers& blocks, const Progress& progress);
  void count(const Numbers& blocks);
  std::unique_ptr<Patch> patchOf(int block, const PlaneCount* planes) const;
  void classifyCorners(const Progress& progress);

  const Blocks* blocks_;
  Backend backend_;
  Index fieldBytes_ = 0;    // of the GPU's workspace, to read a block
  bool keepsField_ = false; // on the GPU, once it has been read
  Job job_;
  std::vector<Buffer> memory_; // to which the job points
  std::vector<State> states_;
  Index pointCount_ = 0;
  Index cellCount_ = 0;
};

} // namespace vkern::contour
