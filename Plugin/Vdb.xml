<!-- Left out of a build without OpenVDB.

  Some builds of ParaView have an OpenVDBReader and an OpenVDBWriter, which make a sparse grid dense.
  Of the proxies for an ending, ParaView takes the one whose name sorts first. Hence the names that
  begin with "Block". Python goes by the labels. -->
<ServerManagerConfiguration>
  <ProxyGroup name="volume_kernels_files">
    <Proxy name="SparseVDBReader" class="vtkSparseVDBReader"
      base_proxygroup="volume_kernels_files" base_proxyname="Reader">
      <IntVectorProperty name="Form" command="SetForm" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Volume"/>
          <Entry value="2" text="Boxes"/>
        </EnumerationDomain>
        <Documentation>
          The form of the sparse grid. Auto gives boxes only if an array of the volume could not be
          expanded in memory.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ActiveVoxelsOnly" command="SetActiveVoxelsOnly"
        number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Leave out the inactive voxels that differ from the background. A level set then has only
          its narrow band, and is missing elsewhere.
        </Documentation>
      </IntVectorProperty>
    </Proxy>

    <Proxy name="SparseVDBWriter" class="vtkSparseVDBWriter"
      base_proxygroup="volume_kernels_files" base_proxyname="File">
      <IntVectorProperty name="ValueType" command="SetValueType" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Float32"/>
          <Entry value="2" text="Original"/>
        </EnumerationDomain>
        <Documentation>
          Auto writes an array as float32 if that changes none of its values. Float32 rounds the
          other arrays too. Original keeps doubles and integers.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Scale" command="SetScale" number_of_elements="1"
        default_values="1">
        <Documentation>
          The factor for all lengths and positions, such as 1e6 to turn metres into micrometres.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FillValues" command="AddFillValue" clean_command="ClearFillValues"
        repeat_command="1" number_of_elements_per_command="1" number_of_elements="0"
        panel_visibility="advanced">
        <Documentation>
          Numbers that stand for a missing value, such as -9999. Their voxels are inactive.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="AutoFill" command="SetAutoFill" number_of_elements="1"
        default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Also take conventional sentinels, such as 1e20, as missing where they lie far beyond all
          other values.
        </Documentation>
      </IntVectorProperty>
    </Proxy>

    <Proxy name="NanoVDBWriter" class="vtkSparseVDBWriter"
      base_proxygroup="volume_kernels_files" base_proxyname="SparseVDBWriter">
      <IntVectorProperty name="Nano" command="SetNano" number_of_elements="1" default_values="1"/>
    </Proxy>
  </ProxyGroup>

  <ProxyGroup name="sources">
    <SourceProxy name="BlockSparseVDBReader" label="Sparse VDB Reader"
      class="vtkVolumeKernelsSeriesReader" si_class="vtkSIMetaReaderProxy"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesReader">
      <Documentation>
        Reads the grids of an OpenVDB or NanoVDB file as sparse arrays.
      </Documentation>
      <SubProxy>
        <Proxy name="Reader" proxygroup="volume_kernels_files" proxyname="SparseVDBReader"/>
        <ExposedProperties>
          <Property name="PointArrayInfo"/>
          <Property name="PointArrayStatus"/>
          <Property name="Form"/>
          <Property name="ActiveVoxelsOnly"/>
          <Property name="Backend"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ReaderFactory extensions="vdb VDB nvdb NVDB vdb.series nvdb.series"
          file_description="OpenVDB and NanoVDB Sparse Grids"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="writers">
    <WriterProxy name="SparseVDBWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes the arrays of an image as OpenVDB grids.
      </Documentation>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="SparseVDBWriter"/>
        <ExposedProperties>
          <Property name="ValueType"/>
          <Property name="Scale"/>
          <Property name="FillValues"/>
          <Property name="AutoFill"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="vdb VDB" file_description="OpenVDB Sparse Grids"/>
      </Hints>
    </WriterProxy>

    <!-- It takes only what it can save, so that other meshes still reach ParaView's own writer. -->
    <WriterProxy name="BlockSparseVDBWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="writers" base_proxyname="SparseVDBWriter" supports_parallel="1">
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never" override="1">
        <ImageOrBoxesDomain name="input_type"/>
      </InputProperty>
    </WriterProxy>

    <WriterProxy name="NanoVDBWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes the arrays of an image as NanoVDB grids.
      </Documentation>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="NanoVDBWriter"/>
        <ExposedProperties>
          <Property name="ValueType"/>
          <Property name="Scale"/>
          <Property name="FillValues"/>
          <Property name="AutoFill"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="nvdb NVDB" file_description="NanoVDB Sparse Grids"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
