<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="ZFPCompress" class="vtkZFPCompress" label="ZFP Compress"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Compress a volume's arrays."
        long_help="Compress a volume's arrays within an error bound or with ZFP, and report size and error.">
        The first output is the input with compressed arrays, which every filter and view can use.
        The second is a table with the size and the measured error of each array. Missing values
        and infinities come back exactly.
      </Documentation>
      <OutputPort name="Volume" index="0"/>
      <OutputPort name="Report" index="1"/>

      <IntVectorProperty name="Mode" command="SetMode" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Error Bound"/>
          <Entry value="5" text="Pointwise Bound"/>
          <Entry value="1" text="Fixed Rate"/>
          <Entry value="2" text="Fixed Accuracy"/>
          <Entry value="3" text="Fixed Precision"/>
          <Entry value="4" text="Lossless"/>
        </EnumerationDomain>
        <Documentation>
          Error Bound checks every value against a bound, and is the smallest for it. Pointwise
          Bound keeps each value within a share of itself. Fixed Rate, Fixed Accuracy and Fixed
          Precision are ZFP's own modes. Lossless returns every bit.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="ErrorBound" command="SetErrorBound" number_of_elements="1"
        default_values="1e-4" panel_widget="volume_kernels_logarithmic_slider">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" values="0 5"/>
        </Hints>
        <Documentation>
          No value comes back further off than this. In Pointwise Bound it is a share of each value,
          and must be below 1.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Relative" command="SetRelative" number_of_elements="1"
        default_values="1">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="0"/>
        </Hints>
        <Documentation>
          The bound is a share of each component's range, without outliers and without its lowest
          and highest value.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ProtectSmallValues" command="SetProtectSmallValues"
        number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="0"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Relative" value="1"/>
        </Hints>
        <Documentation>
          Also keep each value within 100 times the relative bound of itself, which is 1% by default.
          In an array of both signs, the largest magnitude in the value's block of 4x4x4 counts.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="NoiseFloor" command="SetNoiseFloor" number_of_elements="1"
        default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" values="0 5"/>
        </Hints>
        <Documentation>
          An error in the array's own units that Protect Small Values and Pointwise Bound need not go
          below. Set it to the size of the noise, so that no bits are spent on that.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Rate" command="SetRate" number_of_elements="1"
        default_values="8" panel_widget="volume_kernels_rate_slider">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="1"/>
        </Hints>
        <Documentation>
          Bits per value: above 0 and at most 64. It may be fractional.
        </Documentation>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
        default_values="1e-3" panel_widget="volume_kernels_logarithmic_slider">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="2"/>
        </Hints>
        <Documentation>
          No value comes back further off than this, in the array's own units.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="Precision" command="SetPrecision" number_of_elements="1"
        default_values="16">
        <IntRangeDomain name="range" min="1" max="64"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Mode" value="3"/>
        </Hints>
        <Documentation>
          Bit planes per block, from 1 to 64. The error is relative to the largest value in a block.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="LossyIntegers" command="SetLossyIntegers" number_of_elements="1"
        default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Apply the mode to integer arrays too. Otherwise they are lossless, as labels must be. In
          Error Bound and Pointwise Bound, this also governs floats that are all whole numbers.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="ArraySettings" command="AddArraySetting"
        clean_command="ClearArraySettings" repeat_command="1" number_of_elements_per_command="1"
        number_of_elements="0" panel_widget="volume_kernels_array_settings">
        <Documentation>
          Give single arrays their own mode. Each has three entries: its name, the mode and the mode's
          parameter, such as Density, Pointwise Bound and 0.01.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="CompressPoints" command="SetCompressPoints" number_of_elements="1"
        default_values="1" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Compress the points of a curvilinear grid too. They never lose anything.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="AddErrorField" command="SetAddErrorField" number_of_elements="1"
        default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Add the decoded values minus the original ones beside each array, with Error after its
          name. Colour by it to see where the loss lies.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="MemoryBudget" command="SetMemoryBudget" number_of_elements="1"
        default_values="0" panel_visibility="advanced">
        <Documentation>
          The most MiB of the input that a rank reads at once. A larger volume is streamed, if its
          source can produce sub-extents. With 0, a volume is streamed if it needs more than half of
          the free memory.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Compression" panel_widget="volume_kernels_compression">
        <Property name="Input"/>
        <Property name="Mode"/>
        <Property name="ErrorBound"/>
        <Property name="Relative"/>
        <Property name="ProtectSmallValues"/>
        <Property name="NoiseFloor"/>
        <Property name="Rate"/>
        <Property name="Tolerance"/>
        <Property name="Precision"/>
        <Property name="LossyIntegers"/>
        <Property name="ArraySettings"/>
        <Property name="CompressPoints"/>
        <Property name="AddErrorField"/>
      </PropertyGroup>
      <!-- include FillValues.xml -->

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/ZFPCompress.svg"/>
        <!-- The panel shows the report, so it need not split the window. -->
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="ZFPDecompress" class="vtkZFPDecompress" label="ZFP Decompress"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Turn compressed arrays into plain ones."
        long_help="Turn compressed arrays into plain ones.">
        Arrays that are not compressed pass through.
      </Documentation>

      <IntVectorProperty name="VOI" command="SetVOI" number_of_elements="6"
        default_values="0 -1 0 -1 0 -1">
        <Documentation>
          The first and last index on each axis to cut the volume down to. Only the blocks that they
          touch are decoded. 0 and -1 keep the whole axis.
        </Documentation>
      </IntVectorProperty>

      <PropertyGroup label="Extent">
        <Property name="Input"/>
        <Property name="VOI"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/ZFPDecompress.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
