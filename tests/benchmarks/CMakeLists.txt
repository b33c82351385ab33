find_package(benchmark REQUIRED)
find_package(Bullet REQUIRED)
find_package(Jolt CONFIG)
include(../support/samples.cmake)

add_library(irranim_workloads STATIC workloads.cpp meeting_balls.cpp)
irranim_configure_target(irranim_workloads)
target_link_libraries(irranim_workloads PUBLIC irranim_test_samples benchmark::benchmark_main)

# A program for each engine, so that none is built with another's instruction set.
function(add_contestant name)
    add_executable(irranim-bench-${name} ${ARGN})
    irranim_configure_target(irranim-bench-${name})
    target_link_libraries(irranim-bench-${name} PRIVATE irranim_workloads)
endfunction()

add_contestant(1-irrlicht ours.cpp crowds.cpp colliders.cpp triggers.cpp built_in.cpp)

add_contestant(2-bullet bullet.cpp)
target_include_directories(irranim-bench-2-bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(irranim-bench-2-bullet PRIVATE ${BULLET_LIBRARIES})

if(Jolt_FOUND)
    add_contestant(3-jolt jolt.cpp)
    target_link_libraries(irranim-bench-3-jolt PRIVATE Jolt::Jolt)
    # Its headers must agree with its Distribution build, whatever ours is: no assertions, no profiler.
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    list(FILTER definitions EXCLUDE REGEX "[<>]")
    set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${definitions} NDEBUG)
endif()

if(TARGET irranim_test_detour)
    add_library(irranim_journeys STATIC journeys.cpp)
    irranim_configure_target(irranim_journeys)
    target_link_libraries(irranim_journeys PUBLIC irranim_workloads irranim_test_detour)

    add_contestant(4-detour detour.cpp)
    target_link_libraries(irranim-bench-4-detour PRIVATE irranim_journeys)
    if(TARGET irranim::navigation)
        add_contestant(5-navigation navigation.cpp)
        target_link_libraries(irranim-bench-5-navigation PRIVATE irranim_journeys irranim::navigation)
    endif()
endif()
