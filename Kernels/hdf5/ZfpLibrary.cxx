// HDF5 takes one filter from each library. This second one offers the first one's ZFP decoder.
#include "hdf5/Library.h"

int H5PLget_plugin_type()
{
  return 0; // H5PL_TYPE_FILTER
}

const void* H5PLget_plugin_info()
{
  return volumekernels_zfp_filter();
}
