// What CoreMark asks of its target. It reports through ee_printf, which here only looks for its complaints.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HAS_FLOAT 0
#define HAS_STDIO 0
#define HAS_PRINTF 0
#define COMPILER_VERSION ""
#define COMPILER_FLAGS ""
#define MEM_LOCATION ""
#define SEED_METHOD SEED_VOLATILE
#define MEM_METHOD MEM_STACK
#define MULTITHREAD 1
#define MAIN_HAS_NOARGC 1
#define MAIN_HAS_NORETURN 0
#define align_mem(pointer) ((void*)(((uintptr_t)(pointer) + 3) / 4 * 4))

typedef uint8_t ee_u8;
typedef int16_t ee_s16;
typedef uint16_t ee_u16;
typedef int32_t ee_s32;
typedef uint32_t ee_u32;
typedef uintptr_t ee_ptr_int;
typedef size_t ee_size_t;
typedef uint32_t CORE_TICKS;
typedef int core_portable;

extern ee_u32 default_num_contexts;

void portable_init(core_portable* port, int* count, char** arguments);
void portable_fini(core_portable* port);
int ee_printf(const char* format, ...);
