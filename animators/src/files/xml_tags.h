#pragma once

#include "files/file_text.h"

#include <vector>

namespace irranim::detail {

/// An opening or closing tag. Its texts point into the file's.
struct XmlTag {
    struct Attribute {
        std::u32string_view name, value;
        char32_t quote;
    };

    std::u32string_view name;
    std::vector<Attribute> attributes;
    bool closing = false;

    /// With its escapes; empty if it has no such attribute.
    [[nodiscard]] std::u32string_view operator[](std::u32string_view attribute) const;
};

/// Reads a file's tags and checks how they nest. The engine's reader cannot do this: it takes a "<" in a comment for
/// a tag, and runs past the end of a file that is cut short.
class XmlTags {
public:
    explicit XmlTags(const FileText& file);

    /// False at the end, or at damage. An element like <a/> gives two tags.
    bool read(XmlTag& tag);
    /// How many elements are open.
    [[nodiscard]] std::size_t depth() const { return open_.size(); }
    /// Why reading stopped early; empty if it did not.
    [[nodiscard]] const std::string& damage() const { return damage_; }

    /// A value as a narrow string, with its escapes replaced.
    [[nodiscard]] std::string textOf(std::u32string_view value) const;
    /// Where a part of the file starts, such as "line 12".
    [[nodiscard]] std::string placeOf(std::u32string_view part) const;

private:
    bool take(std::u32string_view start);
    /// False, at the end of the text, if `end` never comes.
    bool skipPast(std::u32string_view end);
    void skipBlanks();
    std::u32string_view takeName();
    bool skipToTag();
    bool readAttributes(XmlTag& tag);
    bool close(XmlTag& tag);
    [[nodiscard]] std::string describe(std::u32string_view openingName) const;
    bool failInTag(const XmlTag& tag, const char* fault);
    bool fail(std::string cause);

    const FileText& file_;
    std::u32string_view rest_;
    std::vector<std::u32string_view> open_;
    bool closesItself_ = false;
    std::string damage_;
    /// The last place that was asked for, so that many messages do not each count from the top.
    mutable const char32_t* counted_;
    mutable std::ptrdiff_t line_ = 1;
};

} // namespace irranim::detail
