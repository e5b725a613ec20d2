<ServerManagerConfiguration>
  <ProxyGroup name="filters">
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
