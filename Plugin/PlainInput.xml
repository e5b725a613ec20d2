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

  <!-- XML writers warn about 64-bit integers. The legacy writer takes scalars of unsigned char for
       a vtkUnsignedCharArray without looking, and it also carries data between processes. -->
  <ProxyGroup name="internal_writers">
    <Extension name="DataSetWriterCore">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
    <Extension name="XMLDataObjectWriterCore">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
  <ProxyGroup name="writers">
    <Extension name="XMLPVDWriter">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
  <ProxyGroup name="filters">
    <Extension name="ReductionFilter">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"
        only="byte_scalars"/>
    </Extension>
  </ProxyGroup>
  <ProxyGroup name="representations">
    <Extension name="ImageSliceRepresentation">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"
        only="byte_scalars" except="volumes"/>
    </Extension>
  </ProxyGroup>
  <ProxyGroup name="internal_representations">
    <Extension name="SurfaceRepresentationBase">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"
        only="byte_scalars" except="volumes"/>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
