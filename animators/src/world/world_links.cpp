// A world's links and the rest of its navigation: the calls, the lines and the attributes.

#include "engine/debug_lines.h"
#include "engine/host.h"
#include "files/attributes.h"
#include "files/progress_text.h"
#include "settings/field_text.h"
#include "settings/text.h"
#include "world/world.h"

namespace irranim::detail {
namespace {

constexpr std::string_view linkPrefix = "Link";
constexpr int maxLinkId = 1'000'000'000;

Fields linkFields(PathLink& link) {
    return {{"From", &link.from, Unit::Length},
            {"To", &link.to, Unit::Length},
            {"BothWays", &link.bothWays},
            {"Seconds", &link.seconds, Unit::Seconds, fromZero},
            {"Layers", &link.layers}};
}

} // namespace

std::optional<LinkId> World::addLink(const PathLink& link) {
    PathLink checked = link;
    if (!check("CollisionWorld::addLink", linkFields(checked))) {
        return std::nullopt;
    }
    const LinkId id{++lastLinkId_};
    stages_.travellers.scenery().links[id] = link;
    stages_.travellers.noteNewLinks();
    return id;
}

bool World::removeLink(LinkId id) {
    if (stages_.travellers.scenery().links.erase(id) == 0) {
        report("CollisionWorld::removeLink: there is no link " + numberText(static_cast<std::uint32_t>(id)));
        return false;
    }
    stages_.travellers.noteNewLinks();
    return true;
}

std::optional<PathLink> World::getLink(LinkId id) const {
    const auto found = links().find(id);
    return found == links().end() ? std::nullopt : std::optional(found->second);
}

void World::drawNavigation(const DebugLineSink& sink) const {
    stages_.travellers.forEachMesh([&](const WalkMesh& mesh) {
        mesh.forEachLine([&](const Vec3& from, const Vec3& to, WalkMesh::Line line) {
            const irr::u32 ofMesh = line == WalkMesh::Line::Wall ? DebugLines::meshEdge : DebugLines::meshInner;
            DebugLines(sink, line == WalkMesh::Line::Drop ? DebugLines::link : ofMesh).line(from, to);
        });
    });
    for (const auto& [id, link] : links()) {
        DebugLines(sink, DebugLines::link).line(widen(link.from), widen(link.to));
    }
}

void World::writeNavigation(irr::io::IAttributes& out) const {
    if (stages_.travellers.isInstalled()) {
        Progress progress;
        // The function that both reads and writes is not const, though this only reads.
        const_cast<Travellers&>(stages_.travellers).exchange(progress);
        writeAttribute(out, "State", textOf(progress));
    }
    if (lastLinkId_ > 0) {
        writeAttribute(out, "LastLinkId", textOf(lastLinkId_));
    }
    for (auto [id, link] : links()) {
        for (const Field& field : linkFields(link)) {
            writeAttribute(out, std::string(linkPrefix) + textOf(static_cast<std::uint32_t>(id)) + '.' + field.name,
                           field.text());
        }
    }
}

void World::readNavigation(AttributeReader& in) {
    Travellers& travellers = stages_.travellers;
    if (const auto text = in.take("State")) {
        auto progress = progressFrom(*text);
        if (progress) {
            travellers.exchange(*progress);
        }
        if (!progress || !progress->isValid()) {
            in.complain("State is damaged, so it is not used");
        }
    }
    int lastId = 0;
    int none = 0;
    const auto describe = [](int& id) {
        return Fields{{"LastLinkId", &id, Unit::None, {0, static_cast<float>(maxLinkId)}}};
    };
    in.takeFields([&] { return describe(lastId); }, describe(none));
    std::map<LinkId, PathLink> saved;
    std::map<LinkId, int> endsGiven;
    for (auto& attribute : in.attributes()) {
        const auto numbered = numberedName(attribute.name, linkPrefix, maxLinkId);
        if (numbered && in.takeInto(attribute, numbered->rest, linkFields(saved[LinkId{numbered->number}]))) {
            endsGiven[LinkId{numbered->number}] +=
                equalIgnoringCase(numbered->rest, "From") || equalIgnoringCase(numbered->rest, "To") ? 1 : 0;
        }
    }
    travellers.scenery().links.clear();
    lastLinkId_ = std::max(lastLinkId_, static_cast<std::uint32_t>(lastId));
    for (const auto& [id, link] : saved) {
        lastLinkId_ = std::max(lastLinkId_, static_cast<std::uint32_t>(id));
        if (endsGiven[id] < 2) {
            in.complain(std::string(linkPrefix) + textOf(static_cast<std::uint32_t>(id)) +
                        " needs both From and To, so it is left out");
        } else {
            travellers.scenery().links[id] = link;
        }
    }
    travellers.noteNewLinks();
}

} // namespace irranim::detail
