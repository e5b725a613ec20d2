// HDF5 takes one filter from each library. This second one offers the first one's ZFP decoder.
#pragma GCC visibility push(default)
extern "C"
{
  // NOLINTBEGIN(readability-identifier-naming): These are C functions, and HDF5 names its own.

  const void* volumekernels_zfp_filter();

  int H5PLget_plugin_type()
  {
    return 0; // H5PL_TYPE_FILTER
  }

  const void* H5PLget_plugin_info()
  {
    return volumekernels_zfp_filter();
  }

  // NOLINTEND(readability-identifier-naming)
}
#pragma GCC visibility pop
