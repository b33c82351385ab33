#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace irranim::test {

class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directories(path); }
    ~ScratchFolder() { std::filesystem::remove_all(path); }
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("irranim " + std::to_string(std::random_device()()));
};

} // namespace irranim::test
