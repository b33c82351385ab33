// A world in a scene file: docs/scene-files.md has the format.

#include "engine/host.h"
#include "engine/node_triangles.h"
#include "files/attributes.h"
#include "files/load_context.h"
#include "settings/field_text.h"
#include "settings/text.h"
#include "world/world.h"

#include <map>

namespace irranim::detail {
namespace {

constexpr std::string_view colliderPrefix = "Collider";
constexpr int maxId = 1'000'000'000;

/// A collider's attributes, as they were read.
struct SavedCollider {
    struct Shape {
        std::string attribute, text;
        std::uint32_t number;
    };

    std::vector<Shape> shapes;
    Surface surface;
    bool enabled = true;

    Fields fields() {
        Fields all = fieldsOf(surface);
        all.push_back({"Enabled", &enabled});
        return all;
    }
};
using SavedColliders = std::map<ColliderId, SavedCollider>;

std::string shapeText(const NodePart& part) {
    const std::string node = part.node.isSet() ? referenceText(part.node) : "";
    switch (part.source) {
    case NodePart::Source::Plane:
        return "plane " + numbersText(std::vector(part.given.begin(), part.given.end()));
    case NodePart::Source::Capsule:
        return "capsule " + numbersText(std::vector(part.given.begin(), part.given.begin() + 3)) + " on " + node;
    case NodePart::Source::Mesh:
        return "mesh " + node;
    case NodePart::Source::Triangles:
        break;
    }
    // Those of a node that no load brings back stay where they are in the world.
    const bool staysBehind = nodeOf(part) && !isLoadable(*nodeOf(part));
    std::string text = "triangles";
    for (const Triangle& triangle :
         transformed(part.triangles(), staysBehind ? surfaceTransform(*nodeOf(part)) : Transform())) {
        for (const Vec3f& corner : {triangle.pointA, triangle.pointB, triangle.pointC}) {
            text += ' ' + textOf(corner.X) + ' ' + textOf(corner.Y) + ' ' + textOf(corner.Z);
        }
    }
    return node.empty() || staysBehind ? text : text + " on " + node;
}

/// Takes the attribute if it is "Collider7", "Collider7.Part2" or a setting such as "Collider7.Friction".
void takeColliderAttribute(AttributeReader::Attribute& attribute, SavedColliders& colliders,
                           const AttributeReader& in) {
    const auto numbered = numberedName(attribute.name, colliderPrefix, maxId);
    if (!numbered) {
        return;
    }
    SavedCollider& collider = colliders[ColliderId{numbered->number}];
    const std::string_view setting = numbered->rest;
    if (setting.empty() || equalIgnoringCase(setting.substr(0, 4), "Part")) {
        int number = 1;
        (void)parseInto(number, setting.substr(std::min<std::size_t>(setting.size(), 4)));
        collider.shapes.push_back(
            {attribute.name, std::move(attribute.value), static_cast<std::uint32_t>(std::clamp(number, 1, maxId))});
        attribute.taken = true;
    }
    in.takeInto(attribute, setting, collider.fields());
}

/// Adds one shape. An unresolved reference has been reported already, so its complaint is empty.
ColliderBuilder::Complaint build(ColliderBuilder& builder, std::string text, LoadContext& load,
                                 const std::string& subject) {
    const std::string wrongForm =
        inQuotes(text) +
        " must be one of: node NAME; mesh NAME; plane NX NY NZ D; quad and 12 numbers; triangles and 9 "
        "numbers for each, perhaps with on NAME; capsule RADIUS HEIGHT FOOT_OFFSET on NAME";
    const std::string_view kind = std::string_view(text).substr(0, text.find_first_of(" \t\r\n"));
    const auto is = [&](const char* name) { return equalIgnoringCase(kind, name); };
    if (is("node") || is("mesh")) {
        ISceneNode* node = load.resolve(std::string(trimmed(text.substr(kind.size()))), subject);
        if (node && isSolidType(*node) && countTriangles(*node) == 0 && (is("mesh") || node->getChildren().empty())) {
            return "an unresolved reference: " + describeNode(node) +
                   " has no mesh; the engine saves only meshes that come from a file";
        }
        return !node ? "" : (is("node") ? builder.addNode(node) : builder.addMesh(*node));
    }

    const std::size_t on = std::min(text.find(" on "), text.size());
    std::replace(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(on), ';', ' ');
    Words words(std::string_view(text).substr(kind.size()));
    const auto n = words.numbers<float>(9 * limits::maxTriangles);
    const std::string_view afterNumbers = words.rest(); // Words would skip a bracket at the start of a name.
    const bool follows = words.take("on");
    if (!follows && !words.atEnd()) {
        return wrongForm;
    }
    ISceneNode* node = follows ? load.resolve(std::string(trimmed(afterNumbers.substr(2))), subject) : nullptr;
    const auto point = [&](std::size_t index) { return Vec3f(n[3 * index], n[3 * index + 1], n[3 * index + 2]); };
    if (follows && !node) {
        return "";
    }
    if (is("plane") && n.size() == 4 && !follows) {
        return builder.addPlane({point(0), n[3]});
    }
    if (is("quad") && n.size() == 12 && !follows) {
        return builder.addQuad({point(0), point(1), point(2), point(3)});
    }
    if (is("capsule") && n.size() == 3 && follows) {
        Capsule capsule;
        capsule.radius = n[0];
        capsule.height = n[1];
        capsule.footOffset = n[2];
        return builder.addCapsule(node, capsule);
    }
    if (!is("triangles") || n.empty() || n.size() % 9 != 0) {
        return wrongForm;
    }
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < n.size() / 3; i += 3) {
        triangles.emplace_back(point(i), point(i + 1), point(i + 2));
    }
    return builder.addTriangles(triangles, node);
}

ColliderBuilder buildAll(ColliderId id, const SavedCollider& collider, LoadContext& load, const std::string& subject) {
    ColliderBuilder builder;
    for (const auto& [name, text, number] : collider.shapes) {
        const std::size_t first = builder.parts.size();
        const std::string about = std::string(subject).append(": ").append(name);
        if (const auto complaint = build(builder, text, load, about); complaint && !complaint->empty()) {
            report(about + ": " + *complaint);
        }
        if (first < builder.parts.size()) {
            builder.parts[first]->key.number = number;
        }
    }
    if (collider.shapes.empty()) {
        report(subject + ": " + std::string(colliderPrefix) + textOf(static_cast<std::uint32_t>(id)) +
               " has settings but no shape");
    }
    return builder;
}

} // namespace

