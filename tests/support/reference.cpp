#include "support/reference.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace irranim::test::reference {
namespace {

std::array<Point, 3> cornersOf(const Triangle& t) {
    return {point(t.pointA), point(t.pointB), point(t.pointC)};
}

Point normalOf(const std::array<Point, 3>& c) {
    const Point normal = (c[1] - c[0]).crossProduct(c[2] - c[0]);
    return normal.getLengthSQ() > 0 ? normal / std::sqrt(normal.getLengthSQ()) : normal;
}

/// By barycentric coordinates.
bool projectsInside(const Point& p, const std::array<Point, 3>& c) {
    const Point u = c[1] - c[0];
    const Point v = c[2] - c[0];
    const Point w = p - c[0];
    const double determinant = u.dotProduct(u) * v.dotProduct(v) - u.dotProduct(v) * u.dotProduct(v);
    const double s = (w.dotProduct(u) * v.dotProduct(v) - w.dotProduct(v) * u.dotProduct(v)) / determinant;
    const double t = (w.dotProduct(v) * u.dotProduct(u) - w.dotProduct(u) * u.dotProduct(v)) / determinant;
    return determinant > 0 && s >= 0 && t >= 0 && s + t <= 1;
}

/// The first t at which |offset + t * rate| = radius; negative or NaN for none.
double entry(const Point& offset, const Point& rate, double radius) {
    const double a = rate.getLengthSQ();
    const double b = offset.dotProduct(rate);
    return (-b - std::sqrt(b * b - a * (offset.getLengthSQ() - radius * radius))) / a;
}

} // namespace

double distance(const Point& from, const Triangle& triangle) {
    const auto c = cornersOf(triangle);
    if (projectsInside(from, c)) {
        return std::abs(normalOf(c).dotProduct(from - c[0]));
    }
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < 3; ++i) {
        const Point edge = c[(i + 1) % 3] - c[i];
        const double share =
            edge.getLengthSQ() > 0 ? std::clamp((from - c[i]).dotProduct(edge) / edge.getLengthSQ(), 0.0, 1.0) : 0;
        least = std::min(least, std::sqrt((c[i] + edge * share - from).getLengthSQ()));
    }
    return least;
}

std::optional<double> cast(const Point& from, const Point& to, double radius, const Triangle& triangle) {
    const auto c = cornersOf(triangle);
    const Point delta = to - from;
    std::optional<double> first;
    const auto offer = [&](double t, bool onFeature) {
        if (t >= 0 && t <= first.value_or(1) && onFeature) {
            first = t;
        }
    };
    const Point normal = normalOf(c);
    const double height = normal.dotProduct(from - c[0]);
    const double onFace = (std::copysign(radius, height) - height) / normal.dotProduct(delta);
    offer(onFace, projectsInside(from + delta * onFace, c));
    for (std::size_t i = 0; i < 3 && radius > 0; ++i) {
        offer(entry(from - c[i], delta, radius), true);
        const Point edge = c[(i + 1) % 3] - c[i];
        const auto along = [&](const Point& v) { return v.dotProduct(edge) / edge.getLengthSQ(); };
        const double t = entry(from - c[i] - edge * along(from - c[i]), delta - edge * along(delta), radius);
        offer(t, along(from + delta * t - c[i]) >= 0 && along(from + delta * t - c[i]) <= 1);
    }
    return first;
}

std::optional<double> cast(const Point& from, const Point& to, double radius, const std::vector<Triangle>& triangles) {
    std::optional<double> first;
    for (const Triangle& triangle : triangles) {
        if (const auto t = cast(from, to, radius, triangle); t && *t <= first.value_or(1)) {
            first = t;
        }
    }
    return first;
}

template <class Visit> void Grid::forEachCell(const Point& a, const Point& b, double margin, const Visit& visit) const {
    const auto first = [&](double p, double q) {
        return static_cast<long long>(std::floor((std::min(p, q) - margin) / cellSize_));
    };
    const auto last = [&](double p, double q) {
        return static_cast<long long>(std::floor((std::max(p, q) + margin) / cellSize_));
    };
    for (long long x = first(a.X, b.X); x <= last(a.X, b.X); ++x) {
        for (long long y = first(a.Y, b.Y); y <= last(a.Y, b.Y); ++y) {
            for (long long z = first(a.Z, b.Z); z <= last(a.Z, b.Z); ++z) {
                visit((x * 100003 + y) * 100003 + z);
            }
        }
    }
}

Grid::Grid(std::vector<Triangle> triangles, double cellSize) : triangles_(std::move(triangles)), cellSize_(cellSize) {
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
        irr::core::aabbox3df box(triangles_[i].pointA);
        box.addInternalPoint(triangles_[i].pointB);
        box.addInternalPoint(triangles_[i].pointC);
        if (box.getExtent().getLength() > 100 * cellSize) {
            huge_.push_back(i);
        } else {
            forEachCell(point(box.MinEdge), point(box.MaxEdge), 0, [&](long long cell) { cells_[cell].push_back(i); });
        }
    }
}

template <class Test> bool Grid::anyNear(const Point& a, const Point& b, double margin, const Test& test) const {
    const auto holds = [&](std::size_t i) { return test(triangles_[i]); };
    bool found = std::any_of(huge_.begin(), huge_.end(), holds);
    forEachCell(a, b, margin, [&](long long key) {
        const auto cell = cells_.find(key);
        found = found || (cell != cells_.end() && std::any_of(cell->second.begin(), cell->second.end(), holds));
    });
    return found;
}

bool Grid::crosses(const Point& from, const Point& to) const {
    return anyNear(from, to, 0, [&](const Triangle& triangle) { return cast(from, to, 0, triangle).has_value(); });
}

bool Grid::isClear(const Point& centre, double radius) const {
    return !anyNear(centre, centre, radius,
                    [&](const Triangle& triangle) { return distance(centre, triangle) < radius; });
}

} // namespace irranim::test::reference
