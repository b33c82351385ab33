# Defines irranim::Recast, or leaves IRRANIM_RECAST_HELP saying how to get it.
# The installed package runs this too, so it holds no path of the machine that built it.
if(TARGET irranim::Recast)
    return()
endif()

if(NOT TARGET RecastNavigation::Recast)
    find_package(recastnavigation CONFIG QUIET)
endif()
if(TARGET RecastNavigation::Recast)
    add_library(irranim::Recast INTERFACE IMPORTED GLOBAL)
    target_link_libraries(irranim::Recast INTERFACE RecastNavigation::Recast)
    return()
endif()

# Debian's package has no CMake config.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(RECAST_LIBRARY Recast)
if(RECAST_INCLUDE_DIR AND RECAST_LIBRARY)
    add_library(irranim::Recast INTERFACE IMPORTED GLOBAL)
    target_include_directories(irranim::Recast INTERFACE ${RECAST_INCLUDE_DIR})
    target_link_libraries(irranim::Recast INTERFACE ${RECAST_LIBRARY})
else()
    string(CONCAT IRRANIM_RECAST_HELP
        "Recast was not found, so irranim::navigation is left out. Install it (Debian, Ubuntu: apt install "
        "librecast-dev; vcpkg: vcpkg install recastnavigation), or set RECAST_INCLUDE_DIR and RECAST_LIBRARY.")
endif()
