<ServerManagerConfiguration>
  <ProxyGroup name="volume_kernels_files">
    <Proxy name="H5ZFPReader" class="vtkH5ZFPReader"
      base_proxygroup="volume_kernels_files" base_proxyname="Reader"/>
  </ProxyGroup>

  <ProxyGroup name="sources">
    <SourceProxy name="H5ZFPReader" label="H5 ZFP Reader" class="vtkVolumeKernelsSeriesReader"
      si_class="vtkSIMetaReaderProxy" file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesReader">
      <Documentation>
        Reads the datasets of an HDF5 file that were written through H5Z-ZFP.
      </Documentation>
      <SubProxy>
        <Proxy name="Reader" proxygroup="volume_kernels_files" proxyname="H5ZFPReader"/>
        <ExposedProperties>
          <Property name="PointArrayInfo"/>
          <Property name="PointArrayStatus"/>
          <Property name="Backend"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ReaderFactory extensions="h5 H5 hdf5 HDF5 h5.series" file_description="H5Z-ZFP Files"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
