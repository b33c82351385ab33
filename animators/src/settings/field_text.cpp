#include "settings/field_text.h"

#include "settings/key_names.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

template <class Whole> bool parseWhole(Whole& value, std::string_view text) {
    Words words(text);
    const auto number = words.number<std::int64_t>();
    if (!number || !words.atEnd() || *number < std::numeric_limits<Whole>::min() ||
        *number > std::numeric_limits<Whole>::max()) {
        return false;
    }
    value = static_cast<Whole>(*number);
    return true;
}

bool readVector(Words& words, Vec3f& value) {
    const auto x = words.number<float>();
    const auto y = words.number<float>();
    const auto z = words.number<float>();
    value.set(x.value_or(0), y.value_or(0), z.value_or(0));
    return z.has_value();
}

/// Reads pairs such as "speed 5" to the end.
bool readOptions(Words& words, std::initializer_list<std::pair<const char*, float*>> options) {
    while (!words.atEnd()) {
        const auto* option =
            std::find_if(options.begin(), options.end(), [&](const auto& o) { return words.take(o.first); });
        const auto number = words.number<float>();
        if (option == options.end() || !number) {
            return false;
        }
        *option->second = *number;
    }
    return true;
}

std::string optionText(const char* name, float value) {
    return value != 0 ? std::string(" ") + name + ' ' + textOf(value) : "";
}

} // namespace

bool hasDecimalCommas(std::string_view text) {
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    bool tightComma = false;
    bool spacedNumbers = false;
    for (std::size_t i = 1; i + 1 < text.size(); ++i) {
        const bool numberFollows = isDigit(text[i + 1]) || text[i + 1] == '-' || text[i + 1] == ' ';
        tightComma = tightComma || (text[i] == ',' && isDigit(text[i - 1]) && isDigit(text[i + 1]));
        spacedNumbers = spacedNumbers || (text[i] == ' ' && isDigit(text[i - 1]) && numberFollows);
    }
    return tightComma && spacedNumbers;
}

std::string textOf(float value) {
    return numberText(value);
}
std::string textOf(int value) {
    return numberText(value);
}
std::string textOf(std::uint32_t value) {
    return value == allLayers ? "all" : numberText(value);
}
std::string textOf(bool value) {
    return value ? "true" : "false";
}
std::string textOf(const std::string& value) {
    return value;
}
std::string textOf(const Vec3f& value) {
    return textOf(value.X) + ", " + textOf(value.Y) + ", " + textOf(value.Z);
}
std::string textOf(const irr::core::aabbox3df& box) {
    return textOf(box.MinEdge) + ", " + textOf(box.MaxEdge);
}

std::string textOf(const Choice& choice) {
    return *choice.value < choice.nameCount ? choice.names[*choice.value] : textOf(int{*choice.value});
}

std::string textOf(const Clip& clip) {
    if (!clip.isSet()) {
        return "";
    }
    return (clip.name.empty() ? textOf(clip.firstFrame) + " to " + textOf(clip.lastFrame) : clip.name) +
           optionText("fps", clip.framesPerSecond) + optionText("speed", clip.speed);
}

std::string textOf(const ActionKeys& keys) {
    std::string text;
    for (const irr::EKEY_CODE key : keys.keys->getKeys(keys.action)) {
        text += (text.empty() ? "" : " ") + keyName(key);
    }
    return text;
}

std::string textOf(const Waypoint& waypoint) {
    return textOf(waypoint.position) + optionText("wait", waypoint.wait) + optionText("speed", waypoint.speed);
}

std::string textOf(const std::vector<Waypoint>& waypoints) {
    std::string text;
    for (const Waypoint& waypoint : waypoints) {
        text += (text.empty() ? "" : "; ") + textOf(waypoint);
    }
    return text;
}

bool parseInto(float& value, std::string_view text) {
    Words words(text);
    const auto number = words.number<float>();
    if (!number || !words.atEnd()) {
        return false;
    }
    value = *number;
    return true;
}

bool parseInto(int& value, std::string_view text) {
    return parseWhole(value, text);
}

bool parseInto(std::uint32_t& value, std::string_view text) {
    return parseWhole(value, text == "-1" || equalIgnoringCase(text, "all") ? "0xFFFFFFFF" : text);
}

bool parseInto(bool& value, std::string_view text) {
    static constexpr std::array<const char*, 8> words{"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (equalIgnoringCase(text, words[i])) {
            value = i % 2 == 1;
            return true;
        }
    }
    return false;
}

bool parseInto(const Choice& choice, std::string_view text) {
    for (std::size_t i = 0; i < choice.nameCount; ++i) {
        if (equalIgnoringCase(text, choice.names[i])) {
            *choice.value = static_cast<std::uint8_t>(i);
            return true;
        }
    }
    return false;
}

bool parseInto(Vec3f& value, std::string_view text) {
    Words words(text);
    Vec3f parsed;
    if (!readVector(words, parsed) || !words.atEnd() || hasDecimalCommas(text)) {
        return false;
    }
    value = parsed;
    return true;
}

bool parseInto(irr::core::aabbox3df& box, std::string_view text) {
    Words words(text);
    irr::core::aabbox3df parsed;
    if (!readVector(words, parsed.MinEdge) || !readVector(words, parsed.MaxEdge) || !words.atEnd()) {
        return false;
    }
    box = parsed;
    return true;
}

bool parseInto(std::string& value, std::string_view text) {
    value = text;
    return true;
}

bool parseInto(Clip& clip, std::string_view text) {
    Words words(text);
    Clip parsed;
    if (!text.empty() && text.front() >= '0' && text.front() <= '9') {
        std::string_view first = words.next();
        std::string_view last;
        if (const std::size_t dash = first.find('-'); dash != std::string_view::npos) {
            last = first.substr(dash + 1);
            first = first.substr(0, dash);
        } else if (words.take("to") || words.take("-")) {
            last = words.next();
        }
        if (!parseInto(parsed.firstFrame, first) || !parseInto(parsed.lastFrame, last) || !parsed.isSet()) {
            return false;
        }
    } else {
        parsed.name = words.next();
    }
    if (!readOptions(words, {{"fps", &parsed.framesPerSecond}, {"speed", &parsed.speed}})) {
        return false;
    }
    clip = parsed;
    return true;
}

bool parseInto(const ActionKeys& keys, std::string_view text) {
    KeyMap parsed = *keys.keys;
    parsed.unbind(keys.action);
    Words words(text);
    for (std::size_t count = 0; !words.atEnd(); ++count) {
        const auto key = keyNamed(words.next());
        if (!key || count == KeyMap::maxKeysPerAction) {
            return false;
        }
        parsed.bind(keys.action, *key);
    }
    *keys.keys = parsed;
    return true;
}

bool parseInto(std::vector<Waypoint>& waypoints, std::string_view text) {
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), ';')) > limits::maxWaypoints) {
        return false;
    }
    std::vector<Waypoint> parsed;
    while (!text.empty()) {
        const std::string_view item = text.substr(0, text.find_first_of(";\n"));
        text.remove_prefix(std::min(item.size() + 1, text.size()));
        Words words(item);
        if (words.atEnd()) {
            continue;
        }
        Waypoint& waypoint = parsed.emplace_back(Vec3f());
        if (!readVector(words, waypoint.position) || hasDecimalCommas(trimmed(item)) ||
            !readOptions(words, {{"wait", &waypoint.wait}, {"speed", &waypoint.speed}})) {
            return false;
        }
    }
    waypoints = std::move(parsed);
    return true;
}

} // namespace irranim::detail
