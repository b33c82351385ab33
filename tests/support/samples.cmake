# irranim_test_samples: Irrlicht's sample media, which is not ours to ship, and the code that loads it.
if(TARGET irranim_test_samples)
    return()
endif()

set(samples_dir ${PROJECT_BINARY_DIR}/samples)
find_path(IRRANIM_SAMPLE_MEDIA NAMES sydney.md2.gz sydney.md2 NO_DEFAULT_PATH
    PATHS /usr/share/doc/libirrlicht-dev/media ${IRRLICHT_INCLUDE_DIR}/../media)
if(IRRANIM_SAMPLE_MEDIA)
    file(MAKE_DIRECTORY ${samples_dir})
    foreach(name sydney.md2 faerie.md2 gun.md2 ninja.b3d earth.x terrain-heightmap.bmp map-20kdm2.pk3)
        if(EXISTS ${IRRANIM_SAMPLE_MEDIA}/${name})
            file(COPY ${IRRANIM_SAMPLE_MEDIA}/${name} DESTINATION ${samples_dir})
        else()
            execute_process(COMMAND gzip -dc ${IRRANIM_SAMPLE_MEDIA}/${name}.gz OUTPUT_FILE ${samples_dir}/${name}
                COMMAND_ERROR_IS_FATAL ANY)
        endif()
    endforeach()
else()
    message(STATUS "Irrlicht's sample media was not found (Debian: libirrlicht-doc); tests that need it will skip")
endif()

add_library(irranim_test_samples STATIC ${CMAKE_CURRENT_LIST_DIR}/samples.cpp ${CMAKE_CURRENT_LIST_DIR}/reference.cpp)
irranim_configure_target(irranim_test_samples)
target_compile_definitions(irranim_test_samples PUBLIC IRRANIM_SAMPLES_DIR="${samples_dir}")
target_include_directories(irranim_test_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(irranim_test_samples PUBLIC irranim::irranim)

# irranim_test_detour: the peer for paths and crowds. Debian's package has no CMake config.
find_path(IRRANIM_PEER_INCLUDE_DIR DetourCrowd.h PATH_SUFFIXES recastnavigation)
find_library(IRRANIM_PEER_RECAST Recast)
find_library(IRRANIM_PEER_DETOUR Detour)
find_library(IRRANIM_PEER_DETOUR_CROWD DetourCrowd)
if(IRRANIM_PEER_INCLUDE_DIR AND IRRANIM_PEER_RECAST AND IRRANIM_PEER_DETOUR AND IRRANIM_PEER_DETOUR_CROWD)
    add_library(irranim_test_detour STATIC ${CMAKE_CURRENT_LIST_DIR}/detour.cpp)
    irranim_configure_target(irranim_test_detour)
    target_include_directories(irranim_test_detour SYSTEM PUBLIC ${IRRANIM_PEER_INCLUDE_DIR})
    target_link_libraries(irranim_test_detour
        PUBLIC irranim_test_samples ${IRRANIM_PEER_DETOUR_CROWD} ${IRRANIM_PEER_DETOUR} ${IRRANIM_PEER_RECAST})
else()
    message(STATUS "Detour was not found (Debian: librecast-dev); comparisons with it are left out")
endif()
