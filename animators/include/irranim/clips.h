#pragma once

#include <string>
#include <utility>

namespace irranim {

/// An animation of the node's mesh: `Clip("run")` for MD2, `Clip(0, 13)` for a range of frames.
struct Clip {
    Clip() = default;
    Clip(std::string md2Name, float madeForSpeed = 0) : name(std::move(md2Name)), speed(madeForSpeed) {}
    Clip(int first, int last, float madeForSpeed = 0) : firstFrame(first), lastFrame(last), speed(madeForSpeed) {}

    [[nodiscard]] bool isSet() const { return !name.empty() || lastFrame >= 0; }

    std::string name;
    int firstFrame = 0;
    int lastFrame = -1;
    float framesPerSecond = 0; ///< 0: the mesh's own rate.
    float speed = 0;           ///< Units/s at which the feet do not slip. 0: the rate ignores the speed.
};

/// Any may be left unset: jump falls back on the others, run on walk, and without idle the pose freezes.
/// Clearing them all hands the node back at once, looping at the mesh's own rate.
struct Clips {
    Clip idle;
    Clip walk;
    Clip run;              ///< Characters only.
    Clip jump;             ///< Characters only; plays once, while in the air.
    float fadeTime = 0.2F; ///< Seconds of cross-fade on skinned meshes. MD2 and MD3 cut.
};

} // namespace irranim
