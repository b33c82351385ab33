#include "counting_allocator.h"
#include "navigation/course_stage.h"

namespace irranim::test {

using NavigationHeap = OnCourse;

TEST_F(NavigationHeap, ACrowdThatChasesInTheOpenAllocatesNothing) {
    addSolid({0, -1, 0}, {9, 0, 9});
    ISceneNode* quarry = addNode({4.5F, 0, 4.5F});
    drive(quarry, [](ISceneNode& node, double time) {
        node.setPosition(vector3df(4.5F, 0, 4.5F) +
                         vector3df(0, static_cast<float>(30 * time), 0).rotationToDirection() * 3);
    });
    for (int i = 0; i < 30; ++i) {
        const int row = i / 6;
        Unit& unit = add(movers[i % 2], {static_cast<float>(1 + i % 6), 0, static_cast<float>(1 + row)});
        unit.route->chase(quarry, 1);
    }
    runTo(14);
    const std::size_t before = heapUse().allocations;
    runTo(24);
    EXPECT_EQ(heapUse().allocations - before, 0U);
}

} // namespace irranim::test
