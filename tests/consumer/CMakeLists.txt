cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

# A real project needs just one of these three.
if(FROM_FOLDER)
    add_subdirectory(${FROM_FOLDER} irranim)
elseif(FROM_GIT)
    include(FetchContent)
    FetchContent_Declare(irranim GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(irranim)
else()
    find_package(irranim REQUIRED)
endif()

add_executable(game main.cpp)
target_link_libraries(game PRIVATE irranim::irranim)

# The second library is there if Recast is.
if(TARGET irranim::navigation)
    add_executable(navigation navigation.cpp)
    target_link_libraries(navigation PRIVATE irranim::navigation)
endif()
