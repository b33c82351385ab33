file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(irranim STATIC ${sources})
add_library(irranim::irranim ALIAS irranim)
irranim_configure_target(irranim)
set_target_properties(irranim PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(irranim PUBLIC cxx_std_17)
target_include_directories(irranim
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
target_link_libraries(irranim PUBLIC irranim::Irrlicht)
if(NOT MSVC)
    # The first two let square roots and calls be inlined; the third keeps results alike across processors.
    target_compile_options(irranim PRIVATE -fno-math-errno -fno-semantic-interposition -ffp-contract=off)
endif()

if(NOT IRRANIM_INSTALL)
    return()
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/irranim)
install(TARGETS irranim EXPORT irranimTargets)
install(DIRECTORY include/irranim TYPE INCLUDE)
install(EXPORT irranimTargets NAMESPACE irranim:: DESTINATION ${package_dir})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(irranimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/irranimConfig.cmake cmake/irranimIrrlicht.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/irranimConfigVersion.cmake DESTINATION ${package_dir})

# Irrlicht has no pkg-config file to require, so ours names the engine that it was built with.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(IRRLICHT_INCLUDE_DIR AND IRRLICHT_LIBRARY)
    cmake_path(GET IRRLICHT_LIBRARY PARENT_PATH engine_dir)
    set(pc_engine_cflags "-isystem \"${IRRLICHT_INCLUDE_DIR}\"")
    set(pc_engine_libs "-L\"${engine_dir}\"")
endif()
configure_file(cmake/irranim.pc.in irranim.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/irranim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
