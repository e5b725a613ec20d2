<ServerManagerConfiguration>
  <!-- The readers and writers of single files, and what makes series of them. -->
  <ProxyGroup name="volume_kernels_files">
    <Proxy name="File">
      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
        panel_visibility="never"/>
    </Proxy>

    <Proxy name="Reader" base_proxygroup="volume_kernels_files" base_proxyname="File">
      <IntVectorProperty name="Backend" command="SetBackend" number_of_elements="1"
        default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="GPU"/>
          <Entry value="2" text="CPU"/>
        </EnumerationDomain>
        <Documentation>
          Where to decode.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="PointArrayInfo" command="GetPointDataArraySelection"
        number_of_elements_per_command="2" information_only="1" si_class="vtkSIDataArraySelectionProperty"/>
      <StringVectorProperty name="PointArrayStatus" command="GetPointDataArraySelection"
        information_property="PointArrayInfo" number_of_elements_per_command="2" element_types="2 0"
        repeat_command="1" si_class="vtkSIDataArraySelectionProperty">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties>
            <Property function="ArrayList" name="PointArrayInfo"/>
          </RequiredProperties>
        </ArraySelectionDomain>
        <Documentation>
          The point arrays to read.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="CellArrayInfo" command="GetCellDataArraySelection"
        number_of_elements_per_command="2" information_only="1" si_class="vtkSIDataArraySelectionProperty"/>
      <StringVectorProperty name="CellArrayStatus" command="GetCellDataArraySelection"
        information_property="CellArrayInfo" number_of_elements_per_command="2" element_types="2 0"
        repeat_command="1" si_class="vtkSIDataArraySelectionProperty">
        <ArraySelectionDomain name="array_list">
          <RequiredProperties>
            <Property function="ArrayList" name="CellArrayInfo"/>
          </RequiredProperties>
        </ArraySelectionDomain>
        <Documentation>
          The cell arrays to read.
        </Documentation>
      </StringVectorProperty>
    </Proxy>

    <Proxy name="SeriesReader">
      <StringVectorProperty name="FileNameInfo" command="GetCurrentFileName" information_only="1">
        <SimpleStringInformationHelper/>
      </StringVectorProperty>
      <StringVectorProperty name="FileName" command="AddFileName" clean_command="RemoveAllFileNames"
        information_property="FileNameInfo" number_of_elements="1" repeat_command="1" animateable="0"
        panel_visibility="never">
        <FileListDomain name="files"/>
      </StringVectorProperty>
      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
      </DoubleVectorProperty>
      <IntVectorProperty name="IgnoreReaderTime" command="SetIgnoreReaderTime" number_of_elements="1"
        default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Number the files of a series, instead of taking the times that they hold.
        </Documentation>
      </IntVectorProperty>
    </Proxy>

    <Proxy name="SeriesWriter" base_proxygroup="internal_writers" base_proxyname="FileSeriesWriter">
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
          <DataType value="vtkStructuredGrid"/>
          <DataType value="vtkUnstructuredGrid"/>
          <DataType value="vtkCompositeDataSet"/>
        </DataTypeDomain>
      </InputProperty>
    </Proxy>

    <Proxy name="VKH5Reader" class="vtkVKH5Reader"
      base_proxygroup="volume_kernels_files" base_proxyname="Reader"/>

    <Proxy name="ZFPReader" class="vtkZFPReader"
      base_proxygroup="volume_kernels_files" base_proxyname="Reader">
      <StringVectorProperty name="ArrayName" command="SetArrayName" number_of_elements="1"
        default_values="Values">
        <Documentation>
          The array's name, which a stream does not hold.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
        default_values="0 0 0">
        <Documentation>
          The place of the first value.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Spacing" command="SetSpacing" number_of_elements="3"
        default_values="1 1 1">
        <Documentation>
          The distance between values.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Dimensions" command="SetDimensions" number_of_elements="3"
        default_values="0 0 0">
        <Documentation>
          Only for a stream without a header, like the settings below: its size, x first, with zero
          for the dimensions that it does not have.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="DataType" command="SetDataType" number_of_elements="1"
        default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="int32"/>
          <Entry value="1" text="int64"/>
          <Entry value="2" text="float32"/>
          <Entry value="3" text="float64"/>
        </EnumerationDomain>
        <Documentation>
          The type of its values.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Mode" command="SetMode" number_of_elements="1"
        default_values="1">
        <EnumerationDomain name="enum">
          <Entry value="1" text="Fixed Rate"/>
          <Entry value="2" text="Fixed Accuracy"/>
          <Entry value="3" text="Fixed Precision"/>
          <Entry value="4" text="Lossless"/>
          <Entry value="0" text="Expert"/>
        </EnumerationDomain>
        <Documentation>
          The mode that it was written in.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Rate" command="SetRate" number_of_elements="1"
        default_values="8">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="1"/>
        </Hints>
        <Documentation>
          Bits per value.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
        default_values="1e-3">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="2"/>
        </Hints>
        <Documentation>
          The largest error.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Precision" command="SetPrecision" number_of_elements="1"
        default_values="16">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="3"/>
        </Hints>
        <Documentation>
          Bit planes per block.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Expert" command="SetExpert" number_of_elements="4"
        default_values="1 16658 64 -1074">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="0"/>
        </Hints>
        <Documentation>
          libzfp's minbits, maxbits, maxprec and minexp.
        </Documentation>
      </IntVectorProperty>
    </Proxy>

    <Proxy name="VKH5Writer" class="vtkVKH5Writer"
      base_proxygroup="volume_kernels_files" base_proxyname="File">
      <IntVectorProperty name="Append" command="SetAppend" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add a time step to the series in the file, or start one. The earlier steps stay readable
          even if the program is killed.
        </Documentation>
      </IntVectorProperty>
    </Proxy>

    <Proxy name="ZFPWriter" class="vtkZFPWriter"
      base_proxygroup="volume_kernels_files" base_proxyname="File">
      <InputProperty name="Input"/> <!-- for the list of arrays -->
      <StringVectorProperty name="Array" command="SetInputArrayToProcess" number_of_elements="5"
        element_types="0 0 0 0 2" default_values="0;0;0;0;(default)" default_values_delimiter=";">
        <ArrayListDomain name="array_list" none_string="(default)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          The point or cell array to write. (default) is the active
          scalars, or else the first array.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Header" command="SetHeader" number_of_elements="1"
        default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Begin with the size, type and mode, as zfpy and the zfp tool with -h do.
        </Documentation>
      </IntVectorProperty>
    </Proxy>
  </ProxyGroup>

  <ProxyGroup name="sources">
    <SourceProxy name="VKH5Reader" label="VKH5 Reader" class="vtkVolumeKernelsSeriesReader"
      si_class="vtkSIMetaReaderProxy" file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesReader">
      <Documentation>
        Reads a whole dataset, with its arrays compressed or sparse as they were saved.
      </Documentation>
      <SubProxy>
        <Proxy name="Reader" proxygroup="volume_kernels_files" proxyname="VKH5Reader"/>
        <ExposedProperties>
          <Property name="PointArrayInfo"/>
          <Property name="PointArrayStatus"/>
          <Property name="CellArrayInfo"/>
          <Property name="CellArrayStatus"/>
          <Property name="Backend"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ReaderFactory extensions="vkh5 VKH5 vkh5.series" file_description="Volume Kernels HDF5 Files"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="ZFPReader" label="ZFP Reader" class="vtkVolumeKernelsSeriesReader"
      si_class="vtkSIMetaReaderProxy" file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesReader">
      <Documentation>
        Reads a standard zfp stream as a compressed array on an image.
      </Documentation>
      <SubProxy>
        <Proxy name="Reader" proxygroup="volume_kernels_files" proxyname="ZFPReader"/>
        <ExposedProperties>
          <Property name="ArrayName"/>
          <Property name="Origin"/>
          <Property name="Spacing"/>
          <Property name="Dimensions"/>
          <Property name="DataType"/>
          <Property name="Mode"/>
          <Property name="Rate"/>
          <Property name="Tolerance"/>
          <Property name="Precision"/>
          <Property name="Expert"/>
          <Property name="Backend"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ReaderFactory extensions="zfp ZFP zfp.series" file_description="ZFP Streams"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="writers">
    <WriterProxy name="VKH5Writer" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes the whole dataset, with its compressed and sparse arrays as they are.
      </Documentation>
      <IntVectorProperty name="WriteAllTimeSteps" command="SetInOneFile" number_of_elements="1"
        default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Write all time steps into this one file. Geometry that does not change is stored once.
        </Documentation>
      </IntVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="VKH5Writer"/>
        <ExposedProperties>
          <Property name="Append"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="vkh5 VKH5" file_description="Volume Kernels HDF5 Files"/>
      </Hints>
    </WriterProxy>

    <WriterProxy name="ZFPWriter" class="vtkVolumeKernelsSeriesWriter"
      file_name_method="SetFileName"
      base_proxygroup="volume_kernels_files" base_proxyname="SeriesWriter" supports_parallel="1">
      <Documentation>
        Writes one array as a standard zfp stream. A plain array is written without loss.
      </Documentation>
      <SubProxy>
        <Proxy name="Writer" proxygroup="volume_kernels_files" proxyname="ZFPWriter"/>
        <ExposedProperties>
          <Property name="Array"/>
          <Property name="Header"/>
        </ExposedProperties>
        <LinkProperties>
          <Property name="Input" with_property="Input"/>
        </LinkProperties>
      </SubProxy>
      <Hints>
        <WriterFactory extensions="zfp ZFP" file_description="ZFP Streams"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>

  <ProxyGroup name="extract_writers">
    <DataExtractWriterProxy name="VKH5">
      <Documentation>
        Writes each step as one file or adds it to a series, with its compressed and sparse arrays as they are.
      </Documentation>
      <StringVectorProperty name="FileName" number_of_elements="1"
        default_values="{prefix}_{timestep:06d}.vkh5">
        <Documentation>
          The name of each step's file, or with Append that of the one file for all steps.
        </Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="writers" proxyname="VKH5Writer"/>
        <ExposedProperties>
          <Property name="Input"/>
          <Property name="Append"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ShowInMenu category="Data"/>
      </Hints>
    </DataExtractWriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
