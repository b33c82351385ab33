#pragma once

#include <irrlicht.h>

#include <memory>

namespace irranim::detail {

struct Drop {
    void operator()(const irr::IReferenceCounted* object) const { object->drop(); }
};

/// One reference to an engine object.
template <class T> using Grabbed = std::unique_ptr<T, Drop>;

template <class T> Grabbed<T> grab(T* object) {
    if (object) {
        object->grab();
    }
    return Grabbed<T>(object);
}

} // namespace irranim::detail
