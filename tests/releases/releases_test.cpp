// Scenes that releases saved open whole, and go on as they did then. The .irr files never change; a line of a .txt
// changes only with a fix that rightly changes that motion.

#include "releases/future.h"

#include <fstream>

namespace irranim::test {

using ReleasedScene = ::testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(Releases, ReleasedScene,
                         ::testing::Values("0.1.0/walkers", "0.1.0/aims", "0.1.0/bodies", "0.1.0/balls",
                                           "0.1.0/cameras", "0.1.0/colliders"));

TEST_P(ReleasedScene, GoesOnAsItDid) {
    const std::string path = std::string(IRRANIM_SOURCE_DIR "/tests/releases/") + GetParam();
    const InMediaFolder media;
    for (const bool savedAgain : {false, true}) {
        Stage stage;
        ASSERT_TRUE(stage.scene->loadScene((path + ".irr").c_str()));
        if (savedAgain) {
            const std::string file = stage.save();
            stage.scene->clear();
            stage.load(file);
        }
        const Future future = watchFuture(stage);
        std::ifstream recorded(path + ".txt");
        std::size_t lines = 0;
        for (std::string key; recorded >> key; ++lines) {
            for (const vector3df& actual : future.at(key)) {
                vector3df expected;
                recorded >> expected.X >> expected.Y >> expected.Z;
                EXPECT_TRUE(near(actual, expected, 2e-3)) << key;
            }
        }
        EXPECT_EQ(lines, future.size());
    }
}

} // namespace irranim::test
