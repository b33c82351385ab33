#pragma once

#include <string>

// The pieces of a scene file, as someone would type them.
namespace irranim::test {

inline std::string attribute(const std::string& name, const std::string& value, const std::string& type = "string") {
    return '<' + type + " name=\"" + name + "\" value=\"" + value + "\"/>\n";
}

inline std::string nodeXml(const std::string& name, const std::string& animator = "",
                           const std::string& position = "0, 0, 0", const std::string& type = "empty") {
    return "<node type=\"" + type + "\"><attributes>" + attribute("Name", name) + attribute("Id", "-1", "int") +
           attribute("Position", position, "vector3d") + attribute("Scale", "1, 1, 1", "vector3d") +
           attribute("Visible", "true", "bool") + "</attributes>" +
           (animator.empty() ? "" : "<animators><attributes>" + animator + "</attributes></animators>") + "</node>\n";
}

inline std::string worldXml(const std::string& colliders) {
    return "<node type=\"irranimWorld\"><attributes>" + attribute("Name", "world") + colliders + "</attributes></node>";
}
inline std::string sceneXml(const std::string& nodes) {
    return "<?xml version=\"1.0\"?>\n<irr_scene>\n" + nodes + "</irr_scene>\n";
}

inline const std::string walkerType = attribute("Type", "irranimWaypoint");

} // namespace irranim::test
