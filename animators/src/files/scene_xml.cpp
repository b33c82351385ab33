#include "files/scene_xml.h"

#include "files/engine_attributes.h"
#include "files/type_names.h"
#include "files/xml_tags.h"
#include "settings/text.h"

#include <algorithm>

namespace irranim::detail {
namespace {

constexpr const wchar_t* byteOrderMark = L"\xFEFF";

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), name) != choices.end();
}

void append(std::wstring& out, std::u32string_view text) {
    out.resize(out.size() + text.size());
    std::transform(text.begin(), text.end(), &out[out.size() - text.size()], [](char32_t unit) {
        const bool fits = sizeof(wchar_t) > 2 || unit <= 0xFFFF || unit >= 0xFFFFFF80;
        return fits ? static_cast<wchar_t>(unit) : L'?';
    });
}

/// For a value that is read as a narrow string, which keeps each character's low byte. The engine's reader drops a
/// lone character after an escape, so quotes and ampersands hide behind a high byte instead.
void appendNarrow(std::wstring& out, std::string_view text) {
    out.resize(out.size() + text.size());
    std::transform(text.begin(), text.end(), &out[out.size() - text.size()], [](unsigned char byte) {
        return static_cast<wchar_t>(byte == '"' || byte == '&' ? byte + 0x100 : byte);
    });
}

void writeTag(std::wstring& out, const XmlTag& tag, const wchar_t* end) {
    out += tag.closing ? L"</" : L"<";
    append(out, tag.name);
    for (const auto& [name, value, quote] : tag.attributes) {
        out += L' ';
        append(out, name);
        out += L'=';
        out += static_cast<wchar_t>(quote);
        append(out, value);
        out += static_cast<wchar_t>(quote);
    }
    out += end;
}

void writeNarrow(std::wstring& out, std::string_view type, std::string_view name, std::string_view value) {
    out += L'<';
    appendNarrow(out, type);
    out += L" name=\"";
    appendNarrow(out, name);
    out += L"\" value=\"";
    appendNarrow(out, value);
    out += L"\"/>";
}

class Rewriter {
public:
    Rewriter(irr::scene::ISceneManager& scene, irr::io::IReadFile& file, bool underParent)
        : text_(*scene.getFileSystem(), file), tags_(text_), assets_(*scene.getFileSystem(), file.getFileName()),
          defaults_(nodeDefaults(*scene.getVideoDriver())), underParent_(underParent) {}

    SceneXml run() && {
        result_.scene.reserve(text_.units().size());
        result_.scene.append(byteOrderMark).append(L"<?xml version=\"1.0\"?>");
        bool hasTags = false;
        bool hasScene = false;
        for (XmlTag tag; tags_.read(tag); hasTags = true) {
            if (tag.closing) {
                open_.pop_back();
            } else if (tag.name == U"attributes") {
                rewriteBlock(tag);
                continue;
            } else {
                hasScene = hasScene || tag.name == U"irr_scene" || (underParent_ && tag.name == U"node");
                open_.push_back({tag.name, tags_.textOf(tag[U"type"]), ""});
            }
            writeTag(result_.scene, tag, L">"); // Never <a/>, which the engine's loader leaves open.
        }
        if (!hasScene || !tags_.damage().empty()) {
            result_.damage = describeDamage(hasTags);
        }
        return std::move(result_);
    }

private:
    struct Element {
        std::u32string_view tag;
        std::string type, name; ///< Of a node.
    };
    /// One element of an <attributes> block.
    struct Setting {
        XmlTag tag;
        std::string name;
    };
    using Block = std::vector<Setting>;

    [[nodiscard]] std::string describeDamage(bool hasTags) const {
        constexpr auto none = std::u32string_view::npos;
        const std::u32string_view units = text_.units();
        if (units.find_first_not_of(U'\0', units.find(U'\0')) != none) {
            return "it is not XML: it is binary, or UTF-16 or UTF-32 without a byte order mark";
        }
        if (!tags_.damage().empty()) {
            return tags_.damage();
        }
        if (units.find('<') == none) {
            return units.find_first_not_of(U" \t\r\n") == none ? "it is empty" : "it is not XML";
        }
        return hasTags ? "it has no <irr_scene> element" : "it is cut short, or has no <irr_scene> element";
    }

    /// Fills block_, whose elements keep their memory from one block to the next.
    void readBlock() {
        const std::size_t depth = tags_.depth();
        for (count_ = 0;;) {
            block_.resize(std::max(block_.size(), count_ + 1));
            Setting& setting = block_[count_];
            if (!tags_.read(setting.tag) || tags_.depth() < depth) {
                return;
            }
            if (!setting.tag.closing) {
                setting.name = tags_.textOf(setting.tag[U"name"]);
                ++count_;
            }
        }
    }
    Block::iterator begin() { return block_.begin(); }
    Block::iterator end() { return block_.begin() + static_cast<std::ptrdiff_t>(count_); }
    [[nodiscard]] std::string valueOf(const Setting& setting) const { return tags_.textOf(setting.tag[U"value"]); }

