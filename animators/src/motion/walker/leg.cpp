#include "motion/walker/leg.h"

namespace irranim::detail {
namespace {

constexpr double turnPerPiece = 1.5 * radiansPerDegree;

int piecesFor(double turn) {
    return static_cast<int>(turn / turnPerPiece) + 1;
}

/// The Bezier handle at `end` of a leg towards `other`. It halves the corner, and its length makes the
/// curve nearly circular and keeps it from overshooting between unevenly spaced points. After a much shorter leg it
/// shrinks with the root of that one's length, as a centripetal spline's does, or a tiny jog would swing it wide.
Vec3 handleAt(const Vec3& neighbour, const Vec3& end, const Vec3& other) {
    const Vec3 chord = unit(other - end);
    const Vec3 bisector = chord + unit(end - neighbour);
    const Vec3 tangent = dot(bisector, bisector) > 1e-12 ? unit(bisector) : chord;
    const double leg = length(other - end);
    const double reach = same(neighbour, end) ? leg : std::min(leg, 2 * std::sqrt(leg * length(end - neighbour)));
    return tangent * (reach / (1.5 * (1 + dot(tangent, chord))));
}

} // namespace

LegShape::HalfCorner::HalfCorner(const Vec3& along, const Vec3& corner, const Vec3& beyond, double wantedRadius)
    : entry(corner), tangent(unit(corner - along)) {
    const Vec3 onward = unit(beyond - corner);
    const Vec3 sideways = across(onward, tangent);
    const double sine = length(sideways);
    if (sine < 1e-6 || isZero(tangent) || wantedRadius == 0) {
        return;
    }
    const double halfTurnTangent = (1 - dot(onward, tangent)) / sine;
    const double cut =
        std::min({wantedRadius * halfTurnTangent, 0.5 * length(corner - along), 0.5 * length(beyond - corner)});
    const double halfTurn = std::atan(halfTurnTangent);
    entry -= tangent * cut;
    inward = sideways / sine;
    radius = cut / halfTurnTangent;
    pieces = piecesFor(halfTurn);
    pieceAngle = halfTurn / pieces;
}

LegShape::Piece LegShape::HalfCorner::piece(int index) const {
    const auto place = [&](int step, Vec3& point, Vec3& direction) {
        const double sine = std::sin(step * pieceAngle);
        const double cosine = std::cos(step * pieceAngle);
        point = entry + (tangent * sine + inward * (1 - cosine)) * radius;
        direction = tangent * cosine + inward * sine;
    };
    Piece result;
    place(index, result.from, result.startTangent);
    place(index + 1, result.to, result.endTangent);
    result.length = radius * pieceAngle;
    return result;
}

LegShape::LegShape(const Leg& leg, const GaitSettings& gait, bool onMap) {
    const auto place = [&](const Vec3f& point) { return onMap ? level(widen(point)) : widen(point); };
    const Vec3 from = place(leg.from);
    const Vec3 to = place(leg.to);
    start_.entry = from;
    end_.entry = to;
    if (gait.corners == Corners::Rounded) {
        start_ = HalfCorner(to, from, place(leg.before), gait.cornerRadius);
        end_ = HalfCorner(from, to, place(leg.after), gait.cornerRadius);
    } else if (gait.corners == Corners::Smooth) {
        startHandle_ = handleAt(place(leg.before), from, to);
        endHandle_ = handleAt(place(leg.after), to, from);
        // The curve turns no more than its control polygon, whose angles these chords stand for.
        const Vec3 between = unit(to + endHandle_ - from - startHandle_);
        const double turn = length(between - unit(startHandle_)) + length(between + unit(endHandle_));
        middlePieces_ = turn > 1e-6 ? piecesFor(turn) + 1 : 1;
    }
}

LegShape::Piece LegShape::middlePiece(int index) const {
    const Vec3 span = end_.entry - start_.entry;
    if (middlePieces_ == 1) {
        // Where two rounded corners meet, the span is only rounding and has no direction.
        const Vec3& tangent = end_.pieces > 0 ? end_.tangent : span;
        return {start_.entry, end_.entry, tangent, tangent, length(span)};
    }
    const Vec3 linear = startHandle_ * 3.0;
    const Vec3 quadratic = (span + endHandle_ - startHandle_ * 2.0) * 3.0;
    const Vec3 cubic = span - linear - quadratic;
    const auto pointAt = [&](double t) { return start_.entry + (linear + (quadratic + cubic * t) * t) * t; };
    const auto tangentAt = [&](double t) { return linear + (quadratic * 2.0 + cubic * (3 * t)) * t; };
    const double first = static_cast<double>(index) / middlePieces_;
    const double last = static_cast<double>(index + 1) / middlePieces_;
    const Vec3 from = pointAt(first);
    const Vec3 to = index + 1 == middlePieces_ ? end_.entry : pointAt(last);
    return {from, to, tangentAt(first), tangentAt(last), length(to - from)};
}

LegShape::Piece LegShape::piece(int index) const {
    if (index < start_.pieces) {
        const Piece backwards = start_.piece(start_.pieces - 1 - index);
        return {backwards.to, backwards.from, -backwards.endTangent, -backwards.startTangent, backwards.length};
    }
    index -= start_.pieces;
    return index < middlePieces_ ? middlePiece(index) : end_.piece(index - middlePieces_);
}

std::optional<LegShape::Place> LegShape::locate(const Vec3& point) const {
    std::optional<Place> place;
    double nearest = floatNoise * (maxAbs(start_.entry) + maxAbs(end_.entry));
    for (int index = 0; index < pieceCount(); ++index) {
        const Piece each = piece(index);
        const Vec3 span = each.to - each.from;
        const double share = isZero(span) ? 0 : std::clamp(dot(point - each.from, span) / dot(span, span), 0.0, 1.0);
        if (const double distance = length(each.from + span * share - point);
            place ? distance < nearest : distance <= nearest) {
            nearest = distance;
            place = {index, share * each.length};
        }
    }
    return place;
}

double LegShape::lengthFrom(int index) const {
    const int firstOfEnd = start_.pieces + middlePieces_;
    double sum = std::max(start_.pieces - index, 0) * start_.radius * start_.pieceAngle +
                 (pieceCount() - std::max(index, firstOfEnd)) * end_.radius * end_.pieceAngle;
    for (int i = std::max(index, start_.pieces); i < firstOfEnd; ++i) {
        sum += middlePiece(i - start_.pieces).length;
    }
    return sum;
}

} // namespace irranim::detail
