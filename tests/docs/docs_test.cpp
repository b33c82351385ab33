#include "support/zoo.h"

#include <fstream>
#include <map>

namespace irranim::test {
namespace {

std::string readSource(const std::string& path) {
    std::ifstream file(IRRANIM_SOURCE_DIR "/" + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

using Docs = OnStage;

TEST_F(Docs, TheFirstExampleIsTheConsumerProject) {
    EXPECT_NE(readSource("README.md").find("```cpp\n" + readSource("tests/consumer/main.cpp") + "```"),
              std::string::npos);
}

TEST_F(Docs, EverySettingIsOnItsAnimatorsPageWithItsDefaultAndUnit) {
    const std::map<std::string, std::vector<std::string>> pages{
        {"irranimWaypoint", {"waypoint", "navigation"}},
        {"irranimLookAt", {"look-at"}},
        {"irranimCharacter", {"character", "navigation"}},
        {"irranimFpsCamera", {"fps-camera", "character", "input"}},
        {"irranimFollowCamera", {"follow-camera", "input"}},
        {"irranimBounce", {"bounce"}},
        {"irranimClickToMove", {"click-to-move"}},
        {"irranimCharacterInput", {"character-input", "input"}},
        {"irranimTrigger", {"trigger"}}};
    irr::scene::ISceneNodeAnimatorFactory* factory = scene->getSceneNodeAnimatorFactory(1);
    for (irr::u32 i = 0; i < factory->getCreatableSceneNodeAnimatorTypeCount(); ++i) {
        auto* animator = static_cast<Animator*>(
            factory->createSceneNodeAnimator(factory->getCreateableSceneNodeAnimatorType(i), nullptr));
        std::string text;
        for (const std::string& page : pages.at(animator->getTypeName())) {
            text += readSource("docs/" + page + ".md");
        }
        for (const SettingInfo& setting : animator->listSettings()) {
            const std::string cells =
                "` | " + setting.name + " | " + (setting.value.empty() ? "none" : setting.value) + " | ";
            const std::size_t row = text.find(cells);
            ASSERT_NE(row, std::string::npos) << animator->getTypeName() << " has no row with " << cells;
            EXPECT_LT(text.find(setting.unit, row), text.find('\n', row))
                << setting.name << " needs its unit, " << setting.unit;
        }
        animator->drop();
    }
}

} // namespace irranim::test
