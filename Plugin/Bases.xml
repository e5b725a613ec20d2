<!-- Properties that several filters inherit. A panel shows a group where its first property stands,
     and inherited ones come first. So each filter lists Input in its main group, to put that on top. -->
<ServerManagerConfiguration>
  <ProxyGroup name="volume_kernels_bases">
    <SourceProxy name="VolumeFilter" class="vtkVolumeKernelsFilter">
      <InputProperty name="Input" command="SetInputConnection">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkImageData"/>
          <DataType value="vtkRectilinearGrid"/>
          <DataType value="vtkStructuredGrid"/>
          <DataType value="vtkUnstructuredGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="point_arrays" attribute_type="point" optional="1"/>
        <InputArrayDomain name="cell_arrays" attribute_type="cell" optional="1"/>
        <InputArrayDomain name="any_array" optional="1"/>
        <Documentation>
          An image, rectilinear or curvilinear grid, a composite dataset with such grids, or the
          boxes of a sparse grid.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="Backend" command="SetBackend" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="GPU"/>
          <Entry value="2" text="CPU"/>
        </EnumerationDomain>
        <Documentation>
          Where to run. Auto takes whichever is faster for this data, and the CPU if the GPU fails.
          The results are the same.
        </Documentation>
      </IntVectorProperty>

      <!-- A generated panel would show that of the execution before the last. -->
      <StringVectorProperty name="RanOn" command="GetRanOn" number_of_elements="1"
        information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>
          Which GPU or CPU ran the last execution and, if no GPU did, why.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="SkippedValues" command="GetSkippedValues" number_of_elements="1"
        information_only="1" panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>
          The fill values that the last execution skipped, in a line for each array that had any.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Device" panel_widget="volume_kernels_device">
        <Property name="Backend"/>
      </PropertyGroup>
    </SourceProxy>

    <SourceProxy name="ArraysFilter" class="vtkManyArraysFilter"
      base_proxygroup="volume_kernels_bases" base_proxyname="VolumeFilter">
      <!-- NoDefault keeps the default from becoming the names that the first time step has. -->
      <StringVectorProperty name="PointArrays" command="AddPointArray"
        clean_command="ClearPointArrays" repeat_command="1" number_of_elements_per_command="1"
        number_of_elements="1" default_values="(all)" panel_widget="volume_kernels_arrays">
        <ArrayListDomain name="array_list" input_domain_name="point_arrays" none_string="(all)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
          <WidgetHeight number_of_rows="5"/>
        </Hints>
        <Documentation>
          The point arrays to work on. (all) stands for every numeric one, and counts only while no
          array is named.
        </Documentation>
      </StringVectorProperty>

      <StringVectorProperty name="CellArrays" command="AddCellArray"
        clean_command="ClearCellArrays" repeat_command="1" number_of_elements_per_command="1"
        number_of_elements="1" default_values="(all)" panel_widget="volume_kernels_arrays">
        <ArrayListDomain name="array_list" input_domain_name="cell_arrays" none_string="(all)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
          <WidgetHeight number_of_rows="5"/>
        </Hints>
        <Documentation>
          The cell arrays to work on. (all) stands for every numeric one, and counts only while no
          array is named.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Arrays">
        <Property name="PointArrays"/>
        <Property name="CellArrays"/>
      </PropertyGroup>
    </SourceProxy>

    <SourceProxy name="OneArrayFilter" class="vtkVolumeKernelsFilter"
      base_proxygroup="volume_kernels_bases" base_proxyname="VolumeFilter">
      <!-- Without NoDefault, Python would take the default from whichever source was active. -->
      <StringVectorProperty name="Array" command="SetInputArrayToProcess" number_of_elements="5"
        element_types="0 0 0 0 2" default_values="0;0;0;0;(default)" default_values_delimiter=";">
        <ArrayListDomain name="array_list" input_domain_name="any_array" none_string="(default)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          The point or cell array to work on, one component after the other. (default) is the active
          scalars, or else the first array.
        </Documentation>
      </StringVectorProperty>

      <!-- include FillValues.xml -->
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
