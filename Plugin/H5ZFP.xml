<ServerManagerConfiguration>
  <ProxyGroup name="volume_kernels_files">
    <Proxy name="H5ZFPReader" class="vtkH5ZFPReader"
      base_proxygroup="volume_kernels_files" base_proxyname="Reader">
      <IntVectorProperty name="TimeAxis" command="SetTimeAxis" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="First"/>
          <Entry value="2" text="None"/>
        </EnumerationDomain>
        <Documentation>
          The axis of each dataset that counts time steps. Auto goes by the names and the number of
          the axes.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ComponentAxis" command="SetComponentAxis" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Last"/>
          <Entry value="2" text="None"/>
        </EnumerationDomain>
        <Documentation>
          The axis of each dataset that holds the components of a vector. Auto goes by the names and
          the lengths of the axes.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ReadCoordinates" command="SetReadCoordinates" number_of_elements="1"
        default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Place points and time steps at the file's coordinates, and not at their indices.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaskAndScale" command="SetMaskAndScale" number_of_elements="1"
        default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give NaN for _FillValue and missing_value, and apply scale_factor and add_offset.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="TimeUnits" command="SetTimeUnits" number_of_elements="1"
        default_values="" panel_visibility="advanced">
        <Documentation>
          Convert times to these units, such as "days since 2000-01-01". By default they are those
          of the first file.
        </Documentation>
      </StringVectorProperty>
    </Proxy>
  </ProxyGroup>

  <ProxyGroup name="sources">
    <SourceProxy name="H5ZFPReader" label="H5 ZFP Reader" class="vtkVolumeKernelsSeriesReader"
      si_class="vtkSIMetaReaderProxy" file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesReader">
      <Documentation>
        Reads an HDF5 or NetCDF-4 file that was written through H5Z-ZFP, with its coordinates, time
        steps and missing values.
      </Documentation>
      <SubProxy>
        <Proxy name="Reader" proxygroup="volume_kernels_files" proxyname="H5ZFPReader"/>
        <ExposedProperties>
          <Property name="PointArrayInfo"/>
          <Property name="PointArrayStatus"/>
          <Property name="TimeAxis"/>
          <Property name="ComponentAxis"/>
          <Property name="ReadCoordinates"/>
          <Property name="MaskAndScale"/>
          <Property name="TimeUnits"/>
          <Property name="Backend"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ReaderFactory file_description="HDF5 and NetCDF-4 Files with ZFP"
          extensions="h5 H5 hdf5 HDF5 hdf HDF he5 HE5 nc NC nc4 NC4 nxs NXS h5.series nc.series"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
