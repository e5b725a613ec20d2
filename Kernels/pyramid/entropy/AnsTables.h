// Builds the tables of the entropy coder, which is tabled asymmetric numeral systems (tANS).
#pragma once

#include "pyramid/entropy/Frequencies.h"

namespace vkern::pyramid
{

/// Calls `visit` with each state of a table in rising order, its token, and the state that the
/// token comes from. For a token of frequency f, those count up from f.
template <class Visit>
constexpr void forEachState(int table, Visit visit)
{
  // A stride near the golden section spreads the states of each token evenly.
  constexpr int kStride = 159;
  int tokenAt[kStates] = {};
  int from[kMaxTokens] = {};
  for (int token = 0, state = 0; token < kMaxTokens; ++token)
  {
    from[token] = kFrequencies[table][token];
    for (int count = 0; count < from[token]; ++count, state = (state + kStride) % kStates)
    {
      tokenAt[state] = token;
    }
  }
  for (int state = 0; state < kStates; ++state)
  {
    visit(state, tokenAt[state], from[tokenAt[state]]++);
  }
}

/// Returns how many bits bring `state` up to kStates or more.
constexpr int bitsToNormalize(int state)
{
  int bits = 0;
  for (; state << bits < kStates; ++bits)
  {
  }
  return bits;
}

/// A residual's token stands for its leading two bits and their place. These return the leading
/// bits, and how many follow them.
constexpr int leadingBitsOf(int token)
{
  return token < 4 ? token : 2 + token % 2;
}

constexpr int followingBitsOf(int token)
{
  return token < 4 ? 0 : token / 2 - 1;
}

struct alignas(16) DecodingTables
{
  constexpr DecodingTables()
  {
    for (int table = 0; table < kTables; ++table)
    {
      const bool isOfResiduals = table < kFirstClassTable || table >= kFirstLabelTable;
      forEachState(table,
        [&](int state, int token, int from)
        {
          entries[table][state] = bitsToNormalize(from) |
            (isOfResiduals ? followingBitsOf(token) << 8 | leadingBitsOf(token) << 16
                           : token << 16) |
            static_cast<std::uint32_t>(from) << 23;
        });
    }
  }

  /// From the lowest byte on, an entry has the number of bits to read for the next state, and the
  /// number for the residual. Then come seven bits for the token or the residual's leading bits,
  /// and nine for the leading bits of the next state.
  std::uint32_t entries[kTables][kStates] = {};
};

struct alignas(16) EncodingTables
{
  struct alignas(8) Token
  {
    /// With the state added, bits 16 and up count the bits to write.
    std::int32_t bitCount = 0;

    /// With what is left of the state added, this is an index into `states`.
    std::int32_t start = 0;
  };

  struct Table
  {
    Token tokens[kMaxTokens];
    std::uint16_t states[kStates] = {};
  };

  constexpr EncodingTables()
  {
    for (int number = 0; number < kTables; ++number)
    {
      Table& table = tables[number];
      for (int token = 0, start = 0; token < kMaxTokens; ++token)
      {
        const int frequency = kFrequencies[number][token];
        const int most = frequency > 0 ? bitsToNormalize(frequency) : 0;
        table.tokens[token] = { (most << 16) - (frequency << most), start - frequency };
        start += frequency;
      }
      forEachState(number, [&](int state, int token, int from)
        { table.states[table.tokens[token].start + from] = kStates + state; });
    }
  }

  Table tables[kTables];
};

} // namespace vkern::pyramid
