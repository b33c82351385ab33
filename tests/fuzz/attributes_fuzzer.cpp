// The first byte picks the world or an animator. Each line then edits what that one would save: its first
// byte picks an attribute, and the rest replaces the whole value or, after a second byte, one word of it.

#include <irranim/irranim.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

namespace {

using irr::core::vector3df;
using irr::scene::ISceneNode;

/// With it, walkers and characters have paths and a crowd to save.
class BentPaths final : public irranim::Pathfinder {
public:
    irranim::Path findPath(const vector3df& from, const vector3df& to) override {
        return {{from, {0, -1, 0}, {0, -1, 1}, to}, true, {{1, std::nullopt}}};
    }
};

irr::IrrlichtDevice& device() {
    static irr::IrrlichtDevice* const created = [] {
        irr::SIrrlichtCreationParameters parameters;
        parameters.DriverType = irr::video::EDT_NULL;
        parameters.LoggingLevel = irr::ELL_NONE;
        irr::IrrlichtDevice* result = irr::createDeviceEx(parameters);
        irranim::install(result);
        return result;
    }();
    return *created;
}

/// Returns the world and each animator.
std::vector<irr::io::IAttributeExchangingObject*> populate(irr::scene::ISceneManager& scene) {
    using namespace irranim;
    const auto node = [&] { return scene.addEmptySceneNode(); };
    CollisionWorld* world = addCollisionWorld(&scene);
    world->addPlane({vector3df(0, 1, 0), 1.0F});
    world->addQuad({0, -1, 1}, {2, -1, 1}, {2, 1, 2}, {0, 1, 2});
    world->addNode(scene.addCubeSceneNode(8));
    WaypointSettings walk;
    walk.waypoints = {{1, 0, 0}, {1, 0, 2}, {-1, 0, 0}};
    walk.clips.walk = Clip(0, 5);
    LookAtSettings look;
    look.target = node();
    world->addCapsule(look.target);
    FpsCameraSettings fps;
    BounceSettings ball;
    FollowCameraSettings follow;
    walk.world = follow.world = ball.world = fps.character.world = world;
    CharacterSettings character = fps.character;
    character.waypoints = walk.waypoints;
    world->addLink({});
    follow.target = look.target;
    irr::scene::ICameraSceneNode* camera = scene.addCameraSceneNode();
    return {world,
            attach(look.target, walk),
            attach(node(), look),
            attach(node(), character),
            attach(node(), ball),
            attach(scene.addCameraSceneNode(), fps),
            attach(camera, follow),
            attach(camera, ClickToMoveSettings()),
            attach(camera, CharacterInputSettings())};
}

void edit(irr::io::IAttributes& attributes, const std::string& line) {
    const auto index =
        static_cast<irr::u32>(static_cast<unsigned char>(line[0]) % (attributes.getAttributeCount() + 1));
    if (index == attributes.getAttributeCount()) {
        const std::size_t equals = std::min(line.find('=', 1), line.size() - 1);
        attributes.addString(line.substr(1, equals - 1).c_str(), line.substr(equals + 1).c_str());
        return;
    }
    std::string value = line.substr(2);
    if (const auto word = static_cast<unsigned char>(line[1]); word >= 128) {
        std::istringstream words(attributes.getAttributeAsString(static_cast<irr::s32>(index)).c_str());
        value.clear();
        int position = 128;
        for (std::string each; words >> each;) {
            value += (position++ == word ? line.substr(2) : each) + ' ';
        }
    }
    // The engine's own attributes of a node are not ours to check.
    if (attributes.getAttributeType(static_cast<irr::s32>(index)) == irr::io::EAT_STRING) {
        attributes.setAttribute(static_cast<irr::s32>(index), value.c_str());
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) {
        return 0;
    }
    irr::scene::ISceneManager& scene = *device().getSceneManager();
    ISceneNode& root = *scene.getRootSceneNode();
    const auto bent = [](const irranim::BodyProfile&) { return std::make_unique<BentPaths>(); };
    irranim::installPathfinder(&device(), data[0] < 128 ? irranim::PathfinderFactory() : bent);
    const auto subjects = populate(scene);
    root.OnAnimate(1);
    root.OnAnimate(20);

    irr::io::IAttributeExchangingObject& subject = *subjects[data[0] % subjects.size()];
    irr::io::IAttributes* attributes = device().getFileSystem()->createEmptyAttributes();
    subject.serializeAttributes(attributes);
    std::istringstream lines(std::string(data + 1, data + size));
    for (std::string line; std::getline(lines, line);) {
        if (line.size() >= 2) {
            edit(*attributes, line);
        }
    }
    subject.deserializeAttributes(attributes);
    for (const irr::u32 time : {20U, 36U, 120U}) {
        root.OnAnimate(time);
    }
    attributes->clear();
    subject.serializeAttributes(attributes);
    attributes->drop();

    for (const ISceneNode* node : root.getChildren()) {
        const vector3df sum = node->getPosition() * 1e-3F + node->getRotation();
        if (!std::isfinite(sum.X + sum.Y + sum.Z)) {
            std::abort();
        }
    }
    scene.clear();
    return 0;
}
