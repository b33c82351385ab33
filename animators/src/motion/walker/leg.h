#pragma once

#include "geometry/vector.h"

#include <irranim/route.h>

#include <optional>

namespace irranim::detail {

/// The way between two points of a route. An end is a sharp corner if its neighbour is the end itself.
struct Leg {
    Vec3f before, from, to, after;

    static Leg straight(const Vec3f& from, const Vec3f& to) { return {from, from, to, to}; }
};

/// A leg as a chain of straight pieces, each of which turns by about a degree and a half.
class LegShape {
public:
    struct Piece {
        Vec3 from, to;
        Vec3 startTangent, endTangent; ///< Of any length.
        double length = 0;
    };

    /// With `onMap`, heights are taken as 0.
    LegShape(const Leg& leg, const GaitSettings& gait, bool onMap);

    /// At least 1.
    [[nodiscard]] int pieceCount() const { return start_.pieces + middlePieces_ + end_.pieces; }
    [[nodiscard]] Piece piece(int index) const;
    struct Place {
        int piece = 0;
        double along = 0;
    };
    /// Where on it a point lies, if it does.
    [[nodiscard]] std::optional<Place> locate(const Vec3& point) const;
    /// Of the pieces from this one on.
    [[nodiscard]] double lengthFrom(int index) const;

private:
    /// The half of a rounded corner that belongs to this leg, from where it leaves the straight.
    struct HalfCorner {
        HalfCorner() = default;
        HalfCorner(const Vec3& along, const Vec3& corner, const Vec3& beyond, double wantedRadius);
        [[nodiscard]] Piece piece(int index) const;

        Vec3 entry, tangent, inward;
        double radius = 0;
        double pieceAngle = 0;
        int pieces = 0;
    };

    [[nodiscard]] Piece middlePiece(int index) const;

    HalfCorner start_, end_;
    Vec3 startHandle_, endHandle_; ///< Of the cubic between the two entries, if it has several pieces.
    int middlePieces_ = 1;
};

} // namespace irranim::detail
