<!-- The values of Operation are those of vkern::reduce::Operation. -->
<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="VolumeReduce" class="vtkVolumeReduce" label="Volume Reduce"
      base_proxygroup="volume_kernels_bases" base_proxyname="OneArrayFilter">
      <Documentation short_help="Tabulate an array's sum, mean, extremes and integral."
        long_help="Tabulate an array's sum, mean, extremes and integral.">
        Gives one row per component, from one pass over the data. Missing values are skipped, and
        ghosts and shared points count once.
      </Documentation>

      <DoubleVectorProperty name="Range" command="SetRange" number_of_elements="2"
        default_values="-1e308 1e308">
        <Documentation>
          The values that InRange, Any and All count, both ends included.
        </Documentation>
      </DoubleVectorProperty>

      <PropertyGroup label="Reduction">
        <Property name="Input"/>
        <Property name="Array"/>
        <Property name="Range"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeReduce.svg"/>
        <View type="SpreadSheetView"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="VolumeProjection" class="vtkVolumeProjection" label="Volume Projection"
      base_proxygroup="volume_kernels_bases" base_proxyname="OneArrayFilter">
      <Documentation short_help="Collapse one axis of a volume."
        long_help="Collapse one axis of a volume.">
        Gives the grid's first layer across the axis, with one result for each line along it.
        Missing values are skipped. Floats that would overflow become doubles.
      </Documentation>

      <IntVectorProperty name="Axis" command="SetAxis" number_of_elements="1"
        default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="X"/>
          <Entry value="1" text="Y"/>
          <Entry value="2" text="Z"/>
        </EnumerationDomain>
        <Documentation>
          The axis to collapse.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Operation" command="SetOperation" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Sum"/>
          <Entry value="1" text="Mean"/>
          <Entry value="2" text="Integral"/>
          <Entry value="3" text="Min"/>
          <Entry value="4" text="Max"/>
          <Entry value="5" text="ArgMin"/>
          <Entry value="6" text="ArgMax"/>
          <Entry value="7" text="Any"/>
          <Entry value="8" text="All"/>
        </EnumerationDomain>
        <Documentation>
          Integral follows the spacing. ArgMin and ArgMax give the first index that has the extreme.
          Any and All tell whether the values lie in Range.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="Range" command="SetRange" number_of_elements="2"
        default_values="-1e308 1e308">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Operation" values="7 8"/>
        </Hints>
        <Documentation>
          The values that Any and All accept, both ends included.
        </Documentation>
      </DoubleVectorProperty>

      <StringVectorProperty name="ResultName" command="SetResultName" number_of_elements="1"
        default_values="Result">
        <Documentation>
          The name of the array with the results.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Projection">
        <Property name="Input"/>
        <Property name="Array"/>
        <Property name="Axis"/>
        <Property name="Operation"/>
        <Property name="Range"/>
        <Property name="ResultName"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeProjection.svg"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="VolumeScan" class="vtkVolumeScan" label="Volume Scan"
      base_proxygroup="volume_kernels_bases" base_proxyname="OneArrayFilter">
      <Documentation short_help="Add running sums, products, extremes or integrals along an axis."
        long_help="Add running sums, products, extremes or integrals along an axis.">
        Each result covers the values up to its place on its line. Missing values stay missing, and
        the scan carries on past them. Floats that would overflow become doubles.
      </Documentation>

      <IntVectorProperty name="Axis" command="SetAxis" number_of_elements="1"
        default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="0" text="X"/>
          <Entry value="1" text="Y"/>
          <Entry value="2" text="Z"/>
          <Entry value="3" text="XYZ"/>
          <Entry value="4" text="Flat"/>
        </EnumerationDomain>
        <Documentation>
          XYZ scans along each axis in turn, which makes a summed-volume table. Flat follows the
          order of memory, x fastest.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Operation" command="SetOperation" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Sum"/>
          <Entry value="9" text="Product"/>
          <Entry value="3" text="Min"/>
          <Entry value="4" text="Max"/>
          <Entry value="2" text="Integral"/>
          <Entry value="10" text="Sum Product"/>
        </EnumerationDomain>
        <Documentation>
          Integral follows the spacing. Sum Product is y[i] = x[i] + w[i] * y[i-1], as in emission
          with absorption along a ray.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="WeightArray" command="SetInputArrayToProcess"
        number_of_elements="5" element_types="0 0 0 0 2" default_values="1;0;0;0;(none)"
        default_values_delimiter=";">
        <ArrayListDomain name="array_list" input_domain_name="any_array" none_string="(none)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Operation" value="10"/>
          <NoDefault/>
        </Hints>
        <Documentation>
          The w of Sum Product. It lies on points or on cells as Array does, and has one component or
          as many.
        </Documentation>
      </StringVectorProperty>

      <IntVectorProperty name="Exclusive" command="SetExclusive" number_of_elements="1"
        default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give each place the result of the value before it.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Reverse" command="SetReverse" number_of_elements="1"
        default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Run from the last index to the first.
        </Documentation>
      </IntVectorProperty>

      <StringVectorProperty name="ResultName" command="SetResultName" number_of_elements="1"
        default_values="Result">
        <Documentation>
          The name of the array with the results.
        </Documentation>
      </StringVectorProperty>

      <PropertyGroup label="Scan">
        <Property name="Input"/>
        <Property name="Array"/>
        <Property name="Axis"/>
        <Property name="Operation"/>
        <Property name="WeightArray"/>
        <Property name="Exclusive"/>
        <Property name="Reverse"/>
        <Property name="ResultName"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeScan.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
