<!-- Left out of a build without OpenVDB. -->
<ServerManagerConfiguration>
  <ProxyGroup name="volume_kernels_files">
    <Proxy name="SparseVDBWriter" class="vtkSparseVDBWriter"
      base_proxygroup="volume_kernels_files" base_proxyname="File"/>

    <Proxy name="NanoVDBWriter" class="vtkSparseVDBWriter"
      base_proxygroup="volume_kernels_files" base_proxyname="File">
      <IntVectorProperty name="Nano" command="SetNano" number_of_elements="1" default_values="1"/>
    </Proxy>
  </ProxyGroup>

  <ProxyGroup name="writers">
    <WriterProxy name="SparseVDBWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes the active voxels of the sparse arrays as OpenVDB grids.
      </Documentation>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="SparseVDBWriter"/>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="vdb VDB" file_description="OpenVDB Sparse Grids"/>
      </Hints>
    </WriterProxy>

    <WriterProxy name="NanoVDBWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes the active voxels of the sparse arrays as NanoVDB grids.
      </Documentation>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="NanoVDBWriter"/>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="nvdb NVDB" file_description="NanoVDB Sparse Grids"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
