#pragma once

#include "settings/field.h"

namespace irranim::detail {

/// The version of our attributes in scene files.
inline constexpr int formatVersion = 2;

/// Writes a value as a string attribute: the engine rounds its own number attributes to six decimals.
void writeAttribute(irr::io::IAttributes& out, const std::string& name, const std::string& value);
void writeVersion(irr::io::IAttributes& out);

/// The attributes of one animator or world, as text, and the messages about them.
class AttributeReader {
public:
    struct Attribute {
        std::string name, value;
        bool taken = false;
    };

    /// `subject` starts every message.
    AttributeReader(irr::io::IAttributes& in, std::string subject);

    /// By name in any letter case. Of several, the last counts, with a message.
    std::optional<std::string> take(std::string_view name);
    /// Reads Version: 1 if it is missing. One that this library does not know gets a message.
    int takeVersion();
    /// Reads UnitsPerMetre, which scales the defaults.
    float takeScale();
    /// Reads each field that has an attribute, except references. Bad values get a message and the default.
    void takeFields(Describe fields, const Fields& defaults);
    /// Takes an attribute if `name` is that of one of the fields, and returns whether that field now has its value.
    /// A bad one gets a message.
    bool takeInto(Attribute& attribute, std::string_view name, const Fields& fields) const;
    /// Complains of what nobody took.
    void finish() const;

    void complain(const std::string& message) const;
    [[nodiscard]] const std::string& subject() const { return subject_; }
    void setSubject(std::string subject) { subject_ = std::move(subject); }
    std::vector<Attribute>& attributes() { return attributes_; }

private:
    std::vector<Attribute> attributes_;
    std::string subject_;
};

/// The 7 and the "Friction" of "Collider7.Friction".
struct NumberedName {
    std::uint32_t number;
    std::string_view rest;
};
std::optional<NumberedName> numberedName(std::string_view name, std::string_view prefix, int maxNumber);

/// Gives each bad value a message and its default. Returns whether there was one.
bool repair(Describe fields, const Fields& defaults, const std::string& subject);

} // namespace irranim::detail
