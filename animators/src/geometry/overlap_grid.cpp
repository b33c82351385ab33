#include "geometry/overlap_grid.h"

#include <numeric>
#include <utility>

namespace irranim::detail {
namespace {

constexpr std::uint32_t none = 0xFFFFFFFF;
/// Two rings of a packed crowd. More only take more memory.
constexpr std::size_t usualOverlaps = 18;
/// With cells of this size, a box covers no more than (2 + 1/2)^2 of them on average, whatever their sizes.
constexpr double cellInRmsWidths = 2;
constexpr std::size_t mostCellsOnAverage = 7;

double cellSizeFor(const std::vector<Box>& boxes) {
    double squares = 0;
    double furthest = 0;
    for (const Box& box : boxes) {
        squares += square(std::max(box.high.X - box.low.X, box.high.Z - box.low.Z));
        furthest = std::max({furthest, maxAbs(level(box.low)), maxAbs(level(box.high))});
    }
    // Cells' numbers must fit 32 bits.
    return std::max({cellInRmsWidths * std::sqrt(squares / static_cast<double>(boxes.size())), 1e-9 * furthest,
                     std::numeric_limits<double>::min()});
}

} // namespace

void OverlapGrid::findOverlaps(const std::vector<Box>& boxes) {
    std::size_t bucketCount = 16;
    while (bucketCount < 4 * boxes.size()) {
        bucketCount *= 2;
    }
    buckets_.assign(bucketCount, none);
    firstCells_.resize(boxes.size());
    entries_.clear();
    entries_.reserve(mostCellsOnAverage * bucketCount / 4);
    pairs_.clear();
    pairs_.reserve(usualOverlaps / 2 * bucketCount / 4);

    const double perUnit = boxes.empty() ? 0 : 1 / cellSizeFor(boxes);
    const auto cellOf = [&](const Vec3& point) {
        return Cell{static_cast<std::int32_t>(std::floor(point.X * perUnit)),
                    static_cast<std::int32_t>(std::floor(point.Z * perUnit))};
    };
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
        const Cell first = firstCells_[box] = cellOf(boxes[box].low);
        const Cell last = cellOf(boxes[box].high);
        for (std::int32_t z = first.z; z <= last.z; ++z) {
            for (std::int32_t x = first.x; x <= last.x; ++x) {
                constexpr std::uint32_t goldenRatio = 0x9E3779B1;
                std::uint32_t& latest =
                    buckets_[(static_cast<std::uint32_t>(x) + (static_cast<std::uint32_t>(z) * goldenRatio >> 8U)) &
                             (bucketCount - 1)];
                for (std::uint32_t index = latest; index != none; index = entries_[index].next) {
                    const Entry& other = entries_[index];
                    // Two boxes may share several cells. They count in the lowest.
                    const Cell& theirs = firstCells_[other.box];
                    if (other.cell.x == x && other.cell.z == z && std::max(first.x, theirs.x) == x &&
                        std::max(first.z, theirs.z) == z && boxes[box].overlaps(boxes[other.box])) {
                        pairs_.emplace_back(box, other.box);
                    }
                }
                entries_.push_back({{x, z}, box, std::exchange(latest, static_cast<std::uint32_t>(entries_.size()))});
            }
        }
    }
    groupByBox(boxes.size());
}

/// A counting sort of both ends of each pair.
void OverlapGrid::groupByBox(std::size_t count) {
    starts_.assign(count + 1, 0);
    for (const auto& [one, other] : pairs_) {
        ++starts_[one];
        ++starts_[other];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    others_.reserve(2 * pairs_.capacity());
    others_.resize(2 * pairs_.size());
    for (const auto& [one, other] : pairs_) {
        others_[--starts_[one]] = other;
        others_[--starts_[other]] = one;
    }
}

} // namespace irranim::detail
