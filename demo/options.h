#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace demo {

struct Options {
    std::string scene = "playground";
    /// The paths are absolute, because loading a scene changes the working folder.
    std::optional<std::filesystem::path> level, screenshot, frames;
    std::filesystem::path saveFile = std::filesystem::absolute("irranim-demo.irr");
    std::optional<std::string> driver;
    std::optional<double> seconds;
    double fps = 60;
    bool list = false;
    bool help = false;
    bool lines = false;
    bool bare = false;
};

extern const char* const usage;

/// Throws std::runtime_error, with one line that says what is wrong.
Options parseOptions(const std::vector<std::string>& arguments);

} // namespace demo
