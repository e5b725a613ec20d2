<!-- The bases of ParaView's writers, and its CSV writer. See vtkSIWatchedWriterProperty.h. -->
<ServerManagerConfiguration>
  <ProxyGroup name="internal_writers">
    <Extension name="FileSeriesWriter">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
    <Extension name="FileSeriesWriterComposite">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
    <Extension name="ParallelFileSeriesWriter">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
    <Extension name="ParallelSerialWriter">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
    <Extension name="ParallelWriterBase">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>

  <ProxyGroup name="writers">
    <Extension name="CSVWriter">
      <Property name="Watched" si_class="vtkSIWatchedWriterProperty" is_internal="1"/>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
