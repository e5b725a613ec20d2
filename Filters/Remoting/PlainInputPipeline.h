// Puts PlainInputs around the executions of all algorithms.
#pragma once

class vtkAlgorithm;

namespace vkern
{

/// Makes an executive that does so the default one of the process. It thus also serves a script's
/// own algorithms and those inside others, such as the writer that sends data to another rank.
void installPlainInputPipeline();

/// Does the same through observers, for an algorithm that has another executive.
void keepInputsPlain(vtkAlgorithm* algorithm);

} // namespace vkern
