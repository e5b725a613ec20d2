#include "Core/Execution.h"

#include "Arrays/Table.h"

#include <vtkAlgorithm.h>

namespace vkern
{

namespace
{

std::optional<std::string> ownProblemOf(const std::function<void()>& work)
{
  try
  {
    work();
    return std::nullopt;
  }
  catch (const FailedElsewhere&)
  {
    throw;
  }
  catch (const Aborted&)
  {
    return "";
  }
  catch (const DeviceError& error)
  {
    return std::string("Backend 'GPU' cannot run: ") + error.what() +
      ". Set Backend to 'Auto' or 'CPU'.";
  }
  catch (const std::bad_alloc&)
  {
    return "There is not enough memory. Select fewer arrays or a smaller volume.";
  }
  catch (const std::exception& error)
  {
    return error.what();
  }
}

} // namespace

std::optional<std::string> problemOf(const std::function<void()>& work, const Ranks& ranks)
{
  try
  {
    return ranks.agreeOnFailure(ownProblemOf([&] { shareMachines(ranks), work(); }));
  }
  catch (const FailedElsewhere& failure)
  {
    return failure.what();
  }
}

double checked(const std::string& property, double value, bool isValid, const std::string& rule)
{
  if (!isValid)
  {
    throw InputError(property + " is " + toText(value) + ", but must be " + rule + ".");
  }
  return value;
}

Backend usableBackend(int property)
{
  const Backend backend = enumOf(property, Backend::Cpu, "Backend must be 'Auto', 'GPU' or 'CPU'.");
  if (backend == Backend::Gpu && !gpu::whyUnavailable().empty())
  {
    throw DeviceError(gpu::whyUnavailable());
  }
  return backend;
}

Progress progressOf(vtkAlgorithm* algorithm)
{
  return [algorithm](double share)
  {
    algorithm->UpdateProgress(share);
    return !algorithm->GetAbortExecute();
  };
}

} // namespace vkern