void World::serializeAttributes(irr::io::IAttributes* out, irr::io::SAttributeReadWriteOptions* options) const {
    ISceneNode::serializeAttributes(out, options);
    writeVersion(*out);
    writeAttribute(*out, "LastId", textOf(lastId_));
    writeNavigation(*out);
    std::optional<ColliderId> current;
    stages_.list.forEach([&](const NodePart& part) {
        if (part.node.isLost()) {
            return;
        }
        const std::string name = std::string(colliderPrefix) + textOf(static_cast<std::uint32_t>(part.key.id));
        writeAttribute(*out, part.key.number == 1 ? name : name + ".Part" + textOf(part.key.number), shapeText(part));
        SavedCollider settings{{}, part.surface, part.enabled};
        for (const Field& field : std::exchange(current, part.key.id) != part.key.id ? settings.fields() : Fields()) {
            writeAttribute(*out, name + '.' + field.name, field.text());
        }
    });
}

void World::deserializeAttributes(irr::io::IAttributes* in, irr::io::SAttributeReadWriteOptions* options) {
    // The engine would read what a hand-written node leaves out as 0, which hides it and its children.
    const Grabbed<irr::io::IAttributes> own(SceneManager->getFileSystem()->createEmptyAttributes());
    ISceneNode::serializeAttributes(own.get(), options);
    AttributeReader reader(*in, "");
    for (irr::s32 i = 0; i < static_cast<irr::s32>(own->getAttributeCount()); ++i) {
        if (const auto value = reader.take(own->getAttributeName(i))) {
            own->setAttribute(i, value->c_str());
        }
    }
    ISceneNode::deserializeAttributes(own.get(), options);

    reader.setSubject("CollisionWorld " + describeNode(this));
    reader.takeVersion();
    int lastId = 0;
    int none = 0;
    const auto describe = [](int& value) {
        return Fields{{"LastId", &value, Unit::None, {0, static_cast<float>(maxId)}}};
    };
    reader.takeFields([&] { return describe(lastId); }, describe(none));
    readNavigation(reader);
    SavedColliders saved;
    for (auto& attribute : reader.attributes()) {
        takeColliderAttribute(attribute, saved, reader);
    }
    reader.finish();
    lastId_ = std::max({lastId_, static_cast<std::uint32_t>(lastId),
                        saved.empty() ? 0 : static_cast<std::uint32_t>(saved.rbegin()->first)});
    stages_.list.forEach([&](NodePart& part) { stages_.remove(part); });

    const std::shared_ptr<World> held = detail::grab(this);
    LoadContext::whenLoaded(SceneManager,
                            [held, saved = std::move(saved), subject = reader.subject()](LoadContext& load) {
                                for (const auto& [id, collider] : saved) {
                                    ColliderBuilder builder = buildAll(id, collider, load, subject);
                                    held->insert(builder, id, collider.surface, collider.enabled);
                                }
                            });
}

} // namespace irranim::detail
