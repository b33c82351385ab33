# Gathers the C++ examples of docs/ into one source file. Each is the body of a function that is given the
# names below; one that starts with "class" stands by itself.
set(code [[
#include <irranim/navigation.h>
using namespace irr;
struct Examples {
    IrrlichtDevice* device;
    video::IVideoDriver* driver;
    scene::ISceneManager* smgr;
    scene::ICameraSceneNode* camera;
    scene::ISceneNode *node, *level, *player, *guard, *target;
    scene::IAnimatedMeshSceneNode* model;
    scene::ITerrainSceneNode* terrain;
    irranim::CollisionWorld* world;
]])
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(definitions "")
set(count 0)
foreach(page IN LISTS pages)
    file(READ ${page} text)
    while(text MATCHES "```cpp\n([^`]*)```(.*)")
        set(example "${CMAKE_MATCH_1}")
        set(text "${CMAKE_MATCH_2}")
        math(EXPR count "${count} + 1")
        if(example MATCHES "^class")
            string(APPEND definitions "// ${page}\n${example}")
        else()
            string(APPEND code "    void example${count}();\n")
            string(APPEND definitions "// ${page}\nvoid Examples::example${count}() {\n${example}}\n")
        endif()
    endwhile()
endforeach()
file(CONFIGURE OUTPUT doc_examples.cpp CONTENT "@code@};\n@definitions@" @ONLY)

add_library(irranim_doc_examples OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/doc_examples.cpp)
set_target_properties(irranim_doc_examples PROPERTIES CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(irranim_doc_examples PRIVATE irranim::irranim)
add_test(NAME Docs.EveryExampleCompiles
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --config $<CONFIG> --target irranim_doc_examples)
