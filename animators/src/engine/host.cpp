#include "engine/host.h"

#include "engine/grabbed.h"

#include <cstdio>

namespace irranim::detail {

/// The engine announces no device's end, and its randomizer is the one object of ours that a device will own. This
/// one passes every call on to the one that was there.
class Host::Witness final : public irr::IRandomizer {
public:
    explicit Witness(irr::IrrlichtDevice& device)
        : device_(device), inner_(device.getRandomizer() ? detail::grab(device.getRandomizer())
                                                         : Grabbed<IRandomizer>(device.createDefaultRandomizer())) {}
    ~Witness() override {
        for (Host* host = newest; host; host = host->next_) {
            if (host->witness_ == this) { // The game may also have set a randomizer of its own.
                host->deviceGone_ = host->isDeviceGoing();
                host->witness_ = nullptr;
            }
        }
    }

    [[nodiscard]] const IReferenceCounted& device() const { return device_; }

    void reset(irr::s32 value) override { inner_->reset(value); }
    [[nodiscard]] irr::s32 rand() const override { return inner_->rand(); }
    [[nodiscard]] irr::f32 frand() const override { return inner_->frand(); }
    [[nodiscard]] irr::s32 randMax() const override { return inner_->randMax(); }

private:
    const IReferenceCounted& device_;
    Grabbed<IRandomizer> inner_;
};

Host::Host(irr::IrrlichtDevice& device, irr::scene::ISceneManager& scene)
    : device_(device), scene_(scene), timer_(*device.getTimer()), next_(newest) {
    timer_.grab();
    for (const Host* host = newest; host && !witness_; host = host->next_) {
        witness_ = &host->timer_ == &timer_ ? host->witness_ : nullptr;
    }
    if (!witness_) {
        const Grabbed<Witness> witness(new Witness(device));
        device.setRandomizer(witness.get());
        witness_ = witness.get();
    }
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

bool Host::isDeviceGoing() const {
    int hostsOnTimer = 0;
    for (const Host* host = newest; host; host = host->next_) {
        if (&host->timer_ == &timer_) {
            ++hostsOnTimer;
            if (host->scene_.getReferenceCount() == 0) { // In its destructor, perhaps called by the device's.
                return true;
            }
        }
    }
    return timer_.getReferenceCount() <= hostsOnTimer || (witness_ && witness_->device().getReferenceCount() == 0);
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
