<!-- The properties for missing values. CMakeLists.txt puts them into each proxy that includes them. -->
<DoubleVectorProperty name="FillValues" command="AddFillValue" clean_command="ClearFillValues"
  repeat_command="1" number_of_elements_per_command="1" number_of_elements="0"
  panel_visibility="advanced">
  <Documentation>
    Numbers that stand for a missing value, such as -9999. NaN always does.
  </Documentation>
</DoubleVectorProperty>

<IntVectorProperty name="AutoFill" command="SetAutoFill" number_of_elements="1"
  default_values="1" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Also take conventional sentinels, such as 1e20, -1e34, 9.96921e36 or the type's largest
    value, as missing where they lie far beyond all other values.
  </Documentation>
</IntVectorProperty>

<IntVectorProperty name="CarriedFills" command="SetCarriedFills" number_of_elements="1"
  default_values="1" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Also take as missing the fill values that an array carries from a file or an earlier filter.
  </Documentation>
</IntVectorProperty>

<PropertyGroup label="Fill Values">
  <Property name="FillValues"/>
  <Property name="AutoFill"/>
  <Property name="CarriedFills"/>
</PropertyGroup>
