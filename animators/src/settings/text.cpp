#include "settings/text.h"

#include <algorithm>
#include <cstdint>

namespace irranim::detail {
namespace {

constexpr std::string_view spaces = " \t\r\n";

bool isSeparator(char c) {
    return c == ' ' || c == ',' || c == '(' || c == ')' || c == '\t' || c == '\r' || c == '\n';
}
bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
std::string_view skipWhile(std::string_view text, bool separators) {
    std::size_t count = 0;
    while (count < text.size() && isSeparator(text[count]) == separators) {
        ++count;
    }
    return text.substr(count);
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? std::string_view()
                                           : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string inQuotes(std::string_view text) {
    std::size_t most = 60;
    const auto continuesCharacter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; };
    while (most > 0 && most < text.size() && continuesCharacter(text[most])) {
        --most;
    }
    return '"' + std::string(text.substr(0, most)) + (text.size() > most ? "...\"" : "\"");
}

Words::Words(std::string_view text) : text_(skipWhile(text, true)) {}

std::string_view Words::next() {
    const std::string_view after = skipWhile(text_, false);
    const std::string_view word = text_.substr(0, text_.size() - after.size());
    text_ = skipWhile(after, true);
    return word;
}

bool Words::take(std::string_view keyword) {
    Words ahead = *this;
    if (!equalIgnoringCase(ahead.next(), keyword)) {
        return false;
    }
    *this = ahead;
    return true;
}

template <class Number> std::optional<Number> Words::number() {
    Words ahead = *this;
    std::string_view word = ahead.next();
    if (word.size() > 1 && word.front() == '+' && word[1] != '-') {
        word.remove_prefix(1);
    }
    Number value{};
    std::from_chars_result result{};
    const char* end = word.data() + word.size();
    if constexpr (std::is_integral_v<Number>) {
        const bool hex = equalIgnoringCase(word.substr(0, 2), "0x");
        result = std::from_chars(word.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
    } else {
        end -= word.size() > 1 && word.back() == 'f' && isDigit(word[word.size() - 2]) ? 1 : 0; // As copied from C++.
        result = std::from_chars(word.data(), end, value);
    }
    if (result.ec != std::errc() || result.ptr != end) {
        return std::nullopt;
    }
    *this = ahead;
    return value;
}

template std::optional<float> Words::number();
template std::optional<double> Words::number();
template std::optional<std::int64_t> Words::number();

} // namespace irranim::detail
