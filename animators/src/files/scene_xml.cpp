#include "files/scene_xml.h"

#include "settings/text.h"

#include <algorithm>

namespace irranim::detail {
namespace {

struct Element {
    std::wstring tag;
    std::vector<std::pair<std::wstring, std::wstring>> attributes;
    bool closing = false;
    bool empty = false;

    std::wstring* find(std::wstring_view name) {
        const auto found =
            std::find_if(attributes.begin(), attributes.end(), [&](const auto& a) { return a.first == name; });
        return found == attributes.end() ? nullptr : &found->second;
    }
    /// The engine's narrow strings keep the low byte too.
    std::string text(std::wstring_view name) {
        std::string narrow;
        if (const std::wstring* value = find(name)) {
            std::transform(value->begin(), value->end(), std::back_inserter(narrow),
                           [](wchar_t c) { return static_cast<char>(c); });
        }
        return std::string(trimmed(narrow));
    }
};

bool isOurs(const std::string& type) {
    return equalIgnoringCase(std::string_view(type).substr(0, 7), "irranim");
}

class Rewriter {
public:
    Rewriter(irr::io::IXMLReader& reader, bool underParent) : reader_(reader), underParent_(underParent) {}

    /// Appends the file to `out`, if there is one. Returns whether anything needed changing; without `out`,
    /// as soon as something does.
    bool run(std::wstring* out) {
        out_ = out;
        std::wstring parentTag;
        bool inOurNode = false;
        for (Element element; (out_ || !changed_) && read(element);) {
            if (element.tag != L"attributes" || element.closing) {
                write(element);
                parentTag = element.closing ? L"" : element.tag;
                inOurNode = element.tag == L"node" && isOurs(element.text(L"type"));
            } else if (!element.empty) {
                rewriteBlock(parentTag, inOurNode);
            }
        }
        return changed_;
    }

private:
    bool read(Element& element) {
        while (reader_.read()) {
            const auto kind = reader_.getNodeType();
            if (kind == irr::io::EXN_ELEMENT || kind == irr::io::EXN_ELEMENT_END) {
                element.tag = reader_.getNodeName();
                element.closing = kind == irr::io::EXN_ELEMENT_END;
                element.empty = !element.closing && reader_.isEmptyElement();
                element.attributes.resize(element.closing ? 0 : reader_.getAttributeCount());
                for (int i = 0; i < static_cast<int>(element.attributes.size()); ++i) {
                    element.attributes[i].first = reader_.getAttributeName(i);
                    element.attributes[i].second = reader_.getAttributeValue(i);
                }
                return true;
            }
        }
        return false;
    }

    void rewriteBlock(const std::wstring& parentTag, bool inOurNode) {
        const bool mayBeOurs = inOurNode || parentTag == L"animators";
        std::size_t count = 0;
        for (;; ++count) {
            block_.resize(std::max(block_.size(), count + 1));
            if (!read(block_[count]) || (block_[count].closing && block_[count].tag == L"attributes")) {
                break;
            }
        }
        if (underParent_ && parentTag == L"irr_scene") {
            changed_ = true;
            return;
        }
        const auto end = block_.begin() + static_cast<std::ptrdiff_t>(count);
        const auto type = mayBeOurs && !inOurNode
                              ? std::find_if(block_.begin(), end,
                                             [](Element& e) { return equalIgnoringCase(e.text(L"name"), "Type"); })
                              : end;
        if (type != end && isOurs(type->text(L"value"))) {
            replace(*type->find(L"name"), L"Type");
            std::for_each(block_.begin(), end, [&](Element& element) { replace(element.tag, L"string"); });
        } else if (inOurNode) {
            // The engine's own attributes of a node keep their types.
            static const std::wstring engines =
                L" Id Position Rotation Scale Visible AutomaticCulling DebugDataVisible IsDebugObject ";
            std::for_each(block_.begin(), end, [&](Element& element) {
                if (const std::wstring* name = element.find(L"name");
                    !name || engines.find(L' ' + *name + L' ') == std::wstring::npos) {
                    replace(element.tag, L"string");
                }
            });
        }
        write({L"attributes", {}});
        std::for_each(block_.begin(), end, [&](const Element& element) { write(element); });
        write({L"attributes", {}, true});
    }

    void replace(std::wstring& text, const wchar_t* wanted) {
        changed_ = changed_ || text != wanted;
        text = wanted;
    }

    void write(const Element& element) {
        if (!out_) {
            return;
        }
        *out_ += (element.closing ? L"</" : L"<") + element.tag;
        for (const auto& [name, value] : element.attributes) {
            // The engine's reader needs only these two escaped.
            *out_ += L' ' + name + L"=\"";
            for (const wchar_t c : value) {
                out_->append(c == L'"' ? L"&quot;" : (c == L'&' ? L"&amp;" : std::wstring(1, c)));
            }
            *out_ += L'"';
        }
        *out_ += element.empty ? L"/>" : L">";
    }

    irr::io::IXMLReader& reader_;
    bool underParent_;
    std::wstring* out_ = nullptr;
    std::vector<Element> block_;
    bool changed_ = false;
};

} // namespace

Grabbed<irr::io::IReadFile> prepareSceneXml(irr::io::IFileSystem& files, irr::io::IReadFile& file, bool underParent) {
    const long start = file.getPos();
    const auto rewrite = [&](std::wstring* out) {
        file.seek(start);
        const Grabbed<irr::io::IXMLReader> reader(files.createXMLReader(&file));
        return reader && Rewriter(*reader, underParent).run(out);
    };
    std::wstring text = L"\xFEFF<?xml version=\"1.0\"?>";
    if (!rewrite(nullptr) || !rewrite(&text)) {
        return nullptr;
    }
    const std::size_t size = text.size() * sizeof(wchar_t);
    auto* bytes = new irr::c8[size]; // The file deletes it.
    std::copy_n(reinterpret_cast<const irr::c8*>(text.data()), size, bytes);
    return Grabbed<irr::io::IReadFile>(
        files.createMemoryReadFile(bytes, static_cast<irr::s32>(size), file.getFileName(), true));
}

} // namespace irranim::detail
