// The groups and datasets that a .vkh5 file is to get. Each rank plans those of its own data, and
// the first rank merges and stores them.
#pragma once

#include "IO/Vkh5/Vkh5Chunks.h"
#include "hdf5/ChunkDecoding.h"
#include "pyramid/RangeTable.h"
#include "ranks/Ranks.h"

#include <list>
#include <optional>

namespace vkern::vkh5
{

struct Filter
{
  static Filter own(hdf5::Codec codec, const ChunkedShape& chunked);

  auto fields() { return std::tie(number, values); }

  H5Z_filter_t number = H5Z_FILTER_NONE;
  std::vector<unsigned> values{};
};

bool hasOwnFilter(const h5::Layout& layout, hdf5::Codec codec);

/// The bytes of a chunk, as the file has them.
struct MadeChunk
{
  explicit MadeChunk(Bytes bytes);
  explicit MadeChunk(PaddedBytes bytes);

  std::shared_ptr<const std::uint8_t> data;
  Index count;
  pyramid::RangeRecord ranges{};
};

/// Is called from several threads.
using ChunkMaker = std::function<MadeChunk(Index number, Stage& stage)>;

/// The chunks of a dataset that one rank can make.
struct Share
{
  auto fields() { return std::tie(rank, maker, numbers, checksums); }

  int rank = 0;
  Index maker = 0; // in that rank's Plan
  std::vector<Index> numbers{};

  /// Has an entry for each number if other shares may have the same chunks.
  std::vector<std::uint32_t> checksums{};
};

struct WrittenChunk
{
  auto fields() { return std::tie(number, place, checksum, ranges); }

  Index number = 0;
  FileRange place{};
  std::uint32_t checksum = 0;
  pyramid::RangeRecord ranges{};
};

/// What becomes of an object that several ranks have.
enum class Merging : std::uint8_t
{
  ByLink,   // Children with the same link are merged, and a dataset gets all shares.
  InTurn,   // The children of all ranks are numbered in one row.
  First,    // The first rank's counts.
  GivingWay // Any other kind of object has the say on attributes, as an empty grid has none to
            // keep.
};

struct Object
{
  bool isDataset() const { return !shares.empty(); }
  h5::Layout layout() const;

  /// These return null if there is none.
  Object* child(const std::string& name);
  const h5::Attribute* attribute(const std::string& name) const;

  /// Returns the text of an attribute that exists.
  std::string text(const std::string& name) const;

  Object& add(std::string name, Object object);

  /// Replaces any attribute of that name.
  void set(h5::Attribute attribute);

  template <class T>
  void set(const char* name, const T& value)
  {
    set(h5::Attribute::of(name, value));
  }

  /// Calls `visit` with this object, and then with all below it.
  void forEach(const std::function<void(Object&)>& visit);

  /// Adds what a later rank has in this place.
  void merge(Object other);

  /// Returns whether a dataset could take the shares of another.
  bool agreesWith(const Object& other) const;

  auto fields()
  {
    return std::tie(link, attributes, children, merging, chunked, filter, codingChecksum, shares,
      hasFacade, stored, used, sharedDataset);
  }

  std::string link;
  std::vector<h5::Attribute> attributes;
  std::list<Object> children;
  Merging merging = Merging::ByLink;

  ChunkedShape chunked{}; // of a dataset, or of a group's facade
  Filter filter;
  std::uint32_t codingChecksum = 0;
  std::vector<Share> shares;
  std::vector<WrittenChunk> chunks;

  /// Says that a group of an array has a dataset beside it, so that no other program misses it.
  bool hasFacade = false;

  Box stored; // These are the boxes of a piece.
  Box used;
  Index sharedDataset = -1;

  /// If this is set, the object is a hard link to that path.
  std::string sameAs;
};

/// Holds what a rank needs to make the chunks of its objects.
class Plan
{
public:
  explicit Plan(Ranks ranks)
    : ranks_(std::move(ranks))
  {
  }

  bool hasOtherRanks() const { return ranks_.areSeveral(); }

  /// Returns a dataset, of which this rank can make the chunks with those numbers.
  Object dataset(
    const ChunkedShape& chunked, Filter filter, std::vector<Index> numbers, ChunkMaker make);

  struct Maker
  {
    ChunkMaker make;
    bool needsChecksums;
  };
  std::vector<Maker> makers;

  /// A source of which pieces show only some boxes.
  struct Shared
  {
    std::shared_ptr<const Source> source;
    std::vector<Box> boxes;
  };
  std::vector<Shared> shared;

private:
  Ranks ranks_;
};

} // namespace vkern::vkh5
