#include "IO/Hdf5Output.h"

#include "IO/Hdf5Driver.h"
#include "IO/Journal.h"
#include "IO/OutputFile.h"

#include <cstring>
#include <optional>

namespace vkern::h5
{

struct Output::State : DriverFile
{
  static State& of(const H5FD_t* file) { return *static_cast<State*>(const_cast<H5FD_t*>(file)); }

  State(const std::string& path, bool isDurable)
    : DriverFile{}
    , output(path)
    , isDurable(isDurable)
  {
    output.lock();
    if (output.bytes() > 0)
    {
      journal = Journal::atEndOf(InputFile(path));
    }
    if (!journal.changes.empty())
    {
      complete(output.bytes() - static_cast<Index>(journal.stored().size()));
    }
    written = earlierBytes = output.bytes();
  }

  /// Keeps the first failure from HDF5.
  template <class Work>
  herr_t quietly(Work work)
  {
    try
    {
      failure ? void() : work();
    }
    catch (...)
    {
      failure = std::current_exception();
    }
    return 0;
  }

  void write(Index first, const std::uint8_t* bytes, Index count)
  {
    constexpr Index kPageBytes = 4096;
    const Index end = first + count;
    while (first < std::min(end, earlierBytes))
    {
      const Index start = first / kPageBytes * kPageBytes;
      const Index length = std::min(kPageBytes, earlierBytes - start);
      const auto [page, isNew] = journal.changes.try_emplace(start, length);
      if (isNew)
      {
        output.read(start, page->second.data(), length);
      }
      const Index part = std::min(end, start + length) - first;
      std::memcpy(&page->second[first - start], bytes, part);
      first += part;
      bytes += part;
    }
    output.write(first, bytes, end - first);
  }

  void sync() const { isDurable ? output.sync() : void(); }

  /// Puts the journal's changes into their places, and then cuts the journal off.
  void complete(Index end)
  {
    for (const auto& [place, changed] : journal.changes)
    {
      output.write(place, changed.data(), static_cast<Index>(changed.size()));
    }
    sync();
    output.truncate(end);
    journal = {};
  }

  OutputFile output;
  bool isDurable;
  Index earlierBytes = 0;
  bool isCommitted = false;
  Journal journal;
  std::exception_ptr failure;

  /// HDF5 gets this room when it next asks for some for values, and its write to it is left out.
  std::optional<FileRange> placed;
};

namespace
{

using State = Output::State;

H5FD_t* openOutput(const char* /*path*/, unsigned flags, hid_t access, haddr_t /*limit*/)
{
  // HDF5 first tries without creating, to see whether it has the file open already.
  State* state = *static_cast<State* const*>(H5Pget_driver_info(access));
  return state->earlierBytes > 0 || (flags & H5F_ACC_CREAT) ? state : nullptr;
}

haddr_t allocateOutput(H5FD_t* opened, H5FD_mem_t kind, hid_t /*transfer*/, hsize_t count)
{
  State& file = State::of(opened);
  return file.placed && kind == H5FD_MEM_DRAW ? file.placed->first
                                              : (file.allocated += count) - count;
}

herr_t readOutput(H5FD_t* opened, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t address,
  std::size_t size, void* bytes)
{
  State& file = State::of(opened);
  const FileRange range{ static_cast<Index>(address), static_cast<Index>(size) };
  std::memset(bytes, 0, size);
  return file.quietly(
    [&]
    {
      file.output.read(range.first, bytes, range.count);
      file.journal.applyTo(range.first, bytes, range.count);
    });
}

herr_t writeOutput(H5FD_t* opened, H5FD_mem_t kind, hid_t /*transfer*/, haddr_t address,
  std::size_t size, const void* bytes)
{
  State& file = State::of(opened);
  const FileRange range{ static_cast<Index>(address), static_cast<Index>(size) };
  file.written = std::max<haddr_t>(file.written, address + size);
  return file.quietly(
    [&]
    {
      if (!file.placed || kind != H5FD_MEM_DRAW)
      {
        file.write(range.first, static_cast<const std::uint8_t*>(bytes), range.count);
      }
      else if (range.first != file.placed->first || range.count != file.placed->count)
      {
        throw std::logic_error("HDF5 has put a chunk elsewhere");
      }
    });
}

Id registerDriver()
{
  H5FD_class_t driver = driverNamed("VolumeKernels output", 1);
  driver.fapl_size = sizeof(State*);
  driver.open = openOutput;
  driver.close = [](H5FD_t*) { return 0; };
  driver.alloc = allocateOutput;
  driver.read = readOutput;
  driver.write = writeOutput;
  driver.query = [](const H5FD_t*, unsigned long* features) -> herr_t
  {
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA;
    return 0;
  };
  return { H5FDregister(&driver), "registering a driver" };
}

} // namespace

Output::Output(const std::string& path, bool isDurable)
  : state_(std::make_unique<State>(path, isDurable))
  , driver_(registerDriver())
{
  const Id access(H5Pcreate(H5P_FILE_ACCESS), "making properties");
  const State* opening = state_.get();
  check(H5Pset_driver(access, driver_, static_cast<const void*>(&opening)), "choosing a driver");
  // From this version on, all of HDF5's own structures have checksums.
  H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
  file_ = std::make_unique<Node>(isNew()
      ? H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creationProperties(H5P_FILE_CREATE), access)
      : H5Fopen(path.c_str(), H5F_ACC_RDWR, access),
    isNew() ? "creating it" : "opening it as HDF5");
}

Output::~Output()
{
  file_.reset();
  if (!state_->isCommitted)
  {
    State& state = *state_;
    state.failure = nullptr;
    state.quietly(
      [&]
      {
        state.output.bytes() > state.earlierBytes ? state.output.truncate(state.earlierBytes)
                                                  : void();
      });
  }
}

bool Output::isNew() const
{
  return state_->earlierBytes == 0;
}

void Output::addChunks(const std::function<Index(Index end)>& write)
{
  // A run that was killed may have left bytes that HDF5 does not know of.
  state_->allocated = write(std::max(static_cast<Index>(state_->allocated), state_->earlierBytes));
}

void Output::place(const Dataset& dataset, const Dims& corner, const FileRange& chunk)
{
  const std::uint8_t untouched = 0;
  state_->placed = chunk;
  const herr_t status = H5Dwrite_chunk(
    dataset.values(), H5P_DEFAULT, 0, dataset.positionOf(corner).data(), chunk.count, &untouched);
  state_->placed.reset();
  check(status, "writing");
}

void Output::commit()
{
  check(H5Fflush(*file_, H5F_SCOPE_LOCAL), "writing");
  file_.reset();
  State& state = *state_;
  if (state.failure)
  {
    std::rethrow_exception(state.failure);
  }
  const auto end = static_cast<Index>(state.allocated);
  state.output.truncate(std::max(end, state.earlierBytes));
  if (!state.journal.changes.empty())
  {
    const Bytes journal = state.journal.stored();
    state.sync();
    state.output.write(state.output.bytes(), journal.data(), static_cast<Index>(journal.size()));
    state.sync();
  }
  state.isCommitted = true;
  state.complete(end);
  state.output.close();
}

} // namespace vkern::h5
