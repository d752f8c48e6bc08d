#include "models/engines/wolkerstorfer/microprogram.h"

namespace obu::wolkerstorfer {
namespace {

// clang-format off
constexpr MicroWord ld(Register r)  { return {Operation::Load, r}; }
constexpr MicroWord st(Register r)  { return {Operation::Store, r}; }
constexpr MicroWord add(Register r) { return {Operation::Add, r}; }
constexpr MicroWord mul(Register r) { return {Operation::Multiply, r}; }
constexpr MicroWord sq()            { return {Operation::Square}; }

Microprogram write_rom() {
    Microprogram rom;
    rom.copy_point = {
        ld(Px), st(X),
        ld(Py), st(Y),
        ld(One), st(Z),
    };
    rom.lift_point = {
        ld(One), st(Z),
    };
    rom.doubling = {
        ld(Z), sq(), st(T1),                          // T1 = Z²
        sq(), mul(B), st(T2),                         // T2 = b·Z⁴
        ld(X), sq(), st(X),
        mul(T1), st(Z),                               // Z' = X²·Z²
        ld(X), sq(), add(T2), st(X),                  // X' = X⁴ + b·Z⁴
        ld(Y), sq(), add(T2), st(Y),
        ld(Z), mul(A), add(Y), mul(X), st(Y),
        ld(Z), mul(T2), add(Y), st(Y),                // Y' = b·Z⁴·Z' + X'·(a·Z' + Y² + b·Z⁴)
    };
    rom.addition = {
        ld(Z), sq(), st(T1),                          // T1 = Z²
        mul(Py), add(Y), st(Y),                       // U = py·Z² + Y
        ld(Z), mul(Px), add(X), st(X),                // V = px·Z + X
        mul(Z), st(T2),                               // H = Z·V
        sq(), st(Z),                                  // Z' = H²
        ld(T1), mul(A), add(T2), st(T1),
        ld(X), sq(), mul(T1), st(X),                  // V²·(H + a·Z²)
        ld(Y), mul(T2), st(T2),                       // E = U·H
        ld(Y), sq(), add(X), add(T2), st(X),          // X' = U² + V²·(H + a·Z²) + E
        ld(Z), mul(Px), add(X), mul(T2), st(Y),
        ld(Z), mul(Py), add(X), mul(Z), add(Y), st(Y),  // Y' = E·(X' + px·Z') + Z'·(X' + py·Z')
    };
    rom.inversion_start = {
        ld(One), st(T1),
    };
    rom.inversion_step = {
        ld(Z), sq(), st(Z),
        mul(T1), st(T1),
    };
    rom.to_affine = {
        mul(X), st(X),
        ld(T1), sq(), mul(Y), st(Y),
    };
    return rom;
}
// clang-format on

}  // namespace

const Microprogram& microprogram() {
    static const Microprogram rom = write_rom();
    return rom;
}

}  // namespace obu::wolkerstorfer