    void rewriteBlock(const XmlTag& opening) {
        readBlock();
        const std::u32string_view owner = open_.empty() ? U"" : open_.back().tag;
        const bool isForParent = underParent_ && owner == U"irr_scene";
        std::wstring& out = isForParent ? result_.attributesForParent.assign(byteOrderMark) : result_.scene;
        out += L"<attributes>";
        if (owner == U"node" || owner == U"irr_scene") {
            writeNode(out, open_.back(), isForParent);
        } else if (owner == U"animators") {
            writeAnimator(out, opening);
        } else {
            std::for_each(begin(), end(), [&](const Setting& setting) { writeEngines(out, setting); });
        }
        out += L"</attributes>";
    }

    void writeNode(std::wstring& out, Element& node, bool isForParent) {
        const bool isOurs = names::isOurs(node.type);
        std::for_each(begin(), end(), [&](const Setting& setting) {
            // Every saved scene has these two, which must not cost the parent its own.
            if (isForParent && ((setting.name == "Name" && valueOf(setting).empty()) ||
                                (setting.name == "Id" && valueOf(setting) == "-1"))) {
                return;
            }
            if (setting.name == "Name") {
                node.name = valueOf(setting);
                writeNarrow(out, "string", setting.name, node.name);
            } else if (isOurs && !isOneOf(setting.name, {"Id", "Position", "Rotation", "Scale", "Visible",
                                                         "AutomaticCulling", "DebugDataVisible", "IsDebugObject"})) {
                writeOurs(out, setting);
            } else if (isOneOf(setting.name, {"Mesh", "Heightmap"})) {
                writePath(out, setting);
            } else {
                writeEngines(out, setting);
            }
        });
        if (node.tag == U"node" && !isOurs) {
            writeDefaults(out, isOneOf(node.type, {"camera", "cameraFPS", "cameraMaya"}));
        }
    }

    void writeDefaults(std::wstring& out, bool isCamera) {
        for (const NodeDefault& standard : defaults_) {
            if ((isCamera || !standard.onlyForCameras) &&
                std::none_of(begin(), end(), [&](const Setting& setting) { return setting.name == standard.name; })) {
                writeNarrow(out, standard.type, standard.name, standard.value);
            }
        }
    }

    void writeAnimator(std::wstring& out, const XmlTag& opening) {
        const auto found = std::find_if(
            begin(), end(), [](const Setting& setting) { return equalIgnoringCase(trimmed(setting.name), "Type"); });
        const std::string type = found == end() ? "" : valueOf(*found);
        if (found != end()) {
            found->name = "Type";
        }
        // For an animator that no factory names, the engine itself saves an empty Type, and 1.9 adds IsEnabled.
        if (trimmed(type).empty() && std::any_of(begin(), end(), [](const Setting& setting) {
                return !isOneOf(setting.name, {"Type", "IsEnabled"});
            })) {
            const std::string node = open_.size() > 1 ? open_[open_.size() - 2].name : "";
            result_.complaints.push_back((node.empty() ? "" : "node " + inQuotes(node) + ": ") + "the animator on " +
                                         tags_.placeOf(opening.name) + " has no Type, so it is left out");
        }
        const bool isOurs = names::isOurs(type);
        for (auto setting = begin(); setting != end(); ++setting) {
            isOurs || setting == found ? writeOurs(out, *setting) : writeEngines(out, *setting);
        }
    }

    /// As a string: the engine reads <float value="fast"/> as 0, and ignores elements that it does not know.
    void writeOurs(std::wstring& out, const Setting& setting) const {
        writeNarrow(out, "string", setting.name, valueOf(setting));
    }

    /// Strings stay as they are, since whoever reads them may want them wide.
    void writeEngines(std::wstring& out, const Setting& setting) {
        const std::u32string_view type = setting.tag.name;
        if (type == U"texture") {
            writePath(out, setting);
        } else if (const auto numbers =
                       type == U"string" ? std::nullopt : withDecimalPoints(valueOf(setting), type == U"float")) {
            writeNarrow(out, text_.narrow(type), setting.name, *numbers);
        } else {
            writeTag(out, setting.tag, L"/>");
        }
    }

    void writePath(std::wstring& out, const Setting& setting) {
        const std::string path = valueOf(setting);
        if (setting.tag.name == U"texture" && path == "0") { // How the engine saves none.
            writeNarrow(out, "texture", setting.name, "");
        } else if (const std::string& found = assets_.find(path); !found.empty()) {
            writeNarrow(out, text_.narrow(setting.tag.name), setting.name, found);
        } else {
            writeTag(out, setting.tag, L"/>");
        }
    }

    FileText text_;
    XmlTags tags_;
    AssetFinder assets_;
    std::vector<NodeDefault> defaults_;
    bool underParent_;
    std::vector<Element> open_;
    Block block_;
    std::size_t count_ = 0;
    SceneXml result_;
};

} // namespace

SceneXml prepareSceneXml(irr::scene::ISceneManager& scene, irr::io::IReadFile& file, bool underParent) {
    return Rewriter(scene, file, underParent).run();
}

} // namespace irranim::detail
