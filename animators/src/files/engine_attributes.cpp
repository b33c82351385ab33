#include "files/engine_attributes.h"

#include "settings/text.h"

#include <algorithm>
#include <filesystem>

namespace irranim::detail {

std::optional<std::string> withDecimalPoints(std::string_view value, bool isOneNumber) {
    constexpr std::string_view digits = "0123456789";
    constexpr std::string_view separator = ", ";
    constexpr std::size_t decimals = 6;
    constexpr auto none = std::string_view::npos;
    if (isOneNumber != (value.find(separator) == none)) { // Typed as a pair, "1,500000" is 1 and 500000.
        return std::nullopt;
    }
    std::string mended;
    bool hasMark = false;
    while (!value.empty()) {
        const std::string_view number = value.substr(0, value.find(separator));
        value.remove_prefix(std::min(number.size() + separator.size(), value.size()));
        if (number.find_first_of(digits) == none) { // Infinity or NaN.
            mended.append(number);
        } else {
            const std::size_t markStart = number.find_first_not_of(digits, 1);
            const std::size_t markEnd = number.find_last_not_of(digits) + 1;
            if (markStart == none || markEnd + decimals != number.size()) {
                return std::nullopt;
            }
            const std::string_view mark = number.substr(markStart, markEnd - markStart);
            if (mark != "," && mark != "\xD9\xAB") { // The Arabic decimal separator.
                return std::nullopt;
            }
            mended.append(number.substr(0, markStart)).append(".").append(number.substr(markEnd));
            hasMark = true;
        }
        mended.append(value.empty() ? "" : separator);
    }
    return hasMark ? std::optional(std::move(mended)) : std::nullopt;
}

std::vector<NodeDefault> nodeDefaults(const irr::video::IVideoDriver& driver) {
    const irr::core::dimension2df size(driver.getCurrentRenderTargetSize());
    return {{"int", "Id", "-1"},
            {"vector3d", "Scale", "1, 1, 1"},
            {"bool", "Visible", "true"},
            {"vector3d", "Target", "0, 0, 100", true},
            {"vector3d", "UpVector", "0, 1, 0", true},
            {"float", "Fovy", numberText(72 * irr::core::DEGTORAD), true},
            {"float", "Aspect", numberText(size.Width / size.Height), true},
            {"float", "ZNear", "1", true},
            {"float", "ZFar", "3000", true},
            {"bool", "ReceiveInput", "true", true}};
}

AssetFinder::AssetFinder(irr::io::IFileSystem& files, const irr::io::path& sceneFile)
    : files_(files), folder_(irr::core::stringc(files.getFileDir(sceneFile)).c_str()) {}

const std::string& AssetFinder::find(const std::string& path) {
    const auto [entry, isNew] = found_.try_emplace(path);
    if (isNew && !path.empty()) {
        // Without "..", as the path is saved again later, when the file's folder may be gone.
        const std::string beside = folder_ + '/' + path;
        for (const std::string& candidate :
             {path, std::filesystem::path(beside).lexically_normal().generic_string(), beside}) {
            if (files_.existFile(candidate.c_str())) {
                entry->second = candidate;
                break;
            }
        }
    }
    return entry->second;
}

} // namespace irranim::detail
