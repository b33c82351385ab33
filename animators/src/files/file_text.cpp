#include "files/file_text.h"

#include "engine/grabbed.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <locale>
#include <vector>

namespace irranim::detail {
namespace {

/// The standard facet's destructor is protected.
struct Utf8Codec final : std::codecvt<char32_t, char, std::mbstate_t> {};

const Utf8Codec& utf8Codec() {
    static const Utf8Codec codec;
    return codec;
}

/// The engine's reader tells it from the first bytes, without parsing them.
irr::io::ETEXT_FORMAT encodingOf(irr::io::IFileSystem& files, irr::io::IReadFile& file) {
    const long start = file.getPos();
    std::array<char, 4> bytes{};
    const irr::s32 count = file.read(bytes.data(), bytes.size());
    file.seek(start);
    const Grabbed<irr::io::IReadFile> head(files.createMemoryReadFile(bytes.data(), std::max(count, 0), ""));
    const Grabbed<irr::io::IXMLReader> reader(files.createXMLReader(head.get()));
    return reader ? reader->getSourceFormat() : irr::io::ETF_ASCII;
}

bool startsWithSurrogatePair(std::u32string_view part) {
    return part.size() > 1 && (part[0] & ~0x3FFU) == 0xD800 && (part[1] & ~0x3FFU) == 0xDC00;
}

} // namespace

std::string utf8Of(char32_t character) {
    std::array<char, 4> bytes{};
    std::mbstate_t state{};
    const char32_t* from = nullptr;
    char* end = bytes.data();
    utf8Codec().out(state, &character, &character + 1, from, bytes.data(), bytes.data() + bytes.size(), end);
    return {bytes.data(), end};
}

FileText::FileText(irr::io::IFileSystem& files, irr::io::IReadFile& file) {
    using namespace irr::io;
    const ETEXT_FORMAT encoding = encodingOf(files, file);
    if (encoding == ETF_UTF32_LE || encoding == ETF_UTF32_BE) {
        file.seek(4, true);
        readUnits<std::uint32_t>(file, encoding == ETF_UTF32_BE);
    } else if (encoding == ETF_UTF16_LE || encoding == ETF_UTF16_BE) {
        file.seek(2, true);
        readUnits<std::uint16_t>(file, encoding == ETF_UTF16_BE);
    } else {
        file.seek(encoding == ETF_UTF8 ? 3 : 0, true);
        readUnits<std::uint8_t>(file, false);
    }
}

template <class Unit> void FileText::readUnits(irr::io::IReadFile& file, bool swapped) {
    unitSize_ = sizeof(Unit);
    units_.reserve(static_cast<std::size_t>(std::max(file.getSize(), 0L)) / sizeof(Unit));
    std::vector<Unit> chunk(16384);
    auto* bytes = reinterpret_cast<char*>(chunk.data());
    for (irr::s32 size = 0; (size = file.read(bytes, static_cast<irr::u32>(chunk.size() * sizeof(Unit)))) > 0;) {
        const std::size_t count = static_cast<std::size_t>(size) / sizeof(Unit);
        for (std::size_t i = 0; swapped && i < count; ++i) {
            std::reverse(bytes + i * sizeof(Unit), bytes + (i + 1) * sizeof(Unit));
        }
        units_.append(chunk.data(), chunk.data() + count);
    }
}

// The engine saves a narrow string by casting each byte to wchar_t. So E9 becomes FFFFFFE9 where char is signed, E9
// where it is not, and FFE9 on Windows. The last two are also characters, so from another system they count as
// bytes only if they spell UTF-8.
std::size_t FileText::countBytes(std::u32string_view part) const {
    const auto isByte = [&](char32_t unit) {
        return unit < 0x80 || unitSize_ == 1 || unit >= 0xFFFFFF80 ||
               (sizeof(wchar_t) == 2 && unit >= 0xFF80 && unit <= 0xFFFF);
    };
    if (isByte(part[0])) {
        return static_cast<std::size_t>(std::find_if_not(part.begin(), part.end(), isByte) - part.begin());
    }
    const char32_t highBits = unitSize_ == 2 ? 0xFF80 : 0x80;
    std::array<char, 4> bytes{};
    std::size_t count = 0;
    for (; count < std::min(bytes.size(), part.size()) && (part[count] & ~0x7FU) == highBits; ++count) {
        bytes[count] = static_cast<char>(part[count]);
    }
    std::mbstate_t state{};
    return static_cast<std::size_t>(utf8Codec().length(state, bytes.data(), bytes.data() + count, 1));
}

std::string FileText::narrow(std::u32string_view part) const {
    std::string text;
    while (!part.empty()) {
        if (const std::size_t count = countBytes(part); count > 0) {
            text.resize(text.size() + count);
            std::transform(part.data(), part.data() + count, &text[text.size() - count],
                           [](char32_t unit) { return static_cast<char>(unit); });
            part.remove_prefix(count);
        } else if (startsWithSurrogatePair(part)) {
            text += utf8Of(0x10000 + ((part[0] & 0x3FFU) << 10U) + (part[1] & 0x3FFU));
            part.remove_prefix(2);
        } else {
            text += utf8Of(part[0]);
            part.remove_prefix(1);
        }
    }
    return text;
}

} // namespace irranim::detail
