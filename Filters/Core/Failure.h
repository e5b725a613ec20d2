// How the pipeline learns that a filter or a reader has failed, so that no writer saves the result.
#pragma once

class vtkAlgorithm;
class vtkInformation;

namespace vkern
{

/// Keeps track of a writer for as long as it lives.
void watchWriter(vtkAlgorithm* writer);

/// Returns whether a watched writer has made this request for data.
bool isFromWriter(vtkInformation* request);

/// Marks the outputs as ABORTED, which VTK hands on to every output downstream and which makes each
/// later request reach the algorithm again. Returns the value for RequestData() to return.
///
/// The value is 0 only for a watched writer that would ignore the mark, and which then does not
/// run. A view whose request has failed would keep its old data, even once the cause is mended.
int markAsFailed(vtkAlgorithm* algorithm, vtkInformation* request);

} // namespace vkern
