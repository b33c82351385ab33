#pragma once

#include "motion/ball/ball_driver.h"
#include "motion/ball/ball_pair.h"

namespace irranim::detail {

/// Finds how balls that press on each other go for the rest of a tick: projected Gauss-Seidel on speculative contacts,
/// started from the last tick's loads. Overlaps are undone by a shift that leaves no velocity.
class HeapSolver {
public:
    /// In the smaller radius: how far from another a ball looks for it, besides the ways that they go.
    static constexpr double margin = 0.5;

    struct Result {
        BallVelocity motion; ///< On the way.
        bool isClear;        ///< It need not look out for the world on that way.
        bool isCalm;
    };

    void begin(double seconds);
    /// Returns its index. The ball is at the solve's start, and `step` is the world's for that.
    std::uint32_t add(BallDriver& driver, const Ball::Step& step);
    void addPair(std::uint32_t a, std::uint32_t b);
    /// Updates the balls' companies, but leaves their motion to the caller.
    void solve(std::vector<Knock>& knocks);
    [[nodiscard]] Result resultOf(std::uint32_t index) const;

private:
    struct Contact : PairContact {
        double gap = 0;
        double bounce = 0;  ///< The speed at which they part after the tick, if they hit.
        double closing = 0; ///< At the start.
        const ColliderPart* part = nullptr;
    };
    struct Member {
        BallDriver* driver;
        std::uint32_t sphere;
        std::uint32_t firstWall, endOfWalls;
        double reach; ///< Within which it knows the world.
        Vec3 floorSpin;
        Vec3 resistance{};
        Vec3 shift{};
        bool nearMovement = false;
    };

    void startFrom(Contact& contact, const Company& company, std::uint32_t other, double restitution,
                   double hopSpeed2) const;
    void letCapsulePass();
    void engageContacts();
    void relax(bool withFriction);
    /// Returns the deepest overlap that it has found, in radii.
    double shiftApart(const Contact& contact);
    void shiftApart();
    void limitGain(double energyBefore, double fastestSquared);
    void keepOutOfWalls(Member& member);
    void bounce(std::vector<Knock>& knocks);
    void keepLoads();
    [[nodiscard]] double energy() const;

    double seconds_ = 0;
    std::vector<Sphere> spheres_; ///< Of the members, and of each contact with the world.
    std::vector<Member> members_;
    std::vector<std::uint32_t> memberOf_; ///< By sphere.
    std::vector<Contact> pairs_, walls_;
    std::vector<Contact> idlePairs_; ///< That have borne nothing so far. Most never will.
    std::vector<const Contact*> tight_;
    std::vector<double> loads_; ///< These two by sphere.
    std::vector<Vec3> shifts_;
};

} // namespace irranim::detail
