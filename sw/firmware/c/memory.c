// GCC may call these four even in freestanding code, for instance to copy or clear a struct.
#include <stddef.h>
#include <stdint.h>

void* memset(void* to, int value, size_t size) {
    uint8_t* target = to;
    for (size_t i = 0; i < size; ++i) {
        target[i] = (uint8_t)value;
    }
    return to;
}

void* memmove(void* to, const void* from, size_t size) {
    uint8_t* target = to;
    const uint8_t* source = from;
    for (size_t i = 0; i < size; ++i) {
        const size_t byte = (uintptr_t)to < (uintptr_t)from ? i : size - 1 - i;
        target[byte] = source[byte];
    }
    return to;
}

void* memcpy(void* to, const void* from, size_t size) {
    return memmove(to, from, size);
}

int memcmp(const void* first, const void* second, size_t size) {
    const uint8_t* a = first;
    const uint8_t* b = second;
    for (size_t i = 0; i < size; ++i) {
        if (a[i] != b[i]) {
            return a[i] - b[i];
        }
    }
    return 0;
}
