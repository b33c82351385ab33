#include "files/attributes.h"

#include "engine/host.h"
#include "settings/field_text.h"
#include "settings/text.h"

namespace irranim::detail {
namespace {

std::string valueAsText(irr::io::IAttributes& in, irr::s32 index) {
    switch (in.getAttributeType(index)) {
    case irr::io::EAT_FLOAT:
        return textOf(in.getAttributeAsFloat(index));
    case irr::io::EAT_VECTOR3D:
        return textOf(in.getAttributeAsVector3d(index));
    case irr::io::EAT_BBOX:
        return textOf(in.getAttributeAsBox3d(index));
    case irr::io::EAT_ENUM:
        return in.getAttributeAsEnumeration(index);
    default:
        return in.getAttributeAsString(index).c_str();
    }
}

} // namespace

void writeAttribute(irr::io::IAttributes& out, const std::string& name, const std::string& value) {
    // The engine's reader drops a lone character after an escaped one, so give it a space to drop.
    const bool escaped = std::strpbrk(value.c_str(), "&<>\"") != nullptr;
    out.addString(name.c_str(), escaped ? (value + ' ').c_str() : value.c_str());
}

void writeVersion(irr::io::IAttributes& out) {
    writeAttribute(out, "Version", textOf(formatVersion));
}

AttributeReader::AttributeReader(irr::io::IAttributes& in, std::string subject) : subject_(std::move(subject)) {
    attributes_.reserve(in.getAttributeCount());
    for (irr::s32 i = 0; i < static_cast<irr::s32>(in.getAttributeCount()); ++i) {
        attributes_.push_back({std::string(trimmed(in.getAttributeName(i))), std::string(trimmed(valueAsText(in, i)))});
    }
}

void AttributeReader::complain(const std::string& message) const {
    report(subject_ + ": " + message);
}

std::optional<std::string> AttributeReader::take(std::string_view name) {
    std::optional<std::string> value;
    for (Attribute& attribute : attributes_) {
        if (!attribute.taken && equalIgnoringCase(attribute.name, name)) {
            if (value) {
                complain(attribute.name + " is given more than once; the last is used");
            }
            attribute.taken = true;
            value = std::move(attribute.value);
        }
    }
    return value;
}

int AttributeReader::takeVersion() {
    const auto text = take("Version");
    float version = 1;
    if (!text ||
        (parseInto(version, *text) && version >= 1 && version <= formatVersion && std::trunc(version) == version)) {
        return static_cast<int>(version);
    }
    complain("Version is " + inQuotes(*text) + ", but this library reads versions 1 to " + textOf(formatVersion) +
             "; only what it knows is loaded");
    return formatVersion + 1;
}

float AttributeReader::takeScale() {
    float unitsPerMetre = 1;
    float standard = 1;
    const auto describe = [](float& value) { return Fields{{"UnitsPerMetre", &value, Unit::None, {1e-6F, 1e6F}}}; };
    takeFields([&] { return describe(unitsPerMetre); }, describe(standard));
    return unitsPerMetre;
}

void AttributeReader::takeFields(Describe fields, const Fields& defaults) {
    for (const Field& field : fields()) {
        if (const auto text = field.isReference() ? std::nullopt : take(field.name); text && !field.parse(*text)) {
            complain(field.complaint(*text));
        }
    }
    repair(fields, defaults, subject_);
}

bool AttributeReader::takeInto(Attribute& attribute, std::string_view name, const Fields& fields) const {
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const Field& each) { return equalIgnoringCase(name, each.name); });
    if (field == fields.end()) {
        return false;
    }
    attribute.taken = true;
    const std::string before = field->text();
    if (field->parse(attribute.value) && field->isValid()) {
        return true;
    }
    complain(attribute.name.substr(0, attribute.name.size() - name.size()) + field->complaint(attribute.value));
    (void)field->parse(before);
    return false;
}

void AttributeReader::finish() const {
    for (const Attribute& attribute : attributes_) {
        if (!attribute.taken) {
            complain("unknown attribute " + inQuotes(attribute.name));
        }
    }
}

std::optional<NumberedName> numberedName(std::string_view name, std::string_view prefix, int maxNumber) {
    const std::size_t dot = std::min(name.find('.'), name.size());
    int number = 0;
    if (!equalIgnoringCase(name.substr(0, prefix.size()), prefix) ||
        !parseInto(number, name.substr(prefix.size(), dot - prefix.size())) || number < 0 || number > maxNumber) {
        return std::nullopt;
    }
    return NumberedName{static_cast<std::uint32_t>(number), name.substr(std::min(dot + 1, name.size()))};
}

bool repair(Describe fields, const Fields& defaults, const std::string& subject) {
    // A range depends only on earlier fields, so one pass is enough.
    bool repaired = false;
    Fields current = fields();
    for (std::size_t i = 0; i < current.size(); ++i) {
        if (!current[i].isValid()) {
            report(subject + ": " + current[i].complaint());
            current[i].resetTo(defaults[i]);
            current = fields();
            repaired = true;
        }
    }
    return repaired;
}

} // namespace irranim::detail
