#include "motion/progress.h"

#include "collision/collider_part.h"
#include "motion/letter_case.h"

namespace irranim::detail {

Progress::Progress() {
    entries_.reserve(24);
    numbers_.reserve(64);
}

void Progress::add(std::string_view name, std::string_view word) {
    entries_.push_back({std::string(name), std::string(word), numbers_.size()});
}

void Progress::addNumber(double number) {
    numbers_.push_back(number);
    ++entries_.back().count;
}

bool Progress::begin(std::string_view name) {
    if (!reading_) {
        add(name);
        return true;
    }
    // They are mostly read in the order in which they were written.
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const std::size_t index = entry_ + i < entries_.size() ? entry_ + i : entry_ + i - entries_.size();
        if (!entries_[index].taken && equalIgnoringCase(entries_[index].name, name)) {
            entries_[index].taken = true;
            entry_ = index;
            read_ = 0;
            return true;
        }
    }
    return false;
}

bool Progress::end() {
    require(!reading_ || (read_ == entries_[entry_].count && entries_[entry_].word.empty()));
    return true;
}

double Progress::nextNumber() {
    const Entry& entry = entries_[entry_];
    return read_ < entry.count ? numbers_[entry.first + read_++] : std::numeric_limits<double>::quiet_NaN();
}

bool Progress::choice(std::string_view name, std::size_t& index, const char* const* words, std::size_t count) {
    if (!reading_) {
        add(name, words[index]);
        return true;
    }
    if (!begin(name)) {
        return false;
    }
    const auto isGiven = [&](const char* word) { return equalIgnoringCase(word, entries_[entry_].word); };
    const auto found = static_cast<std::size_t>(std::find_if(words, words + count, isGiven) - words);
    require(found < count && entries_[entry_].count == 0);
    index = valid_ ? found : index;
    return true;
}

bool Progress::operator()(std::string_view name, bool& value) {
    static constexpr std::array<const char*, 2> words{"false", "true"};
    return choice(name, value, words);
}

bool Progress::operator()(std::string_view name, std::vector<PartKey>& keys) {
    if (!(reading_ || !keys.empty()) || !begin(name)) {
        keys.clear();
        return false;
    }
    keys.resize(reading_ ? entries_[entry_].count / 2 : keys.size());
    for (PartKey& key : keys) {
        auto id = static_cast<std::uint32_t>(key.id);
        exchange(id);
        exchange(key.number);
        key.id = ColliderId{id};
    }
    return end();
}

bool Progress::operator()(std::string_view name, std::vector<double>& numbers) {
    if (!(reading_ || !numbers.empty()) || !begin(name)) {
        numbers.clear();
        return false;
    }
    numbers.resize(reading_ ? entries_[entry_].count : numbers.size());
    for (double& number : numbers) {
        exchange(number);
    }
    return end();
}

} // namespace irranim::detail
