<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ToSparseBlocks" class="vtkToSparseBlocks" label="To Sparse Blocks"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Keep only a volume's active voxels."
        long_help="Keep only the voxels of a volume that differ from its background.">
        The first output is the input with sparse arrays, which every filter and view can use. The
        second is the same grid as boxes, one for each block that has an active voxel. By default
        nothing is lost.
      </Documentation>
      <OutputPort name="Volume" index="0"/>
      <OutputPort name="Boxes" index="1"/>

      <IntVectorProperty name="AutoBackground" command="SetAutoBackground" number_of_elements="1"
        default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Take each array's most common value as its background. With a Range, the dropped voxels
          are missing instead: NaN, or a fill value in an integer array.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Background" command="SetBackground" number_of_elements="1"
        default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
            property="AutoBackground" value="0"/>
        </Hints>
        <Documentation>
          What an inactive voxel reads as, in every array and component.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Criterion" command="SetCriterion" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Background"/>
          <Entry value="1" text="Range"/>
        </EnumerationDomain>
        <Documentation>
          Background activates a voxel where any chosen array differs from its background. Range
          activates it where one array lies in a range, as Threshold does.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
        default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
            property="Criterion" value="0"/>
        </Hints>
        <Documentation>
          Values that are no further than this from the background count as background. At 0, every
          bit matters.
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="Array" command="SetInputArrayToProcess" number_of_elements="5"
        element_types="0 0 0 0 2" default_values="0;0;0;0;(default)" default_values_delimiter=";">
        <ArrayListDomain name="array_list" input_domain_name="any_array" none_string="(default)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
            property="Criterion" value="1"/>
        </Hints>
        <Documentation>
          The array that Range refers to. (default) is the active scalars, or else the first array.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Range" command="SetRange" number_of_elements="2"
        default_values="0 1" panel_widget="double_range">
        <ArrayRangeDomain name="range">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="Array" function="ArraySelection"/>
          </RequiredProperties>
        </ArrayRangeDomain>
        <Hints>
          <NoDefault/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
            property="Criterion" value="1"/>
        </Hints>
        <Documentation>
          The lowest and the highest value that make a voxel active, in any component.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Dilate" command="SetDilate" number_of_elements="1"
        default_values="0">
        <IntRangeDomain name="range" min="0" max="64"/>
        <Documentation>
          How many layers of voxels around the active ones keep their values too.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BlockSize" command="SetBlockSize" number_of_elements="1"
        default_values="8">
        <EnumerationDomain name="enum">
          <Entry value="4" text="4"/>
          <Entry value="8" text="8"/>
          <Entry value="16" text="16"/>
        </EnumerationDomain>
        <Documentation>
          The voxels on a block's side. Small blocks suit scattered voxels.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Blocks" panel_widget="volume_kernels_blocks">
        <Property name="Input"/>
        <Property name="AutoBackground"/>
        <Property name="Background"/>
        <Property name="Criterion"/>
        <Property name="Tolerance"/>
        <Property name="Array"/>
        <Property name="Range"/>
        <Property name="Dilate"/>
        <Property name="BlockSize"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/ToSparseBlocks.svg"/>
        <RepresentationType port="1" view="RenderView" type="Surface With Edges"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="PointsToSparseBlocks" class="vtkPointsToSparseBlocks"
      label="Points To Sparse Blocks" base_proxygroup="volume_kernels_bases"
      base_proxyname="VolumeFilter">
      <Documentation short_help="Bin points into a sparse grid."
        long_help="Bin the points of any dataset into the voxels of a sparse grid.">
        The output is boxes, one for each block that holds a point. They carry the grid, with the
        points' arrays and their Count, to the other filters of this menu.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection" override="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="point_arrays" attribute_type="point" optional="1"/>
        <Documentation>
          Any dataset, or a composite of them.
        </Documentation>
      </InputProperty>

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

      <DoubleVectorProperty name="VoxelSize" command="SetVoxelSize" number_of_elements="1"
        default_values="1">
        <Documentation>
          A voxel's side. A voxel has a corner at the world's origin.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Bounds" command="SetBounds" number_of_elements="6"
        default_values="0 -1 0 -1 0 -1" panel_visibility="advanced">
        <Documentation>
          The lowest and highest position on each axis that the grid is to hold, at every time step.
          0 and -1 take the points' own.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Operation" command="SetOperation" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Sum"/>
          <Entry value="1" text="Mean"/>
          <Entry value="2" text="Min"/>
          <Entry value="3" text="Max"/>
          <Entry value="4" text="Last"/>
        </EnumerationDomain>
        <Documentation>
          How the values of points that share a voxel merge. A voxel without points is zero for Sum,
          and otherwise NaN.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="BlockSize" command="SetBlockSize" number_of_elements="1"
        default_values="8">
        <EnumerationDomain name="enum">
          <Entry value="4" text="4"/>
          <Entry value="8" text="8"/>
          <Entry value="16" text="16"/>
        </EnumerationDomain>
        <Documentation>
          The voxels on a block's side. Small blocks suit scattered voxels.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Blocks" panel_widget="volume_kernels_blocks">
        <Property name="Input"/>
        <Property name="VoxelSize"/>
        <Property name="Operation"/>
        <Property name="BlockSize"/>
      </PropertyGroup>
      <!-- include FillValues.xml -->

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/PointsToSparseBlocks.svg"/>
        <RepresentationType view="RenderView" type="Surface With Edges"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="MergeSparseBlocks" class="vtkMergeSparseBlocks" label="Merge Sparse Blocks"
      base_proxygroup="volume_kernels_bases" base_proxyname="VolumeFilter">
      <Documentation short_help="Merge two sparse grids."
        long_help="Unite, intersect or subtract two sparse grids.">
        Each input is a sparse volume or its boxes, and the output has the form of the first. Arrays
        pair up by name.
      </Documentation>
      <InputProperty name="Other" command="SetInputConnection" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>
          A sparse grid on the same lattice, with the same block size.
        </Documentation>
      </InputProperty>

      <IntVectorProperty name="Topology" command="SetTopology" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Union"/>
          <Entry value="1" text="Intersection"/>
          <Entry value="2" text="Difference"/>
        </EnumerationDomain>
        <Documentation>
          Which voxels stay active: those of either, of both, or of Input alone.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Operation" command="SetOperation" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Sum"/>
          <Entry value="1" text="Mean"/>
          <Entry value="2" text="Min"/>
          <Entry value="3" text="Max"/>
          <Entry value="4" text="Last"/>
        </EnumerationDomain>
        <Documentation>
          How the two values of a voxel merge. An inactive voxel counts with its background, and a
          missing value gives way. Last pastes the voxels of Other that are not empty over Input.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="EmptyVoxels" command="SetEmptyVoxels" number_of_elements="1"
        default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Inactive"/>
          <Entry value="2" text="Zero"/>
        </EnumerationDomain>
        <Documentation>
          Which voxels hold nothing, for Intersection, Difference and Last. Auto takes the zeros of
          a mask and otherwise the inactive voxels, and gives an error where a background may be
          data.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Merging">
        <Property name="Input"/>
        <Property name="Topology"/>
        <Property name="Operation"/>
        <Property name="EmptyVoxels"/>
      </PropertyGroup>
      <!-- include FillValues.xml -->

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/MergeSparseBlocks.svg"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="ExtractActiveVoxels" class="vtkExtractActiveVoxels"
      label="Extract Active Voxels" base_proxygroup="volume_kernels_bases"
      base_proxyname="VolumeFilter">
      <Documentation short_help="Extract the active voxels of a sparse grid."
        long_help="Extract the active voxels of a sparse grid as points or cells.">
        After To Sparse Blocks with a Range, this is a fast Threshold.
      </Documentation>

      <IntVectorProperty name="Voxels" command="SetVoxels" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Points"/>
          <Entry value="2" text="Cells"/>
          <Entry value="3" text="Cell Centers"/>
        </EnumerationDomain>
        <Documentation>
          Points are the voxels of sparse point arrays, and Cells and Cell Centers those of sparse
          cell arrays. Auto takes Cells if there are any.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Extraction">
        <Property name="Input"/>
        <Property name="Voxels"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/ExtractActiveVoxels.svg"/>
      </Hints>
    </SourceProxy>

    <!-- To expand, it does not matter in which form an array is stored. -->
    <SourceProxy name="SparseBlocksToDense" class="vtkZFPDecompress" label="Sparse Blocks To Dense"
      base_proxygroup="filters" base_proxyname="ZFPDecompress">
      <Documentation short_help="Turn a sparse grid into plain arrays."
        long_help="Turn a sparse volume or its boxes into a volume with plain arrays.">
        Inactive voxels get the background. With a VOI, only the blocks that it touches are read.
      </Documentation>
      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/SparseBlocksToDense.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
