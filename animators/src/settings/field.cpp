#include "settings/field.h"

#include "engine/host.h"
#include "settings/field_text.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

template <class Value> constexpr bool isReferenceValue = std::is_pointer_v<std::remove_pointer_t<Value>>;

/// The setting itself, or the handle that stands for it.
template <class Value> decltype(auto) settingOf(const Value& value) {
    if constexpr (std::is_pointer_v<Value>) {
        return (*value);
    } else {
        return (value);
    }
}

template <class T> bool fits(const T& /*any*/, const Field& /*field*/) {
    return true;
}
bool fits(float value, const Field& field) {
    return field.range.contains(value);
}
bool fits(int value, const Field& field) {
    return field.range.contains(value);
}
bool fits(const Choice& choice, const Field& /*field*/) {
    return *choice.value < choice.nameCount;
}
bool fits(const Vec3f& value, const Field& field) {
    return field.range.contains(value) && (field.unit != Unit::Direction || !isZero(value));
}

bool fits(const irr::core::aabbox3df& box, const Field& field) {
    const Vec3f size = box.getExtent();
    return fits(box.MinEdge, field) && fits(box.MaxEdge, field) && size.X >= 0 && size.Y >= 0 && size.Z >= 0;
}

bool fits(const Clip& clip, const Field& /*field*/) {
    const bool oneWord =
        clip.name.find_first_of(" \t\r\n,()") == std::string::npos && clip.name.find_first_of("0123456789") != 0;
    const bool ordered =
        clip.firstFrame >= 0 && (clip.lastFrame >= clip.firstFrame || (clip.lastFrame == -1 && clip.firstFrame == 0));
    return oneWord && ordered && fromZero.contains(clip.framesPerSecond) && fromZero.contains(clip.speed);
}

bool isGood(const Waypoint& waypoint) {
    return anyValue.contains(waypoint.position) && fromZero.contains(waypoint.wait) &&
           fromZero.contains(waypoint.speed);
}

bool fits(const std::vector<Waypoint>& waypoints, const Field& /*field*/) {
    return waypoints.size() <= limits::maxWaypoints && std::all_of(waypoints.begin(), waypoints.end(), isGood);
}

template <class T> bool fits(const std::optional<T>& value, const Field& field) {
    return !value || fits(*value, field);
}

const char* unitName(Unit unit) {
    static constexpr std::array<const char*, 10> names{"",        "units",     "units/s",       "units/s^2", "s",
                                                       "degrees", "degrees/s", "degrees/pixel", "pixels",    ""};
    return names[static_cast<std::size_t>(unit)];
}

template <class... Types> bool holdsAny(const Field::Value& value) {
    return (std::holds_alternative<Types>(value) || ...);
}

/// The part of a list of waypoints that is wrong.
std::string faultIn(const std::vector<Waypoint>& waypoints) {
    if (waypoints.size() > limits::maxWaypoints) {
        return "a list of " + numberText(waypoints.size());
    }
    const auto bad = std::find_if_not(waypoints.begin(), waypoints.end(), isGood);
    return bad == waypoints.end() ? "" : inQuotes(textOf(*bad)) + " at index " + numberText(bad - waypoints.begin());
}

} // namespace

bool Field::isReference() const {
    return std::visit([](auto setting) { return isReferenceValue<decltype(setting)>; }, value);
}

bool Field::isWorld() const {
    return holdsAny<CollisionQuery**, CollisionWorld**>(value);
}

bool Field::isValid() const {
    return std::visit([&](const auto& setting) { return fits(settingOf(setting), *this); }, value);
}

std::string Field::text() const {
    return std::visit(
        [](auto setting) {
            if constexpr (isReferenceValue<decltype(setting)>) {
                return std::string();
            } else {
                return textOf(settingOf(setting));
            }
        },
        value);
}

bool Field::parse(std::string_view text) const {
    return std::visit(
        [&](auto setting) {
            if constexpr (isReferenceValue<decltype(setting)>) {
                return false;
            } else {
                return parseInto(settingOf(setting), trimmed(text));
            }
        },
        value);
}

