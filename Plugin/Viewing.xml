<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="VolumeSlice" class="vtkVolumeSlice" label="Volume Slice"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Cut a volume with a plane."
        long_help="Cut a volume with a plane, and decode only what the plane touches.">
        The cut has triangles and the chosen arrays, as with Slice. The input is never expanded.
      </Documentation>

      <ProxyProperty name="SliceType" label="Slice Type" command="SetSliceType">
        <ProxyListDomain name="proxy_list">
          <Proxy group="implicit_functions" name="Plane"/>
        </ProxyListDomain>
        <Documentation>
          The plane, with its Origin and Normal.
        </Documentation>
      </ProxyProperty>

      <!-- include FillValues.xml -->

      <PropertyGroup label="Slice">
        <Property name="Input"/>
        <Property name="SliceType"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeSlice.svg"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="VolumeContour" class="vtkVolumeContour" label="Volume Contour"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Extract isosurfaces."
        long_help="Extract isosurfaces, and decode only the parts of the volume that they cross.">
        The surface is that of flying edges, with shared points and the chosen arrays. A flat grid
        gives lines. Cells with a missing corner give nothing. The input is never expanded.
      </Documentation>

      <StringVectorProperty name="ContourBy" label="Contour By" command="SetInputArrayToProcess"
        number_of_elements="5" element_types="0 0 0 0 2" animateable="0">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="any_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>
          The point or cell array to contour. It must have one component.
        </Documentation>
      </StringVectorProperty>

      <DoubleVectorProperty name="Isosurfaces" command="AddIsosurface"
        clean_command="ClearIsosurfaces" repeat_command="1" number_of_elements_per_command="1"
        number_of_elements="0" animateable="1">
        <ArrayRangeDomain name="scalar_range" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="ContourBy" function="ArraySelection"/>
          </RequiredProperties>
        </ArrayRangeDomain>
        <Documentation>
          The values at which to extract a surface.
        </Documentation>
      </DoubleVectorProperty>

      <IntVectorProperty name="ComputeNormals" command="SetComputeNormals" number_of_elements="1"
        default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>
          Give each point a normal from the gradient, for smooth shading.
        </Documentation>
      </IntVectorProperty>

      <!-- include FillValues.xml -->

      <PropertyGroup label="Contour">
        <Property name="Input"/>
        <Property name="ContourBy"/>
        <Property name="Isosurfaces"/>
        <Property name="ComputeNormals"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeContour.svg"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="VolumeDownsample" class="vtkVolumeDownsample" label="Volume Downsample"
      base_proxygroup="volume_kernels_bases" base_proxyname="ArraysFilter">
      <Documentation short_help="Make a coarser grid."
        long_help="Make a coarser grid of means, extremes or samples, without expanding the input.">
        Each cube of values becomes one value. Missing values are skipped, and a cube without values
        is missing. The output has only the chosen arrays.
      </Documentation>

      <IntVectorProperty name="Factor" command="SetFactor" number_of_elements="1"
        default_values="2">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>
          The side of a cube, in points or cells.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Operation" command="SetOperation" number_of_elements="1"
        default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Mean"/>
          <Entry value="1" text="Min"/>
          <Entry value="2" text="Max"/>
          <Entry value="3" text="Sample"/>
        </EnumerationDomain>
        <Documentation>
          Mean, Min and Max read every value. Sample takes the first value of each cube, and decodes
          little else if Factor is a power of two.
        </Documentation>
      </IntVectorProperty>

      <!-- include FillValues.xml -->

      <PropertyGroup label="Downsampling">
        <Property name="Input"/>
        <Property name="Factor"/>
        <Property name="Operation"/>
      </PropertyGroup>

      <Hints>
        <ShowInMenu category="Volume Kernels" icon=":/VolumeKernels/VolumeDownsample.svg"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
