#include "options.h"

#include "kit.h"

#include <charconv>
#include <stdexcept>

namespace demo {

const char* const usage = R"(Usage: irranim-demo [options]

  --scene NAME       the scene to open (default: playground)
  --list             list the scenes
  --level FILE       walk in your own level: .pk3, .bsp, .irr or any mesh that Irrlicht reads
  --driver NAME      opengl or software (default: opengl if it works)
  --fps N            the frame rate's cap, or with --seconds the simulated rate: 1 to 1000 (default: 60)
  --seconds S        run for S seconds of a simulated clock, then exit
  --screenshot FILE  save the last frame as .png, .jpg or .bmp, and exit (after 1 s without --seconds)
  --frames FOLDER    save every frame as a .png
  --lines            start with the debug lines on
  --bare             hide the menus and the text
  --help             show this
)";

namespace {

double numberFor(const std::string& option, const std::string& text, double low, double high) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= low && value <= high)) {
        throw std::runtime_error(option + " needs a number from " + fixed(low, 0) + " to " + fixed(high, 0) +
                                 ", not \"" + text + '"');
    }
    return value;
}

} // namespace

Options parseOptions(const std::vector<std::string>& arguments) {
    Options options;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::size_t equals = arguments[i].find('=');
        const std::string option = arguments[i].substr(0, equals);
        const auto value = [&] {
            std::string text = equals != std::string::npos ? arguments[i].substr(equals + 1)
                                                           : (++i < arguments.size() ? arguments[i] : "");
            if (text.empty()) {
                throw std::runtime_error(option + " needs a value; see --help");
            }
            return text;
        };
        if (option == "--scene") {
            options.scene = value();
        } else if (option == "--level") {
            options.level = std::filesystem::absolute(value());
        } else if (option == "--screenshot") {
            options.screenshot = std::filesystem::absolute(value());
        } else if (option == "--frames") {
            options.frames = std::filesystem::absolute(value());
        } else if (option == "--driver") {
            options.driver = value();
        } else if (option == "--fps") {
            options.fps = numberFor(option, value(), 1, 1000);
        } else if (option == "--seconds") {
            options.seconds = numberFor(option, value(), 0, 86400);
        } else if (option == "--list") {
            options.list = true;
        } else if (option == "--lines") {
            options.lines = true;
        } else if (option == "--bare") {
            options.bare = true;
        } else if (option == "--help" || option == "-h") {
            options.help = true;
        } else {
            throw std::runtime_error("unknown option \"" + arguments[i] + "\"; see --help");
        }
    }
    if (options.driver && options.driver != "opengl" && options.driver != "software") {
        throw std::runtime_error("--driver is opengl or software, not \"" + *options.driver + '"');
    }
    if (options.level && !std::filesystem::is_regular_file(*options.level)) {
        throw std::runtime_error("there is no file " + options.level->string());
    }
    if (options.screenshot && !options.seconds) {
        options.seconds = 1;
    }
    return options;
}

} // namespace demo
