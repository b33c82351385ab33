# Defines irranim::Irrlicht, or leaves IRRANIM_IRRLICHT_HELP saying how to get the engine.
# The installed package runs this too, so it holds no path of the machine that built it.
if(TARGET irranim::Irrlicht)
    return()
endif()

if(TARGET Irrlicht::Irrlicht)
    set(_irranim_engine Irrlicht::Irrlicht)
elseif(TARGET Irrlicht)
    set(_irranim_engine Irrlicht)
else()
    set(_irranim_sdks ${IRRLICHT_DIR} ${IRRLICHT_HOME} $ENV{IRRLICHT_DIR} $ENV{IRRLICHT_HOME})
    if(CMAKE_SIZEOF_VOID_P EQUAL 8)
        set(_irranim_windows Win64)
    else()
        set(_irranim_windows Win32)
    endif()
    find_path(IRRLICHT_INCLUDE_DIR irrlicht.h HINTS ${_irranim_sdks} PATH_SUFFIXES include include/irrlicht irrlicht)
    find_library(IRRLICHT_LIBRARY Irrlicht HINTS ${_irranim_sdks}
        PATH_SUFFIXES lib lib/Linux lib/MacOSX lib/${_irranim_windows}-visualStudio lib/${_irranim_windows}-gcc)
    if(NOT EXISTS "${IRRLICHT_INCLUDE_DIR}/irrlicht.h" OR NOT IRRLICHT_LIBRARY)
        string(CONCAT IRRANIM_IRRLICHT_HELP
            "Irrlicht 1.8 was not found. Install it (Debian, Ubuntu: apt install libirrlicht-dev; "
            "Fedora: dnf install irrlicht-devel; vcpkg: vcpkg install irrlicht), or unpack the SDK from "
            "https://irrlicht.sourceforge.io and set IRRLICHT_DIR to its folder, or set "
            "IRRLICHT_INCLUDE_DIR and IRRLICHT_LIBRARY.")
        return()
    endif()
    set(_irranim_engine ${IRRLICHT_LIBRARY})
endif()

add_library(irranim::Irrlicht INTERFACE IMPORTED GLOBAL)
target_link_libraries(irranim::Irrlicht INTERFACE ${_irranim_engine})
if(NOT TARGET ${_irranim_engine})
    target_include_directories(irranim::Irrlicht INTERFACE ${IRRLICHT_INCLUDE_DIR})
endif()
