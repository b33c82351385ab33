#include "files/progress_text.h"

#include "settings/text.h"

namespace irranim::detail {

std::string textOf(const Progress& progress) {
    std::string text;
    for (const Progress::Entry& entry : progress.entries()) {
        text.append(text.empty() ? "" : "; ").append(entry.name);
        if (!entry.word.empty()) {
            text.append(" ").append(entry.word);
        }
        for (std::size_t i = 0; i < entry.count; ++i) {
            text.append(" ").append(numberText(progress.numbers()[entry.first + i]));
        }
    }
    return text;
}

std::optional<Progress> progressFrom(std::string_view text) {
    Progress progress;
    while (!text.empty()) {
        const std::string_view item = text.substr(0, text.find(';'));
        text.remove_prefix(std::min(item.size() + 1, text.size()));
        Words words(item);
        if (words.number<double>()) {
            return std::nullopt;
        }
        const std::string_view name = words.next();
        const std::string_view value = words.rest();
        const auto numbers = words.numbers<double>(value.size());
        if (!words.atEnd()) { // It may be a later version's, so only one who reads this name can refuse it.
            progress.add(name, value);
        } else if (!name.empty()) {
            progress.add(name);
            std::for_each(numbers.begin(), numbers.end(), [&](double number) { progress.addNumber(number); });
        }
    }
    progress.rewind();
    return progress;
}

} // namespace irranim::detail
