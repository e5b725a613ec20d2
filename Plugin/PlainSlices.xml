<!-- As PlainInput.xml. From ParaView 6.1 on, slicing an image fails on scalars of other classes. -->
<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <Extension name="Cut">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
    <Extension name="SliceWithPlane">
      <Property name="PlainInput" si_class="vtkSIPlainInputProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
