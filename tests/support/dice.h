#pragma once

#include <irrlicht.h>

#include <random>

namespace irranim::test {

using irr::core::vector3df;

/// Seeded, and the same with every standard library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    float between(double low, double high) {
        return static_cast<float>(low + (high - low) * (static_cast<double>(engine_()) / 4294967296.0));
    }
    std::size_t below(std::size_t count) { return engine_() % count; }
    vector3df inCube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
    vector3df direction() {
        for (;;) {
            if (vector3df v = inCube(1); v.getLengthSQ() <= 1 && v.getLengthSQ() > 0.01F) {
                return v.normalize();
            }
        }
    }

private:
    std::mt19937 engine_;
};

} // namespace irranim::test
