#pragma once

#include <new>

namespace obu {

/// Puts what `make` returns in the object's place. Assigning it would build a large struct twice.
template <typename Object, typename Make>
void renew(Object& object, const Make& make) noexcept {
    object.~Object();
    new (&object) Object(make());
}

template <typename Object>
void renew(Object& object) noexcept {
    object.~Object();
    new (&object) Object;
}

}  // namespace obu
