<!-- The stock proxies that cannot read on-demand arrays. See vtkSIPlainInputProperty.h. -->
<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <Extension name="DeflectNormals">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
    <Extension name="RectilinearGridConnectivity">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
    <Extension name="TemporalStatistics">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
  <ProxyGroup name="representations">
    <!-- That of curvilinear grids inherits from it. -->
    <Extension name="UnstructuredGridVolumeRepresentation">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
