#include "sparse/Binning.h"
#include "sparse/DenseCombining.h"
#include "sparse/Dilation.h"
#include "sparse/Overlaying.h"

template struct vkern::sparse::MapKernels<vkern::kSpace>;
