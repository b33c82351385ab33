#pragma once

#include "motion/letter_case.h"

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irranim::detail {

/// The shortest text that reads back as the same number, in any locale.
template <class Number> std::string numberText(Number value) {
    std::array<char, 32> buffer;
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

/// Numbers with a space between them.
template <class Number> std::string numbersText(const std::vector<Number>& values) {
    std::string text;
    for (const Number value : values) {
        text += (text.empty() ? "" : " ") + numberText(value);
    }
    return text;
}

std::string_view trimmed(std::string_view text);
/// In quotes and cut short, for a message.
std::string inQuotes(std::string_view text);

/// Reads words that are set apart by spaces, commas or brackets.
class Words {
public:
    explicit Words(std::string_view text);

    [[nodiscard]] bool atEnd() const { return text_.empty(); }
    [[nodiscard]] std::string_view rest() const { return trimmed(text_); }
    /// Empty at the end.
    std::string_view next();
    /// Takes the next word if it is this one, in any letter case.
    bool take(std::string_view keyword);
    /// Takes the next word if it is a number.
    template <class Number> std::optional<Number> number();
    /// Takes the numbers that come next, but no more than `most`.
    template <class Number> std::vector<Number> numbers(std::size_t most) {
        std::vector<Number> values;
        for (std::optional<Number> value; values.size() < most && (value = number<Number>());) {
            values.push_back(*value);
        }
        return values;
    }

private:
    std::string_view text_;
};

} // namespace irranim::detail
