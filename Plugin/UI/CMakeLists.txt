paraview_add_plugin(VolumeKernelsUI
  REQUIRED_ON_CLIENT
  REQUIRED_PLUGINS VolumeKernels
  VERSION "${PROJECT_VERSION}"
  UI_INTERFACES VolumeKernelsWidgets
  UI_RESOURCES Icons/VolumeKernelsIcons.qrc
  SOURCES
    ArrayListWidget.cxx
    ArraySettingsTable.cxx
    BlocksWidget.cxx
    CompressionWidget.cxx
    CurvePlot.cxx
    DeviceWidget.cxx
    Estimator.cxx
    GroupWidget.cxx
    ServerTable.cxx
    VolumeKernelsWidgets.cxx)
target_link_libraries(VolumeKernelsUI PRIVATE ParaView::RemotingServerManager VTK::CommonDataModel)
