// Defines the exceptions that kernels throw.
#pragma once

#include <stdexcept>

namespace vkern
{

/// The request is wrong, and would fail the same way on any back end.
class InputError : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// An exact integer result does not fit in 64 bits.
class OverflowError : public InputError
{
public:
  OverflowError()
    : InputError("an integer result overflows 64 bits")
  {
  }
};

/// The GPU is absent, out of memory or broken. The CPU may still be able to do the work.
class DeviceError : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// The caller's progress function asked to stop.
class Aborted : public std::runtime_error
{
public:
  Aborted()
    : std::runtime_error("aborted")
  {
  }
};

} // namespace vkern
