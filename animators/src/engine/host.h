#pragma once

#include <irranim/pathfinder.h>

#include <irrlicht.h>

#include <string>

namespace irranim::detail {

/// A scene manager that install() has connected to a device. The list of them is the message sink.
/// Each lives as long as its scene's factories.
class Host {
public:
    Host(irr::IrrlichtDevice& device, irr::scene::ISceneManager& scene);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// Newest first.
    static Host* first() { return newest; }
    [[nodiscard]] Host* next() const { return next_; }
    static Host* of(const irr::scene::ISceneManager* scene);
    /// The living device that draws with this driver, or null.
    static irr::IrrlichtDevice* deviceOf(const irr::video::IVideoDriver* driver);

    [[nodiscard]] irr::scene::ISceneManager& scene() const { return scene_; }
    /// Null once the device is gone or going.
    [[nodiscard]] irr::IrrlichtDevice* device() const { return deviceGone_ || isDeviceGoing() ? nullptr : &device_; }

    /// Whether the last scene file was damaged, which the engine gives a loader no way to return.
    bool refusedFile = false;
    /// Null without navigation.
    std::shared_ptr<const PathfinderFactory> pathfinders;

private:
    class Witness;

    [[nodiscard]] bool isDeviceGoing() const;

    static inline Host* newest = nullptr;

    irr::IrrlichtDevice& device_;
    irr::scene::ISceneManager& scene_;
    irr::ITimer& timer_; ///< Grabbed: when only hosts still hold it, the device is gone.
    /// While the device holds it. It tells of the device's end, even if the game holds the timer too.
    const Witness* witness_ = nullptr;
    bool deviceGone_ = false;
    Host* next_;
};

/// Sends a message to the device's logger, or to stderr when there is none.
void report(const std::string& message);

/// How messages name a node.
std::string describeNode(const irr::scene::ISceneNode* node);

} // namespace irranim::detail
