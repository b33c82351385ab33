// Travellers and what is in their way: doors, moving floors, things off the mesh, and each other.

#include "navigation/course_stage.h"

namespace irranim::test {

IRRANIM_MOVER_SUITE(Hindrances);

TEST_P(Hindrances, AllWhoWaitBehindADoorGoOnWhenItOpens) {
    addYard();
    addWall({0}, 1.2F);
    ISceneNode* door = addSolid({-0.05F, 0, -0.6F}, {0.05F, 3, 0.6F});
    for (int i = 0; i < 20; ++i) {
        const int row = i / 4;
        send(GetParam(), {static_cast<float>(-5 - row), 0, static_cast<float>(i % 4 - 2)}, {8, 0, 0});
    }
    runTo(10);
    door->setPosition({0, 1.5F, 1.3F});
    EXPECT_LT(runUntilFinished(60), 60);
}

} // namespace irranim::test
