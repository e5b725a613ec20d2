#include "scan/Carries.h"

#include "scan/Scanners.h"

#include <cstring>

namespace vkern::reduce
{
namespace
{

namespace scalar = VKERN_TARGET_NAMESPACE;

/// The states of a tile's lines, as the stage's kernels have them.
class TileStates
{
public:
  TileStates(const Lines& lines, const Stage& stage)
    : lines_(lines)
    , space_(stage.space())
  {
    dispatch(space_, [&](auto target) { width_ = linesPerStateOn<decltype(target)::value>(); });
    scalar::visitScanner(
      lines, [&](auto kind) { words_ = sizeof(typename decltype(kind)::template State<1>) / 8; });
  }

  Shape shape() const
  {
    return { ScalarType::UInt64, { roundUp(lines_.count(), width_) * words_, 1, 1 } };
  }
  Components at(void* memory) const { return interleaved(memory, shape(), space_); }

  /// Calls `visit` with each word of a copy on the host, and with its place in the lines' result.
  template <class Visit>
  void forEachWord(void* copy, Visit visit) const
  {
    for (Index line = 0; line < lines_.count(); ++line)
    {
      auto* own =
        static_cast<std::uint64_t*>(copy) + line / width_ * width_ * words_ + line % width_;
      auto* passed = lines_.result.at<std::uint64_t>(lines_.startOf(line));
      for (Index word = 0; word < words_; ++word)
      {
        visit(own[word * width_], passed[word]);
      }
    }
  }

private:
  Lines lines_;
  Space space_;
  Index width_ = 1;
  Index words_ = 1;
};

template <class State>
void accumulate(const CrossRankLines& crossRank, const std::vector<RankBox>& parts, bool areRunning)
{
  const Index components = static_cast<Index>(parts.front().values.size()) / kStateWords;
  std::vector<State> states(product(crossRank.ownBundle().size) * components);
  for (const RankBox& part : parts)
  {
    crossRank.forEachState(part,
      [&](std::uint64_t* words, Index number)
      {
        State own;
        std::memcpy(static_cast<void*>(&own), words, sizeof(own));
        std::memcpy(words, &states[number], sizeof(own));
        areRunning ? void(states[number] = own) : states[number].add(own);
      });
  }
}

} // namespace

void takeOver(const Lines& lines, Stage& stage)
{
  const TileStates states(lines, stage);
  const auto fill = [&](void* host)
  {
    std::memset(host, 0, states.shape().bytes());
    states.forEachWord(host, [](std::uint64_t& own, std::uint64_t passed) { own = passed; });
  };
  stage.copy(states.at(stage.input(states.shape().bytes(), fill)), states.at(lines.states));
}

void handOver(const Lines& lines, Stage& stage)
{
  const TileStates states(lines, stage);
  const auto consume = [states](void* host)
  { states.forEachWord(host, [](std::uint64_t own, std::uint64_t& passed) { passed = own; }); };
  stage.copy(states.at(lines.states), states.at(stage.output(states.shape().bytes(), consume)));
}

void findCarries(CrossRankLines& crossRank, const Lines& kind, bool isReversed, bool areRunning,
  const std::vector<RankBox>& totals, const std::vector<RankBox>& carries)
{
  std::vector<RankBox> parts = crossRank.collect(totals);
  if (isReversed)
  {
    std::reverse(parts.begin(), parts.end());
  }
  if (!parts.empty())
  {
    scalar::visitScanner(kind, [&](auto found)
      { accumulate<typename decltype(found)::template State<1>>(crossRank, parts, areRunning); });
  }
  crossRank.sendBack(carries);
}

} // namespace vkern::reduce
