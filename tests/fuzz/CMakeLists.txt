add_executable(irranim-fuzz attributes_fuzzer.cpp)
irranim_configure_target(irranim-fuzz)
target_link_libraries(irranim-fuzz PRIVATE irranim::irranim -fsanitize=fuzzer)
