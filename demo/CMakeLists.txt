file(GLOB scenes CONFIGURE_DEPENDS scenes/*.cpp)
if(NOT TARGET irranim::navigation)
    list(FILTER scenes EXCLUDE REGEX "/town[.]cpp$")
endif()
add_library(irranim_demo_scenes STATIC kit.cpp session.cpp settings_panel.cpp standing_place.cpp ${scenes})
irranim_configure_target(irranim_demo_scenes)
target_include_directories(irranim_demo_scenes PUBLIC .)
target_link_libraries(irranim_demo_scenes PUBLIC irranim::irranim)
if(TARGET irranim::navigation)
    target_link_libraries(irranim_demo_scenes PUBLIC irranim::navigation)
    target_compile_definitions(irranim_demo_scenes PUBLIC IRRANIM_DEMO_NAVIGATION)
endif()

if(NOT IRRANIM_BUILD_DEMO)
    return()
endif()

add_executable(irranim-demo main.cpp app.cpp hud.cpp options.cpp shadows.cpp)
irranim_configure_target(irranim-demo)
target_link_libraries(irranim-demo PRIVATE irranim_demo_scenes)

# The build tree is laid out like an installation, so the program finds its media the same way in both.
set(media_dir ${CMAKE_INSTALL_DATADIR}/irranim/media)
file(RELATIVE_PATH media_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/irranim/media)
set(program_dir ${PROJECT_BINARY_DIR}/bin)
set_target_properties(irranim-demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${program_dir}>)

file(GLOB media CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/media ${PROJECT_SOURCE_DIR}/media/*.*)
foreach(file IN LISTS media)
    configure_file(${PROJECT_SOURCE_DIR}/media/${file} ${program_dir}/${media_from_program}/${file} COPYONLY)
endforeach()
list(JOIN media " " media_names)
target_compile_definitions(irranim-demo PRIVATE
    IRRANIM_MEDIA_FROM_PROGRAM="${media_from_program}" IRRANIM_MEDIA_FILES="${media_names}")

if(IRRANIM_INSTALL)
    install(TARGETS irranim-demo)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/media/ DESTINATION ${media_dir} PATTERN source EXCLUDE)
endif()
