// Gives every algorithm plain arrays while it executes, by means of PlainInputs.
#pragma once

class vtkAlgorithm;

namespace vkern
{

/// Installs a default executive that applies PlainInputs. The executive also serves a script's own
/// algorithms and the algorithms inside others, such as the writer that sends data to another rank.
void installPlainInputPipeline();

/// Applies PlainInputs through observers if `algorithm` has an executive of its own.
void keepInputsPlain(vtkAlgorithm* algorithm);

} // namespace vkern
