#include "files/hand_written.h"
#include "support/zoo.h"

#include <clocale>

namespace irranim::test {
namespace {

struct Encoding {
    std::size_t unitSize;
    bool bigEndian, marked;
};
constexpr std::array<Encoding, 6> encodings{
    {{1, false, false}, {1, false, true}, {2, false, true}, {2, true, true}, {4, false, true}, {4, true, true}}};

/// One name as the compiler encodes it.
struct Spelling {
    std::string utf8;
    std::u16string utf16;
    std::u32string utf32;

    [[nodiscard]] std::u32string units(std::size_t unitSize) const {
        return unitSize == 1 ? std::u32string(utf8.begin(), utf8.end())
                             : (unitSize == 2 ? std::u32string(utf16.begin(), utf16.end()) : utf32);
    }
};
#define IRRANIM_SPELLING(text) (Spelling{u8##text, u##text, U##text})
const std::array spellings{IRRANIM_SPELLING("张三"),        IRRANIM_SPELLING("têt"),  IRRANIM_SPELLING("Страж 1"),
                           IRRANIM_SPELLING("𠮷野🙂"), IRRANIM_SPELLING("حارس"), IRRANIM_SPELLING("ļĢĦľ 一"),
                           IRRANIM_SPELLING("Größe ÿ")};
#undef IRRANIM_SPELLING

/// The bytes of a file with these units in place of each "$".
std::string encoded(const std::string& ascii, const Encoding& encoding, const std::u32string& name = U"") {
    std::u32string units = !encoding.marked ? U"" : (encoding.unitSize == 1 ? U"\xEF\xBB\xBF" : U"\xFEFF");
    for (const char c : ascii) {
        units += c == '$' ? name : std::u32string(1, static_cast<char32_t>(c));
    }
    std::string bytes;
    for (const char32_t unit : units) {
        for (std::size_t i = 0; i < encoding.unitSize; ++i) {
            bytes += static_cast<char>(unit >> (8 * (encoding.bigEndian ? encoding.unitSize - 1 - i : i)));
        }
    }
    return bytes;
}

class SceneText : public OnStage {
protected:
    /// Uses "$" as a node's name, a target, a joint and a collider's node.
    const std::string everyUseOfAName = sceneXml(
        nodeXml("watcher", attribute("Type", "irranimLookAt") + attribute("Target", "$") + attribute("Joint", "$")) +
        worldXml(attribute("Collider1", "capsule 1 4 0 on $")) + nodeXml("$", "", "5, 0, 0"));

