#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "models/engines/huang/assembler.h"
#include "obusim/curve.h"

namespace obu::huang {

/// The programs that the controllers start. A user may replace the first three.
enum class Routine : std::uint8_t {
    PointAdd,
    PointDouble,
    PointDoubleX4,
    CheckPoint,
    CurveSide,
    Square,
    SquareMultiply,
    CheckRoot,
    AffineX,
    AffineXy,
    EcdsaSign,
    EcdsaScalars,
    AddScalars,
    Sm2Sign,
};
inline constexpr std::array<std::string_view, 14> kRoutineNames{
    "point_add",  "point_double",    "point_double_x4", "check_point", "curve_side",
    "square",     "square_multiply", "check_root",      "affine_x",    "affine_xy",
    "ecdsa_sign", "ecdsa_scalars",   "add_scalars",     "sm2_sign"};
inline constexpr std::size_t kPointRoutines = 3;

inline const Program& program_of(const Firmware& firmware, Routine routine) {
    return firmware.programs.at(std::string(kRoutineNames[static_cast<std::size_t>(routine)]));
}

/// The curves of the paper. Barrett's shifts are wired for primes above 2^255.
inline constexpr std::array<CurveId, 4> kCurves{CurveId::P256, CurveId::BrainpoolP256r1, CurveId::Secp256k1,
                                                CurveId::Sm2};

Firmware builtin_firmware(Issue issue);

/// The paper's Table V, as the program "example".
Firmware example_firmware();

/// Loads a user's point programs and tries them. Gives the curves on which all of them are right, since
/// formulas may be made for one value of a. Throws InputError, also if there is none.
std::vector<CurveId> load_user_programs(std::string_view text, const std::string& file, Issue issue,
                                        Firmware& firmware);

}  // namespace obu::huang
