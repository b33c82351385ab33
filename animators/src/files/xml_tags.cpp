#include "files/xml_tags.h"

#include "settings/text.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace irranim::detail {
namespace {

constexpr auto nowhere = std::u32string_view::npos;

bool isSpace(char32_t c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool endsName(char32_t c) {
    return isSpace(c) || c == '>' || c == '/' || c == '=' || c == '<' || c == '"' || c == '\'';
}

/// What the text between "&" and ";" stands for; empty if nothing.
std::string unescaped(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, const char*>, 5> named{
        {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}}};
    for (const auto& [known, meaning] : named) {
        if (name == known) {
            return meaning;
        }
    }
    if (name.size() < 2 || name[0] != '#') {
        return "";
    }
    const bool hex = name[1] == 'x';
    const char* end = name.data() + name.size();
    std::uint32_t code = 0;
    const bool whole = std::from_chars(name.data() + (hex ? 2 : 1), end, code, hex ? 16 : 10).ptr == end;
    return whole && code != 0 ? utf8Of(code) : "";
}

} // namespace

std::u32string_view XmlTag::operator[](std::u32string_view attribute) const {
    const auto found =
        std::find_if(attributes.begin(), attributes.end(), [&](const Attribute& a) { return a.name == attribute; });
    return found == attributes.end() ? std::u32string_view() : found->value;
}

// As for the engine, the text ends at a zero.
XmlTags::XmlTags(const FileText& file)
    : file_(file), rest_(file.units().substr(0, file.units().find(U'\0'))), counted_(rest_.data()) {}

bool XmlTags::read(XmlTag& tag) {
    tag.attributes.clear();
    if (std::exchange(closesItself_, false)) {
        tag.name = open_.back();
        return close(tag);
    }
    if (!damage_.empty() || !skipToTag()) {
        return false;
    }
    tag.closing = take(U"/");
    tag.name = takeName();
    if (tag.name.empty()) {
        return failInTag(tag, "has no name");
    }
    if (!readAttributes(tag)) {
        return false;
    }
    if (tag.closing) {
        return close(tag);
    }
    open_.push_back(tag.name);
    return true;
}

bool XmlTags::take(std::u32string_view start) {
    const bool found = rest_.substr(0, start.size()) == start;
    rest_.remove_prefix(found ? start.size() : 0);
    return found;
}

bool XmlTags::skipPast(std::u32string_view end) {
    const std::size_t found = rest_.find(end);
    rest_.remove_prefix(found == nowhere ? rest_.size() : found + end.size());
    return found != nowhere;
}

void XmlTags::skipBlanks() {
    do {
        while (!rest_.empty() && isSpace(rest_[0])) {
            rest_.remove_prefix(1);
        }
    } while (take(U"<!--") && skipPast(U"-->"));
}

std::u32string_view XmlTags::takeName() {
    const auto length = static_cast<std::size_t>(std::find_if(rest_.begin(), rest_.end(), endsName) - rest_.begin());
    const std::u32string_view name = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return name;
}

bool XmlTags::skipToTag() {
    while (skipPast(U"<")) {
        const std::u32string_view start = rest_;
        bool ended = true;
        if (take(U"!--")) {
            ended = skipPast(U"-->");
        } else if (take(U"![")) {
            ended = skipPast(U"]]>");
        } else if (take(U"!") || take(U"?")) { // The declarations inside a DOCTYPE's brackets get their own turns.
            const std::size_t end = rest_.find_first_of(start[0] == '!' ? U"[>" : U">");
            ended = end != nowhere;
            rest_.remove_prefix(ended ? end : 0);
        } else {
            return true;
        }
        if (!ended) {
            return fail("it is cut short: the comment or declaration on " + placeOf(start) + " never ends");
        }
    }
    return !open_.empty() && fail("it is cut short: " + describe(open_.back()) + " is never closed");
}

bool XmlTags::readAttributes(XmlTag& tag) {
    for (skipBlanks(); !take(U">"); skipBlanks()) {
        if (!tag.closing && take(U"/>")) {
            closesItself_ = true;
            break;
        }
        const std::u32string_view name = takeName();
        if (name.empty() || tag.closing) {
            return failInTag(tag, "does not end with \">\", or has a stray quote");
        }
        skipBlanks();
        const bool hasEquals = take(U"=");
        skipBlanks();
        const std::u32string_view value = rest_;
        if (!hasEquals || !(take(U"\"") || take(U"'")) || !skipPast(value.substr(0, 1))) {
            return failInTag(tag, "has an attribute that is not written as name=\"value\"");
        }
        tag.attributes.push_back({name, value.substr(1, value.size() - rest_.size() - 2), value[0]});
    }
    return true;
}

bool XmlTags::close(XmlTag& tag) {
    if (open_.empty() || open_.back() != tag.name) {
        return fail("it is badly nested: </" + file_.narrow(tag.name) + "> on " + placeOf(tag.name) +
                    (open_.empty() ? " closes nothing" : " comes while " + describe(open_.back()) + " is open"));
    }
    open_.pop_back();
    tag.closing = true;
    return true;
}

std::string XmlTags::describe(std::u32string_view openingName) const {
    return '<' + file_.narrow(openingName) + "> from " + placeOf(openingName);
}

bool XmlTags::failInTag(const XmlTag& tag, const char* fault) {
    const std::string theTag = "the tag on " + placeOf(tag.name);
    return fail(rest_.find('>') == nowhere ? "it is cut short: " + theTag + " never ends"
                                           : "it is not valid XML: " + theTag + ' ' + fault);
}

bool XmlTags::fail(std::string cause) {
    damage_ = std::move(cause);
    return false;
}

std::string XmlTags::textOf(std::u32string_view value) const {
    constexpr std::size_t longestEscape = 12;
    std::string text = file_.narrow(value);
    for (std::size_t at = text.find('&'); at != nowhere; at = text.find('&', at + 1)) {
        const std::string_view ahead = std::string_view(text).substr(at + 1, longestEscape);
        const std::size_t length = ahead.find(';');
        if (const std::string meaning = length == nowhere ? "" : unescaped(ahead.substr(0, length)); !meaning.empty()) {
            text.replace(at, length + 2, meaning);
        }
    }
    return text;
}

std::string XmlTags::placeOf(std::u32string_view part) const {
    const char32_t* place = part.data();
    line_ += place > counted_ ? std::count(counted_, place, U'\n') : -std::count(place, counted_, U'\n');
    counted_ = place;
    return "line " + numberText(line_);
}

} // namespace irranim::detail
