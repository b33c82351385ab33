#pragma once

#include "settings/field.h"

/// Each kind of setting as text, and back. A parse that fails returns false and changes nothing.
namespace irranim::detail {

std::string textOf(float value);
std::string textOf(int value);
std::string textOf(std::uint32_t value);
std::string textOf(bool value);
std::string textOf(const Choice& choice);
std::string textOf(const Vec3f& value);
std::string textOf(const irr::core::aabbox3df& box);
std::string textOf(const std::string& value);
std::string textOf(const Clip& clip);
std::string textOf(const ActionKeys& keys);
std::string textOf(const Waypoint& waypoint);
std::string textOf(const std::vector<Waypoint>& waypoints);
template <class T> std::string textOf(const std::optional<T>& value) {
    return value ? textOf(*value) : "";
}

bool parseInto(float& value, std::string_view text);
bool parseInto(int& value, std::string_view text);
bool parseInto(std::uint32_t& value, std::string_view text);
bool parseInto(bool& value, std::string_view text);
bool parseInto(const Choice& choice, std::string_view text);
bool parseInto(Vec3f& value, std::string_view text);
bool parseInto(irr::core::aabbox3df& box, std::string_view text);
bool parseInto(std::string& value, std::string_view text);
bool parseInto(Clip& clip, std::string_view text);
bool parseInto(const ActionKeys& keys, std::string_view text);
bool parseInto(std::vector<Waypoint>& waypoints, std::string_view text);

template <class T> bool parseInto(std::optional<T>& value, std::string_view text) {
    T parsed{};
    if (!text.empty() && !parseInto(parsed, text)) {
        return false;
    }
    value = text.empty() ? std::nullopt : std::optional(parsed);
    return true;
}

/// Whether commas stand between digits in text that is otherwise set apart by spaces, as in "1,5 2".
bool hasDecimalCommas(std::string_view text);

} // namespace irranim::detail
