<ServerManagerConfiguration>
  <ProxyGroup name="representations">
    <AdaptiveVolumeRepresentationProxy name="AdaptiveVolumeRepresentation"
      class="vtkAdaptiveVolumeRepresentation" processes="client|renderserver|dataserver"
      si_class="vtkSIProxy">
      <InputProperty name="Input" command="SetInputConnection"/>

      <IntVectorProperty name="MemoryBudget" command="SetMemoryBudget" number_of_elements="1"
        default_values="256">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Representation" value="Adaptive Volume"/>
        </Hints>
        <Documentation>
          The MiB that the rendered values may take. A resting camera gets the finest level of the
          part in view that fits.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="ShownFactor" command="GetShownFactor" number_of_elements="1"
        default_values="0" information_only="1" panel_visibility="never">
        <SimpleIntInformationHelper/>
        <Documentation>
          A resting camera sees every value if this is 1, every second value if it is 2, and so on.
        </Documentation>
      </IntVectorProperty>

      <!-- These follow the display's properties of the same names, where it has them. -->
      <StringVectorProperty name="ColorArrayName" command="SetInputArrayToProcess"
        number_of_elements="5" element_types="0 0 0 0 2"/>
      <ProxyProperty name="LookupTable" command="SetColor"/>
      <ProxyProperty name="ScalarOpacityFunction" command="SetScalarOpacity"/>
      <DoubleVectorProperty name="ScalarOpacityUnitDistance" command="SetScalarOpacityUnitDistance" number_of_elements="1"
        default_values="1"/>
      <IntVectorProperty name="Shade" command="SetShade" number_of_elements="1"
        default_values="0"/>
      <DoubleVectorProperty name="Ambient" command="SetAmbient" number_of_elements="1"
        default_values="0"/>
      <DoubleVectorProperty name="Diffuse" command="SetDiffuse" number_of_elements="1"
        default_values="1"/>
      <DoubleVectorProperty name="Specular" command="SetSpecular" number_of_elements="1"
        default_values="0"/>
      <DoubleVectorProperty name="SpecularPower" command="SetSpecularPower" number_of_elements="1"
        default_values="100"/>
      <DoubleVectorProperty name="Position" command="SetPosition" number_of_elements="3"
        default_values="0 0 0"/>
      <DoubleVectorProperty name="Scale" command="SetScale" number_of_elements="3"
        default_values="1 1 1"/>
      <DoubleVectorProperty name="Orientation" command="SetOrientation" number_of_elements="3"
        default_values="0 0 0"/>
      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
        default_values="0 0 0"/>
    </AdaptiveVolumeRepresentationProxy>

    <Extension name="UniformGridRepresentation">
      <RepresentationType subproxy="AdaptiveVolumeRepresentation" text="Adaptive Volume"/>
      <SubProxy>
        <Proxy name="AdaptiveVolumeRepresentation" proxygroup="representations"
          proxyname="AdaptiveVolumeRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ShareProperties subproxy="VolumeRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ExposedProperties>
          <Property name="MemoryBudget"/>
          <Property name="ShownFactor"/>
        </ExposedProperties>
      </SubProxy>
    </Extension>

    <!-- The boxes of a sparse grid are an unstructured grid. -->
    <Extension name="UnstructuredGridRepresentation">
      <RepresentationType subproxy="AdaptiveVolumeRepresentation" text="Adaptive Volume"/>
      <SubProxy>
        <Proxy name="AdaptiveVolumeRepresentation" proxygroup="representations"
          proxyname="AdaptiveVolumeRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ShareProperties subproxy="VolumeRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ExposedProperties>
          <Property name="MemoryBudget"/>
          <Property name="ShownFactor"/>
        </ExposedProperties>
      </SubProxy>
    </Extension>
  </ProxyGroup>
</ServerManagerConfiguration>