std::string Field::allowed() const {
    const std::string span =
        "from " + textOf(range.low) + " to " + textOf(range.high) + (*unitName(unit) ? " " : "") + unitName(unit);
    const std::string orNothing =
        holdsAny<std::optional<float>*, std::optional<Vec3f>*, std::optional<irr::core::aabbox3df>*>(value)
            ? ", or nothing"
            : "";
    if (holdsAny<float*, std::optional<float>*>(value)) {
        return "a number " + span + orNothing;
    }
    if (holdsAny<int*>(value)) {
        return "a whole number " + span;
    }
    if (holdsAny<std::uint32_t*>(value)) {
        return "32 bits, as a decimal or 0x number, or all";
    }
    if (holdsAny<bool*>(value)) {
        return "true or false";
    }
    if (const auto* choice = std::get_if<Choice>(&value)) {
        std::string names = choice->names[0];
        for (std::size_t i = 1; i < choice->nameCount; ++i) {
            names += (i + 1 == choice->nameCount ? " or " : ", ") + std::string(choice->names[i]);
        }
        return names;
    }
    if (holdsAny<Vec3f*, std::optional<Vec3f>*>(value)) {
        return "three numbers " + span + (unit == Unit::Direction ? ", not all 0" : orNothing);
    }
    if (holdsAny<std::optional<irr::core::aabbox3df>*>(value)) {
        return "the least corner and then the greatest, as six numbers " + span + orNothing;
    }
    if (holdsAny<Clip*>(value)) {
        return "an MD2 name or FIRST to LAST frames in order, then perhaps fps N and speed N, neither negative";
    }
    if (holdsAny<ActionKeys>(value)) {
        return "up to four key names, such as W, Up, Space or Shift";
    }
    if (holdsAny<std::vector<Waypoint>*>(value)) {
        return "up to " + numberText(limits::maxWaypoints) + " of X, Y, Z " + span +
               ", each perhaps with wait N and speed N, neither negative, and ; between them";
    }
    return isReference() ? "a node's name, or # and its id" : "any text";
}

std::string Field::complaint(std::optional<std::string_view> given) const {
    std::string shown = given ? inQuotes(*given) : "";
    if (const auto* waypoints = std::get_if<std::vector<Waypoint>*>(&value); waypoints && !isValid()) {
        shown = faultIn(**waypoints);
    } else if (!given) {
        shown = inQuotes(text());
    }
    return std::string(name) + " is " + shown + ", but must be " + allowed();
}

void Field::resetTo(const Field& other) const {
    if (parse(other.text()) && holdsAny<float*>(value)) {
        float& number = *std::get<float*>(value);
        number = std::max(std::min(number, range.high), range.low);
    }
}

SettingInfo Field::info() const {
    using Kind = SettingInfo::Kind;
    SettingInfo result{name, isReference() ? Kind::Reference : Kind::Text, text(), unitName(unit), allowed(), {}};
    if (holdsAny<float*, int*>(value)) {
        result.kind = Kind::Number;
    } else if (holdsAny<bool*>(value)) {
        result.kind = Kind::Switch;
        result.choices = {textOf(false), textOf(true)};
    } else if (const auto* choice = std::get_if<Choice>(&value)) {
        result.kind = Kind::Choice;
        result.choices.assign(choice->names, choice->names + choice->nameCount);
    }
    return result;
}

std::string firstComplaint(const Fields& fields) {
    const auto bad = std::find_if_not(fields.begin(), fields.end(), [](const Field& field) { return field.isValid(); });
    return bad == fields.end() ? "" : bad->complaint();
}

bool check(const char* subject, const Fields& fields) {
    const std::string complaint = firstComplaint(fields);
    if (!complaint.empty()) {
        report(std::string(subject) + ": " + complaint);
    }
    return complaint.empty();
}

bool check(const char* subject, const char* name, Vec3f value, Unit unit) {
    const Field field{name, &value, unit};
    return field.isValid() || check(subject, {field});
}

bool check(const char* subject, const char* name, float value, Unit unit, Range range) {
    return range.contains(value) || check(subject, {{name, &value, unit, range}});
}

void scale(const Fields& fields, float unitsPerMetre) {
    // A bad scale must give settings that are refused, also where the defaults are 0.
    const float factor = unitsPerMetre > 0 ? unitsPerMetre : std::numeric_limits<float>::quiet_NaN();
    for (const Field& field : fields) {
        if (field.unit != Unit::Length && field.unit != Unit::Speed && field.unit != Unit::Acceleration) {
            continue;
        }
        if (const auto* number = std::get_if<float*>(&field.value)) {
            **number *= factor;
        } else if (const auto* vector = std::get_if<Vec3f*>(&field.value)) {
            **vector *= factor;
        }
    }
}

} // namespace irranim::detail
