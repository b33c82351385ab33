#pragma once

#include "geometry/angles.h"

#include <type_traits>
#include <vector>

namespace irranim::detail {

/// An animator's progress as a row of numbers, for scene files and clones. One function per class both
/// writes and reads it, and its order is part of the file format.
class Archive {
public:
    /// For writing.
    Archive() { numbers_.reserve(64); }
    /// For reading.
    explicit Archive(std::vector<double> numbers) : numbers_(std::move(numbers)), reading_(true) {}

    /// What has been written is read from now on.
    void rewind() { reading_ = true; }

    template <class... Values> void operator()(Values&... values) { (exchange(values), ...); }

    [[nodiscard]] bool isReading() const { return reading_; }
    /// Rejects what was read unless `condition` holds.
    void require(bool condition) { valid_ = valid_ && condition; }
    /// Whether everything was read, and made sense.
    [[nodiscard]] bool isValid() const { return valid_ && next_ == numbers_.size(); }
    [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

private:
    static constexpr double maxNumber = 1e18;

    template <class T> void exchange(irr::core::vector3d<T>& v) { (*this)(v.X, v.Y, v.Z); }
    void exchange(Angles& angles) { (*this)(angles.yaw, angles.pitch); }

    template <class T> void exchange(T& value) {
        if constexpr (std::is_enum_v<T>) {
            auto number = static_cast<std::underlying_type_t<T>>(value);
            exchange(number);
            value = static_cast<T>(number);
        } else if (!reading_) {
            numbers_.push_back(static_cast<double>(value));
        } else {
            const double number = next_ < numbers_.size() ? numbers_[next_++] : 2 * maxNumber;
            require(std::abs(number) <= maxNumber && number >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                    number <= static_cast<double>(std::numeric_limits<T>::max()));
            value = static_cast<T>(valid_ ? number : 0);
        }
    }

    std::vector<double> numbers_;
    std::size_t next_ = 0;
    bool reading_ = false;
    bool valid_ = true;
};

} // namespace irranim::detail