    void expectEveryUseOf(const std::string& name) {
        ISceneNode* named = node(name.c_str());
        ASSERT_NE(named, nullptr) << name;
        const LookAtSettings look = find<LookAtAnimator>(node("watcher"))->getSettings();
        EXPECT_EQ(look.target, named) << name;
        EXPECT_EQ(look.joint, name);
        EXPECT_EQ(findCollisionWorld(scene)->castRay({5, 9, 0}, {5, 0, 0}).value().node, named);
    }
    void loadAfresh(const std::string& bytes) {
        scene->clear();
        load(bytes);
    }
    bool tryLoading(std::string bytes, ISceneNode* parent = nullptr) {
        irr::io::IReadFile* file =
            device->getFileSystem()->createMemoryReadFile(bytes.data(), static_cast<irr::s32>(bytes.size()), "bad.irr");
        const bool loaded = loadScene(scene, file, nullptr, parent);
        file->drop();
        return loaded;
    }
};

TEST_F(SceneText, NamesInAnyScriptAndEncodingLoadAndSurviveASave) {
    for (const Encoding& encoding : encodings) {
        for (const Spelling& name : spellings) {
            SCOPED_TRACE(encoding.unitSize);
            loadAfresh(encoded(everyUseOfAName, encoding, name.units(encoding.unitSize)));
            expectEveryUseOf(name.utf8);
            loadAfresh(save());
            expectEveryUseOf(name.utf8);
        }
    }
}

TEST_F(SceneText, NamesWhoseBytesTheEngineWidenedLoadFromEverySystem) {
    // Where char is signed, where it is not, and on Windows.
    for (const auto& [unitSize, highBits] : {std::pair(4U, 0xFFFFFF00U), {4U, 0U}, {2U, 0xFF00U}}) {
        for (const Spelling& name : spellings) {
            std::u32string widened;
            for (const char c : name.utf8) {
                const auto byte = static_cast<unsigned char>(c);
                widened += static_cast<char32_t>(byte < 0x80 ? byte : byte | highBits);
            }
            loadAfresh(encoded(everyUseOfAName, {unitSize, false, true}, widened));
            expectEveryUseOf(name.utf8);
        }
    }
}

TEST_F(SceneText, NamesMayHaveEscapesAndStartWithAnySign) {
    for (const auto& [typed, meant] :
         std::vector<std::pair<std::u32string, std::string>>{{U"#1 guard", "#1 guard"},
                                                             {U"#7", "#7"},
                                                             {U"@home", "@home"},
                                                             {U"@900", "@900"},
                                                             {U"(a) b", "(a) b"},
                                                             {U"a&amp;b", "a&b"},
                                                             {U"R & D", "R & D"},
                                                             {U"&amp;lt;", "&lt;"},
                                                             {U"&lt;'&quot;&gt;!", "<'\">!"},
                                                             {U"&#24352;&#x4E09;", u8"张三"}}) {
        loadAfresh(encoded(everyUseOfAName, encodings[0], typed));
        expectEveryUseOf(meant);
        loadAfresh(save());
        expectEveryUseOf(meant);
    }
}

TEST_F(SceneText, AnIdWinsOverANameThatLooksLikeIt) {
    ISceneNode* numbered = addNode();
    numbered->setID(7);
    addNode()->setName("#7");
    load(sceneXml(nodeXml("watcher", attribute("Type", "irranimLookAt") + attribute("Target", "#7"))));
    EXPECT_EQ(find<LookAtAnimator>(node("watcher"))->getSettings().target, numbered);
}

TEST_F(SceneText, AUsersWideStringsStayWide) {
    struct Serializer final : irr::scene::ISceneUserDataSerializer {
        void OnCreateNode(ISceneNode* /*node*/) override {}
        void OnReadUserData(ISceneNode* /*node*/, irr::io::IAttributes* data) override {
            name = data->getAttributeAsStringW("Name").c_str();
            price = data->getAttributeAsStringW("Price").c_str();
        }
        irr::io::IAttributes* createUserData(ISceneNode* /*node*/) override { return nullptr; }
        std::wstring name, price;
    } serializer;
    std::string bytes = encoded(sceneXml("<userData><attributes>" + attribute("Name", "$") +
                                         attribute("Price", "1,500000, 2,500000") + "</attributes></userData>"),
                                encodings[2], U"张三");
    irr::io::IReadFile* file =
        device->getFileSystem()->createMemoryReadFile(bytes.data(), static_cast<irr::s32>(bytes.size()), "a.irr");
    EXPECT_TRUE(loadScene(scene, file, &serializer));
    file->drop();
    EXPECT_EQ(serializer.name, L"张三");
    EXPECT_EQ(serializer.price, L"1,500000, 2,500000");
}

TEST_F(SceneText, CommentsMayStandAnywhereAndHoldAnything) {
    const std::string plain = sceneXml(nodeXml("a", walkerType + attribute("Speed", "2")) + nodeXml("b"));
    for (const std::string comment :
         {"<!-- keep speed < 3 -->", "<!-- > 3, -> \" ' & -- -->", "<!---->",
          "<!--\n<node type=\"cube\">\n<!-- <<< -->", "<!-- </irr_scene> $ -->", "<![CDATA[ <node> ]]>",
          "<?editor zoom=\"2\"?>", "<!DOCTYPE irr_scene [ <!-- ' < --> <!ELEMENT node ANY> ]>"}) {
        std::string text = comment;
        for (const char c : plain) {
            text.append(1, c).append(c == '>' ? comment : "");
        }
        for (const Encoding& encoding : encodings) {
            loadAfresh(encoded(text, encoding, spellings[5].units(encoding.unitSize)));
            ASSERT_EQ(scene->getRootSceneNode()->getChildren().size(), 2U) << comment;
            EXPECT_EQ(find<WaypointAnimator>(node("a"))->getSettings().speed, 2) << comment;
        }
    }
}

TEST_F(SceneText, EmptyElementsAndLooseSpacingKeepTheTreeAsItIs) {
    load("<irr_scene><attributes/><node type = 'empty' /><node <!-- why --> type='empty'><animators/><attributes>"
         "<string name='Name' value='a'></string></attributes><materials/></node >" +
         nodeXml("b") + "</irr_scene>");
    EXPECT_EQ(scene->getRootSceneNode()->getChildren().size(), 3U);
    EXPECT_EQ(node("a")->getParent(), node("b")->getParent());
}

TEST_F(SceneText, ADamagedFileIsRefusedWithItsCauseAndChangesNothing) {
    addZoo(*this, 3);
    const std::string before = save();
    const std::string start = "<irr_scene><attributes>" + attribute("Name", "new") + "</attributes>";
    const std::vector<std::pair<std::string, const char*>> files{
        {"", "it is empty"},
        {" \r\n", "it is empty"},
        {"v 0 0 0\nv 1 0 0\n", "it is not XML"},
        {std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR<", 17), "binary"},
        {encoded(sceneXml(""), {2, false, false}), "without a byte order mark"},
        {"<html><body/></html>", "no <irr_scene>"},
        {start + "<node type=\"cube\">", "cut short: <node> from line 2 is never closed"},
        {start + "<!-- a\n</irr_scene>", "comment or declaration on line 2 never ends"},
        {start + "<node type=\"cube\">\n</irr_scene>", "</irr_scene> on line 3 comes while <node> from line 2 is open"},
        {start + "</irr_scene></node>", "</node> on line 2 closes nothing"},
        {start + "<node type=cube></node></irr_scene>", "line 2 has an attribute that is not written as"},
        {start + "<node type=\"cube\" </node></irr_scene>", "line 2 does not end with"},
        {start + "1 < 2</irr_scene>", "line 2 has no name"}};
    for (const auto& [bytes, cause] : files) {
        EXPECT_FALSE(tryLoading(bytes)) << bytes;
        EXPECT_TRUE(said({"bad.irr", cause}));
        EXPECT_FALSE(tryLoading(bytes, node("zoo"))) << bytes;
        EXPECT_TRUE(said({cause}));
        load(bytes); // The engine's own call.
        EXPECT_TRUE(said({cause}));
    }
    EXPECT_TRUE(save() == before);
    EXPECT_TRUE(tryLoading(sceneXml("")));
}

TEST_F(SceneText, AFileThatIsCutAtAnyByteIsRefused) {
    const std::string text = sceneXml("<!-- a < b -->" + nodeXml("a", walkerType));
    for (const Encoding& encoding : encodings) {
        const std::string whole = encoded(text.substr(0, text.rfind('>') + 1), encoding);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            ASSERT_FALSE(tryLoading(whole.substr(0, size))) << size;
            ASSERT_TRUE(said({size > 12 ? "cut short" : "cannot load"})) << size;
        }
    }
    EXPECT_TRUE(scene->getRootSceneNode()->getChildren().empty());
}

TEST_F(SceneText, WhatWasSavedUnderADecimalCommaLoadsAsItWas) {
    ICameraSceneNode* camera = scene->addCameraSceneNode(nullptr, {1.5F, -0.25F, 1000});
    camera->setName("1,500000");
    camera->setFOV(0.75F);
    scene->setAmbientLight({0.5F, 0.25F, 0.125F});
    addZoo(*this, 4);
    runTo(0.5);
    const std::string underPoint = save();
    loadAfresh(underPoint);
    const auto expected = posesUnder(node("zoo"));

    for (const char* locale : {"de_DE.UTF-8", "ps_AF"}) {
        loadAfresh(underPoint);
        if (!std::setlocale(LC_NUMERIC, locale)) {
            GTEST_SKIP() << "The locale " << locale << " is missing (Debian: locales-all)";
        }
        EXPECT_STRNE(irr::core::stringc(0.5).c_str(), "0.500000");
        const std::string underComma = save();
        for (const char* loadingLocale : {locale, "C"}) {
            std::setlocale(LC_NUMERIC, loadingLocale);
            loadAfresh(underComma);
            EXPECT_TRUE(samePoses(posesUnder(node("zoo")), expected, 1e-5));
            EXPECT_TRUE(near(node("1,500000")->getPosition(), {1.5F, -0.25F, 1000}, 1e-6));
            EXPECT_FLOAT_EQ(static_cast<ICameraSceneNode*>(node("1,500000"))->getFOV(), 0.75F);
            EXPECT_FLOAT_EQ(scene->getAmbientLight().b, 0.125F);
        }
    }
}

TEST_F(SceneText, TypedCommasStillSetNumbersApart) {
    load(sceneXml(nodeXml("a", "", "1,500000,2") + nodeXml("b", "", "1,500000, 2")));
    EXPECT_TRUE(near(node("a")->getPosition(), {1, 500000, 2}));
    EXPECT_TRUE(near(node("b")->getPosition(), {1, 500000, 2}));
}

} // namespace
} // namespace irranim::test
