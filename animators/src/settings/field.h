#pragma once

#include "geometry/function_ref.h"
#include "geometry/vector.h"

#include <irranim/collision_world.h>
#include <irranim/input.h>
#include <irranim/limits.h>
#include <irranim/waypoint_animator.h>

#include <variant>

namespace irranim::detail {

enum class Unit : std::uint8_t {
    None,
    Length,
    Speed,
    Acceleration,
    Seconds,
    Degrees,
    DegreesPerSecond,
    DegreesPerPixel,
    Pixels,
    Direction ///< A vector that is not zero.
};

/// Ends included. For a vector, of each coordinate.
struct Range {
    float low = -limits::maxMagnitude;
    float high = limits::maxMagnitude;

    [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
    [[nodiscard]] bool contains(const Vec3f& v) const { return contains(v.X) && contains(v.Y) && contains(v.Z); }
};
inline constexpr Range anyValue;
inline constexpr Range fromZero{0};
inline constexpr Range positive{1e-9F};
inline constexpr Range zeroToOne{0, 1};

/// A setting of an enum type, whose values count from 0.
struct Choice {
    template <class Enum, std::size_t count>
    Choice(Enum& setting, const std::array<const char*, count>& allNames)
        : value(reinterpret_cast<std::uint8_t*>(&setting)), names(allNames.data()), nameCount(count) {
        static_assert(std::is_same_v<std::underlying_type_t<Enum>, std::uint8_t>);
    }

    std::uint8_t* value;
    const char* const* names;
    std::size_t nameCount;
};

struct ActionKeys {
    KeyMap* keys;
    Action action;
};

/// One setting of one settings struct. This is the only description of it: checking, scaling, saving,
/// loading and editing all work from it.
struct Field {
    using Value =
        std::variant<float*, int*, std::uint32_t*, bool*, Choice, Vec3f*, std::optional<float>*, std::optional<Vec3f>*,
                     std::optional<irr::core::aabbox3df>*, std::string*, Clip*, ActionKeys, std::vector<Waypoint>*,
                     irr::scene::ISceneNode**, CollisionQuery**, CollisionWorld**>;

    const char* name;
    Value value;
    Unit unit = Unit::None;
    Range range = anyValue;

    /// A reference's text belongs to whoever holds it. Settings have at most one world and one node.
    [[nodiscard]] bool isReference() const;
    /// A reference to a world or a query, rather than to a node.
    [[nodiscard]] bool isWorld() const;
    [[nodiscard]] bool isValid() const;
    [[nodiscard]] std::string text() const;
    /// False if the text is not of the right form. The range is left to isValid().
    [[nodiscard]] bool parse(std::string_view text) const;
    /// In words.
    [[nodiscard]] std::string allowed() const;
    /// Names the field, the value (`given`, or else its own) and what is allowed.
    [[nodiscard]] std::string complaint(std::optional<std::string_view> given = std::nullopt) const;
    /// Takes the value of the same field of other settings, brought into range.
    void resetTo(const Field& other) const;
    [[nodiscard]] SettingInfo info() const;
};

using Fields = std::vector<Field>;
/// Describes settings afresh: one setting's range can depend on another's value.
using Describe = FunctionRef<Fields()>;

/// The complaint about the first bad value; empty if there is none.
std::string firstComplaint(const Fields& fields);
/// Reports the first bad value as `subject`'s.
bool check(const char* subject, const Fields& fields);
/// The same for one argument of a call.
bool check(const char* subject, const char* name, Vec3f value, Unit unit = Unit::Length);
bool check(const char* subject, const char* name, float value, Unit unit, Range range = anyValue);

/// Multiplies the lengths, speeds and accelerations.
void scale(const Fields& fields, float unitsPerMetre);

} // namespace irranim::detail
