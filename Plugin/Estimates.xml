<!-- Each has its filter's properties, and its name with Estimate after it: the panel relies on both. -->
<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ZFPCompressEstimate" class="vtkZFPCompressEstimate"
      label="ZFP Compress Estimate" base_proxygroup="filters" base_proxyname="ZFPCompress">
      <Documentation short_help="Estimate what ZFP Compress would give."
        long_help="Estimate the size and error that ZFP Compress would give, from a sample of blocks.">
        It has the properties of ZFP Compress. The first table has a row for each array, and the
        second has those rows for each of a series of parameters.
      </Documentation>
      <OutputPort name="Estimate" index="0"/>
      <OutputPort name="Curve" index="1"/>

      <DoubleVectorProperty name="TargetBytes" command="SetTargetBytes" number_of_elements="1"
        default_values="0">
        <Documentation>
          If above 0, the first table is for the parameter with the least loss at which all arrays
          together take no more than this.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="TargetRatio" command="SetTargetRatio" number_of_elements="1"
        default_values="0">
        <Documentation>
          If above 0, the first table is for the parameter with the least loss at which all arrays
          together shrink by this factor.
        </Documentation>
      </DoubleVectorProperty>

      <Hints>
        <View type="SpreadSheetView"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="ToSparseBlocksEstimate" class="vtkToSparseBlocksEstimate"
      label="To Sparse Blocks Estimate" base_proxygroup="filters" base_proxyname="ToSparseBlocks">
      <Documentation short_help="Tabulate what To Sparse Blocks would keep."
        long_help="Tabulate the blocks, occupancy and memory of To Sparse Blocks at each block size.">
        It has the properties of To Sparse Blocks, and copies no values.
      </Documentation>
      <OutputPort name="Estimate" index="0"/>
      <Hints>
        <View type="SpreadSheetView"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="PointsToSparseBlocksEstimate" class="vtkPointsToSparseBlocksEstimate"
      label="Points To Sparse Blocks Estimate" base_proxygroup="filters"
      base_proxyname="PointsToSparseBlocks">
      <Documentation short_help="Tabulate what Points To Sparse Blocks would keep."
        long_help="Tabulate the blocks, occupancy and memory of Points To Sparse Blocks at each block size.">
        It has the properties of Points To Sparse Blocks, and takes as long.
      </Documentation>
      <Hints>
        <View type="SpreadSheetView"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="volume_kernels_helpers">
    <Proxy name="ErrorCatcher" class="vtkErrorCatcher" processes="dataserver">
      <ProxyProperty name="Algorithm" command="Watch"/>
      <StringVectorProperty name="Message" command="GetMessage" number_of_elements="1"
        information_only="1">
        <SimpleStringInformationHelper/>
      </StringVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
