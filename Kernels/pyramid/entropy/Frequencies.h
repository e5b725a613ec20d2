// Holds the probabilities of all tokens, in 256ths. They are part of the file format.
//
// The counts were fitted to real volumes at bounds from 1e-2 to 1e-4 of their ranges. Every token
// that can occur in a table has at least one count.
#pragma once

#include <cstdint>

namespace vkern::pyramid
{

inline constexpr int kStateBits = 8;
inline constexpr int kStates = 1 << kStateBits;
inline constexpr int kMaxTokens = 18;

/// The tables come in this order. Runs.h says which one serves when.
inline constexpr int kFirstResidualTable = 0;
inline constexpr int kFirstClassTable = 18;
inline constexpr int kMaskFormTable = 25;
inline constexpr int kFirstNibbleTable = 26;
inline constexpr int kTables = 29;

// clang-format off
inline constexpr std::uint8_t kFrequencies[kTables][kMaxTokens] = {
  {   0, 248,   5,   3,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0,  86,  85,  85,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 240,  10,   6,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 246,   1,   1,   8,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 226,  19,  11,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 235,   6,   5,   7,   2,   1,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 194,  33,  29,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 204,  20,  18,   9,   2,   1,   1,   1,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 143,  50,  51,  12,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 163,  32,  31,  14,   9,   3,   1,   1,   1,   1,   0,   0,   0,   0,   0,   0,   0 },
  {   0,  92,  52,  52,  39,  14,   7,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0, 107,  44,  44,  27,  12,   8,   8,   2,   1,   1,   1,   1,   0,   0,   0,   0,   0 },
  {   0,  50,  39,  41,  55,  34,  29,   8,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0,  68,  36,  39,  39,  22,  23,  10,  11,   3,   1,   1,   1,   1,   1,   0,   0,   0 },
  {   0,  31,  22,  27,  38,  34,  50,  29,  25,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {   0,  48,  24,  28,  33,  24,  32,  19,  21,  12,   8,   2,   1,   1,   1,   1,   1,   0 },
  {  25,  23,  21,  20,  36,  32,  48,  28,  23,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  {  48,  29,  21,  18,  27,  21,  29,  18,  20,  11,   7,   2,   1,   1,   1,   1,   1,   0 },
  { 233,   1,   2,   2,   3,   1,   2,   1,   2,   1,   1,   1,   1,   1,   1,   1,   1,   1 },
  {  92,   1,   4,   7,  29,   1,  25,   1,  43,   2,  27,   6,  10,   3,   2,   1,   1,   1 },
  {  87,   3,   8,  17,  15,   1,  12,   2,  24,   9,  19,  22,  14,  12,   7,   2,   1,   1 },
  {  12,   8,   7,   5,   6,   2,  14,   6,  45,  18,  74,  20,  23,   8,   3,   3,   1,   1 },
  {  14,  15,   8,  15,   6,   4,  11,  10,  17,  27,  30,  48,  17,  21,   3,   7,   1,   2 },
  {  88,  16,   6,  65,  12,   1,   9,   1,  14,   4,  10,   9,   3,   6,   4,   2,   2,   4 },
  {   0,   7,   0,   0,  26,  12,  57,  31,  34,  21,  27,  10,  13,   4,   5,   3,   4,   2 },
  {  65,  42,  68,  81,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0 },
  { 166,  10,   8,   6,   5,  14,   1,   1,   4,   1,  12,   1,   2,   1,   1,  23,   0,   0 },
  { 190,  10,   8,   4,   7,   7,   1,   1,   7,   1,   6,   1,   3,   1,   1,   8,   0,   0 },
  { 140,  14,  14,   8,  13,  10,   3,   4,  13,   2,  10,   4,   6,   3,   3,   9,   0,   0 },
};
// clang-format on

} // namespace vkern::pyramid
