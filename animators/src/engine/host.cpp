#include "engine/host.h"

#include <cstdio>

namespace irranim::detail {

Host::Host(irr::IrrlichtDevice& device, irr::scene::ISceneManager& scene)
    : device_(device), scene_(scene), timer_(*device.getTimer()), next_(newest) {
    timer_.grab();
    newest = this;
}

Host::~Host() {
    Host** place = &newest;
    while (*place != this) {
        place = &(*place)->next_;
    }
    *place = next_;
    timer_.drop();
}

Host* Host::of(const irr::scene::ISceneManager* scene) {
    Host* host = newest;
    while (host && &host->scene_ != scene) {
        host = host->next_;
    }
    return host;
}

irr::IrrlichtDevice* Host::device() const {
    int hostsOnTimer = 0;
    for (const Host* host = newest; host; host = host->next_) {
        if (&host->timer_ == &timer_) {
            ++hostsOnTimer;
            if (host->scene_.getReferenceCount() == 0) { // In its destructor, perhaps called by the device's.
                return nullptr;
            }
        }
    }
    return timer_.getReferenceCount() > hostsOnTimer ? &device_ : nullptr;
}

irr::IrrlichtDevice* Host::deviceOf(const irr::video::IVideoDriver* driver) {
    for (const Host* host = newest; host; host = host->next_) {
        if (irr::IrrlichtDevice* device = host->device(); device && device->getVideoDriver() == driver) {
            return device;
        }
    }
    return nullptr;
}

void report(const std::string& message) {
    const std::string line = "irranim: " + message;
    for (const Host* host = Host::first(); host; host = host->next()) {
        if (irr::IrrlichtDevice* device = host->device()) {
            device->getLogger()->log(line.c_str(), irr::ELL_ERROR);
            return;
        }
    }
    std::fprintf(stderr, "%s\n", line.c_str());
}

std::string describeNode(const irr::scene::ISceneNode* node) {
    if (*node->getName() != 0) {
        return std::string("node \"") + node->getName() + '"';
    }
    if (node->getID() != -1) {
        return "node #" + std::to_string(node->getID());
    }
    const irr::scene::ISceneNode* parent = node->getParent();
    return parent && parent->getParent() ? "an unnamed node under " + describeNode(parent) : "an unnamed node";
}

} // namespace irranim::detail
