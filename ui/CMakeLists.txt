find_package(Qt6 REQUIRED COMPONENTS Widgets Charts)
find_package(VTK REQUIRED COMPONENTS RenderingOpenGL2)

voxwatch_library(ui_models models PUBLIC voxwatch_engine voxwatch_importing Qt6::Gui)
target_compile_definitions(voxwatch_ui_models PUBLIC QT_NO_KEYWORDS)
set_target_properties(voxwatch_ui_models PROPERTIES AUTOMOC ON)
target_link_libraries(voxwatch_ui_models PUBLIC voxwatch_export voxwatch_outlets)

voxwatch_library(ui_theme theme PUBLIC voxwatch_ui_models Qt6::Widgets PRIVATE Qt6::Charts)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(voxwatch_ui_theme resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

# The panels. None knows of another.
voxwatch_library(ui_feeds feeds PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_tracks tracks PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_scene scene PUBLIC voxwatch_ui_theme PRIVATE VTK::RenderingOpenGL2 voxwatch_kernels_cuda)
vtk_module_autoinit(TARGETS voxwatch_ui_scene MODULES VTK::RenderingOpenGL2)
voxwatch_library(ui_charts charts PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_system system PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_alerts alerts PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_zones zones PUBLIC voxwatch_ui_theme)
set_target_properties(voxwatch_ui_alerts voxwatch_ui_zones PROPERTIES AUTOMOC ON)
voxwatch_library(ui_messages messages PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_tuning tuning PUBLIC voxwatch_ui_theme)
voxwatch_library(ui_timeline timeline PUBLIC voxwatch_ui_theme)

voxwatch_library(ui_shell shell PUBLIC voxwatch_ui_feeds voxwatch_ui_scene voxwatch_ui_charts voxwatch_ui_messages voxwatch_ui_timeline)
set_target_properties(voxwatch_ui_shell PROPERTIES AUTOMOC ON)
target_link_libraries(voxwatch_ui_shell PUBLIC voxwatch_ui_tuning voxwatch_ui_system voxwatch_ui_alerts voxwatch_ui_zones voxwatch_ui_tracks)
