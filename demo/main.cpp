#include "app.h"

#include <iomanip>
#include <iostream>
#include <sstream>

namespace {

/// The build tree and an installation both keep the media at the same place beside the program.
std::filesystem::path findMedia(const char* programName) {
    const std::filesystem::path program = std::filesystem::exists("/proc/self/exe") ? "/proc/self/exe" : programName;
    std::filesystem::path media =
        (std::filesystem::canonical(program).parent_path() / IRRANIM_MEDIA_FROM_PROGRAM).lexically_normal();
    std::istringstream files(IRRANIM_MEDIA_FILES);
    for (std::string file; files >> file;) {
        if (!std::filesystem::exists(media / file)) {
            throw std::runtime_error("missing media: " + (media / file).string());
        }
    }
    return media;
}

irr::IrrlichtDevice* openWindow(const demo::Options& options) {
    irr::SIrrlichtCreationParameters parameters;
    parameters.WindowSize = {1280, 720};
    parameters.Bits = 32;
    parameters.ZBufferBits = 24;
    parameters.LoggingLevel = irr::ELL_NONE;
    parameters.Doublebuffer = !options.screenshot && !options.frames; // Otherwise OpenGL's pictures are black.
    if (options.driver != "software") {
        parameters.DriverType = irr::video::EDT_OPENGL;
        parameters.AntiAlias = 4;
        if (irr::IrrlichtDevice* device = irr::createDeviceEx(parameters)) {
            return device;
        }
    }
    parameters.DriverType = irr::video::EDT_BURNINGSVIDEO;
    irr::IrrlichtDevice* device = irr::createDeviceEx(parameters);
    if (!device) {
        throw std::runtime_error("cannot open a window; without a display, run it under xvfb-run");
    }
    if (options.driver != "software") {
        std::cerr << "irranim-demo: OpenGL is not available, so the software driver is used\n";
    }
    return device;
}

void run(const demo::Options& options, const char* programName) {
    std::vector<demo::Scene> scenes = demo::allScenes();
    if (options.help) {
        std::cout << demo::usage;
        return;
    }
    if (options.list) {
        for (const demo::Scene& scene : scenes) {
            std::cout << std::left << std::setw(12) << scene.name << scene.summary << '\n';
        }
        return;
    }
    if (options.level) {
        scenes.push_back(demo::levelScene(*options.level));
    }
    const std::string wanted = options.level ? scenes.back().name : options.scene;
    const auto first =
        std::find_if(scenes.begin(), scenes.end(), [&](const demo::Scene& scene) { return scene.name == wanted; });
    if (first == scenes.end()) {
        throw std::runtime_error("unknown scene \"" + wanted + "\"; see --list");
    }
    const std::filesystem::path media = findMedia(programName);
    const auto drop = [](irr::IrrlichtDevice* device) { device->drop(); };
    const std::unique_ptr<irr::IrrlichtDevice, decltype(drop)> device(openWindow(options), drop);
    demo::App({*device, media}, options, scenes).run(static_cast<std::size_t>(first - scenes.begin()));
}

} // namespace

int main(int argc, char** argv) {
    try {
        run(demo::parseOptions({argv + 1, argv + argc}), argv[0]);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "irranim-demo: " << error.what() << '\n';
        return 1;
    }
}
