// Has HDF5 write the structure of a file whose chunks are written without it.
#pragma once

#include "IO/Hdf5.h"
#include "IO/InputFile.h"

namespace vkern::h5
{

/// Creates an HDF5 file in an empty file, or else adds to one. Until commit(), the earlier bytes
/// stay as they are, and a program that is killed during it leaves a Journal.
///
/// HDF5 never learns of a failed write, because it then cannot close the file, and crashes at exit.
class Output
{
public:
  /// A durable file also outlasts a loss of power, which costs some waits for the disk.
  Output(const std::string& path, bool isDurable);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  bool isNew() const;
  const Node& file() const { return *file_; }

  /// Calls `write` with the end of the file, from which on it may write chunks. It must not write
  /// through HDF5, and returns the new end.
  void addChunks(const std::function<Index(Index end)>& write);

  /// Gives a dataset one of those chunks.
  void place(const Dataset& dataset, const Dims& corner, const FileRange& chunk);

  /// No other node of the file may be left. Throws InputError if any write has failed.
  void commit();

  struct State;

private:
  Session session_;
  std::unique_ptr<State> state_;
  Id driver_;
  std::unique_ptr<Node> file_;
};

} // namespace vkern::h5
