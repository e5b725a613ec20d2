// Reads attributes in all the forms that writers give them. An absent attribute has no values.
#pragma once

#include "IO/Hdf5.h"

#include <optional>

namespace vkern::h5zfp
{

/// Returns the type that holds the numbers of an HDF5 type, whatever their byte order.
std::optional<ScalarType> numberTypeOf(hid_t type);

bool hasAttribute(hid_t object, const char* name);

struct Numbers
{
  std::vector<double> values;
  ScalarType type = ScalarType::Float64;
};

/// Also takes numbers that were written as text.
Numbers numbersOf(hid_t object, const char* name);

/// These take strings of fixed and of variable length. The second returns the first string.
std::vector<std::string> textsOf(hid_t object, const char* name);
std::string textOf(hid_t object, const char* name);

/// Returns the words of all strings, which any of `separators` divide.
std::vector<std::string> wordsOf(hid_t object, const char* name, const char* separators);

/// Changes only ASCII letters, whatever the locale.
std::string inLowerCase(std::string text);

/// Returns the values of a dataset if they are strings.
std::vector<std::string> textsIn(hid_t dataset);

/// Returns the first dimension scale that is attached to each axis of a dataset.
std::vector<std::optional<h5::Id>> dimensionScalesOf(hid_t dataset);

} // namespace vkern::h5zfp
