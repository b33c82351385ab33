#pragma once

#include <irrlicht.h>

#include <string>
#include <string_view>

namespace irranim::detail {

/// The text of a file, in any encoding that the engine reads.
class FileText {
public:
    /// Reads from the file's position to its end.
    FileText(irr::io::IFileSystem& files, irr::io::IReadFile& file);

    /// The file's own code units, without the byte order mark.
    [[nodiscard]] std::u32string_view units() const { return units_; }
    /// Some of those units as a program's strings have them: UTF-8, or the very bytes that the engine saved.
    [[nodiscard]] std::string narrow(std::u32string_view part) const;

private:
    template <class Unit> void readUnits(irr::io::IReadFile& file, bool swapped);
    /// How many units at the start are bytes of a narrow string, rather than characters.
    [[nodiscard]] std::size_t countBytes(std::u32string_view part) const;

    std::u32string units_;
    std::size_t unitSize_ = 1;
};

/// Empty if there is no such character.
std::string utf8Of(char32_t character);

} // namespace irranim::detail
