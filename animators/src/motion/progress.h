#pragma once

#include "geometry/angles.h"

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace irranim::detail {

struct PartKey;

/// An animator's progress as named values, for scene files and clones. One function for each class both writes and
/// reads it. The names are the file format: docs/scene-files.md lists them. A value that is missing is left as it is.
class Progress {
public:
    /// A word, or else numbers.
    struct Entry {
        std::string name;
        std::string word;
        std::size_t first = 0; ///< In numbers().
        std::size_t count = 0;
        bool taken = false;
    };

    Progress();

    /// What has been written is read from now on.
    void rewind() { reading_ = true; }
    [[nodiscard]] bool isReading() const { return reading_; }

    /// Numbers, vectors and angles under one name. These return whether it is there.
    template <class... Values> bool operator()(std::string_view name, Values&... values) {
        if (!begin(name)) {
            return false;
        }
        (exchange(values), ...);
        return end();
    }
    bool operator()(std::string_view name, bool& value);
    /// A list is not there if it is empty.
    bool operator()(std::string_view name, std::vector<PartKey>& keys);
    bool operator()(std::string_view name, std::vector<double>& numbers);
    /// An enum whose values count from 0, by name.
    template <class Enum, std::size_t count>
    bool choice(std::string_view name, Enum& value, const std::array<const char*, count>& words) {
        auto index = static_cast<std::size_t>(value);
        const bool found = choice(name, index, words.data(), count);
        value = static_cast<Enum>(index);
        return found;
    }
    /// Values that are only there if `present`.
    template <class... Values> void ifPresent(std::string_view name, bool& present, Values&... values) {
        present = (present || reading_) && (*this)(name, values...);
    }

    template <class Value> void ifPresent(std::string_view name, std::optional<Value>& value) {
        bool present = value.has_value();
        Value plain = value.value_or(Value());
        ifPresent(name, present, plain);
        value = present ? std::optional(plain) : std::nullopt;
    }
    /// A flag that is only there if it is set.
    void ifSet(std::string_view name, bool& flag) { flag = (flag || reading_) && (*this)(name, flag) && flag; }

    /// Rejects what was read unless `condition` holds.
    void require(bool condition) { valid_ = valid_ && (condition || !reading_); }
    [[nodiscard]] bool isValid() const { return valid_; }

    /// Adds an entry, whose numbers may follow.
    void add(std::string_view name, std::string_view word = {});
    void addNumber(double number);
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

private:
    /// Its square is still a float.
    static constexpr double maxNumber = 1e18;

    bool begin(std::string_view name);
    bool end();
    bool choice(std::string_view name, std::size_t& index, const char* const* words, std::size_t count);
    /// NaN past the entry's end.
    double nextNumber();

    template <class T> void exchange(irr::core::vector3d<T>& v) {
        exchange(v.X);
        exchange(v.Y);
        exchange(v.Z);
    }
    void exchange(Angles& angles) {
        exchange(angles.yaw);
        exchange(angles.pitch);
    }
    template <class T> void exchange(T& value) {
        static_assert(std::is_arithmetic_v<T>);
        if (!reading_) {
            addNumber(static_cast<double>(value));
            return;
        }
        const double number = nextNumber();
        require(std::abs(number) <= maxNumber && number >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                number <= static_cast<double>(std::numeric_limits<T>::max()));
        value = valid_ ? static_cast<T>(number) : value;
    }

    std::vector<Entry> entries_;
    std::vector<double> numbers_;
    std::size_t entry_ = 0; ///< The one that is being read,
    std::size_t read_ = 0;  ///< and how many of its numbers have been.
    bool reading_ = false;
    bool valid_ = true;
};

} // namespace irranim::detail
