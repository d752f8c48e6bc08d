#include "models/engines/huang/processor.h"

#include <gmp.h>
#include <gtest/gtest.h>

#include "models/engines/huang/firmware.h"
#include "obusim/errors.h"

namespace obu::huang {
namespace {

Firmware assembled(const std::string& text, Issue issue = Issue::Dual) {
    Firmware firmware;
    assemble(text, "test.asm", issue, firmware);
    return firmware;
}

std::string refusal(const std::string& text, Issue issue = Issue::Dual) {
    try {
        assembled(text, issue);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

std::vector<std::uint32_t> encoded(const Firmware& firmware) {
    std::vector<std::uint32_t> words;
    words.reserve(firmware.words.size());
    for (const Word& word : firmware.words) {
        words.push_back(word.encode());
    }
    return words;
}

/// Runs `body` with X1 = 3, Y1 = 5 and Z1 = 1.
struct Outcome {
    explicit Outcome(const std::string& body) {
        const Firmware firmware = assembled("program p\n" + body);
        run = run_program(firmware, firmware.programs.at("p"), Parameters(curve_of(CurveId::P256)), r);
    }

    Registers r{Value{}, Value{3}, Value{5}, Value{1}};
    ProgramRun run{};
};

/// Bits [from, from + 258) of a·b, by shifting and adding.
Value product_bits(const Value& a, const Value& b, unsigned from) {
    std::array<std::uint64_t, 10> sum{};
    for (unsigned bit = 257; bit-- > 0;) {
        mpn_lshift(sum.data(), sum.data(), 10, 1);
        if ((b[bit / 64] >> (bit % 64) & 1) != 0) {
            mpn_add(sum.data(), sum.data(), 10, a.data(), 5);
        }
    }
    Value bits{};
    for (unsigned i = 0; i < 258; ++i) {
        bits[i / 64] |= (sum[(from + i) / 64] >> ((from + i) % 64) & 1) << (i % 64);
    }
    return bits;
}

TEST(HuangArithmetic, ProductsAreTheBitsOfA258By257BitMultiplication) {
    RandomStream random(1, "products");
    const auto limb = [&] { return random.chance(0.3) ? 0 - random.below(2) : random.next(); };
    for (int i = 0; i < 1000; ++i) {
        const Value a{limb(), limb(), limb(), limb(), random.below(4)};
        const Value b{limb(), limb(), limb(), limb(), random.below(4)};
        ASSERT_EQ(product_low(a, b), product_bits(a, b, 0));
        ASSERT_EQ(product_from_bit_254(a, b), product_bits(a, b, 254));
        ASSERT_EQ(product_from_bit_258(a, b), product_bits(a, b, 258));
    }
}

TEST(HuangArithmetic, CorrectionTakesOffPAtMostTwice) {
    const Value p{10};
    EXPECT_EQ(correct({12}, {3}, p), Value{9});
    EXPECT_EQ(correct({13}, {3}, p), Value{0});
    EXPECT_EQ(correct({32}, {3}, p), Value{9});
    EXPECT_EQ(correct({33}, {3}, p), Value{10});
}

TEST(HuangArithmetic, InversionTakesACycleForEachShiftAndSubtraction) {
    const Curve& curve = curve_of(CurveId::BrainpoolP256r1);
    const Modulus modulus(curve.p);
    EXPECT_EQ(invert({1}, modulus).cycles, 0U);
    EXPECT_EQ(invert({0, 1}, modulus).cycles, 64U);
    EXPECT_EQ(invert({}, modulus).cycles, 0U);
    RandomStream random(2, "inversion");
    for (int i = 0; i < 100; ++i) {
        const U256 a = random_below(random, curve.p);
        ASSERT_EQ(curve.mod_p.mul(a, to_number(invert(to_value(a), modulus).value)), U256::of(1));
    }
}

TEST(HuangProcessor, ThePapersExampleAssemblesToItsPrintedWords) {
    const std::string printed =
        "program example\n124e000a 126f000a e07e000a 454d000a e02e000a d07e000a\n"
        "456ffe3a e02e3aac 000a000a 000afe3b 000acba7 0x000A0080";
    EXPECT_EQ(encoded(example_firmware()), encoded(assembled(printed)));
    EXPECT_EQ(encoded(example_firmware())[6], 0x456ffe3aU);
}

TEST(HuangProcessor, ThePapersExampleComputesItsSumOnEveryCurve) {
    const Firmware firmware = example_firmware();
    RandomStream random(3, "example");
    for (const CurveId id : kCurves) {
        const PrimeField& f = curve_of(id).mod_p;
        for (int i = 0; i < 200; ++i) {
            std::array<U256, 6> in;
            Registers r{};
            for (std::size_t j = X1; j <= Y2; ++j) {
                in[j] = random.chance(0.3) ? f.negate(U256::of(random.below(3)))
                                           : random_below(random, f.modulus());
                r[j] = to_value(in[j]);
            }
            ASSERT_EQ(
                run_program(firmware, firmware.programs.at("example"), Parameters(curve_of(id)), r).cycles,
                12U);
            ASSERT_EQ(r[X3], to_value(f.add(f.add(f.mul(in[X1], in[Y1]), f.mul(in[X2], in[Y2])), in[Z1])));
        }
    }
}

TEST(HuangProcessor, AProductLandsTwoWordsAfterItsIssue) {
    const Outcome out("set zero\nmull Z1, X1, Y1 | add X3, Z1, T0\nadd Y3, Z1, T0\nadd Z3, Z1, T0\nfinish");
    EXPECT_EQ(out.r[X3], Value{1});
    EXPECT_EQ(out.r[Y3], Value{1});
    EXPECT_EQ(out.r[Z3], Value{15});
}

TEST(HuangProcessor, BothHalvesReadBeforeEitherWrites) {
    EXPECT_EQ(Outcome("add X1, X1, X1 | mull X3, X1, Y1\nfinish").r[X3], Value{15});
}

TEST(HuangProcessor, OfTwoResultsThatLandTogetherTheLaterInstructionsStays) {
    EXPECT_EQ(Outcome("mull X3, X1, Y1\nadd X3, X1, Y1\nfinish").r[X3], Value{8});
}

TEST(HuangProcessor, TheWordAfterABranchIsAlwaysIssued) {
    const Outcome out("loop: add X2, X2, Z1\nblt X2, Y1, loop\nadd X3, X3, X1\nfinish");
    EXPECT_EQ(out.r[X3], Value{15});
    EXPECT_EQ(out.run.cycles, 5 * 3 + 1U);
}

TEST(HuangProcessor, EachConditionComparesItsRegisters) {
    const auto taken = [](const std::string& branch) {
        return Outcome(branch + ", yes\nnop\nfail\nyes: finish").run.succeeded;
    };
    for (const char* branch :
         {"beq X1, X1", "bne X1, Y1", "blt X1, Y1", "bge X1, X1", "bge Y1, X1", "jump"}) {
        EXPECT_TRUE(taken(branch)) << branch;
    }
    for (const char* branch : {"beq X1, Y1", "bne X1, X1", "blt X1, X1", "bge X1, Y1"}) {
        EXPECT_FALSE(taken(branch)) << branch;
    }
}

TEST(HuangProcessor, SysSwitchesTheModulusAndT0) {
    const Curve& curve = curve_of(CurveId::P256);
    const Outcome out(
        "set order\nsub X3, X2, Z1\nset field\nsub Y3, X2, Z1\nset half\nadd Z3, T0, T0\nset a\nfinish");
    EXPECT_EQ(out.r[X3], to_value(curve.mod_n.negate(U256::of(1))));
    EXPECT_EQ(out.r[Y3], to_value(curve.mod_p.negate(U256::of(1))));
    EXPECT_EQ(out.r[Z3], Value{1});
    EXPECT_EQ(out.r[T0], to_value(curve.a));
}

TEST(HuangAssembler, EachMistakeIsNamedWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ad X3, X1, Y1", "2: unknown instruction \"ad\"; did you mean \"add\"?"},
        {"add X3, X1", "2: add takes 3 operands, not 2"},
        {"add X4, X1, Y1", "2: \"x4\" is not a register"},
        {"add T0, X1, Y1", "2: T0 is read-only"},
        {"set b", "2: \"b\" is not a setting"},
        {"add X3, X1, Y1 | finish", "2: a word holds at most one multiplication and one other"},
        {"mul X3, X1, Y1 | finish", "2: mul stands for seven words"},
        {"x: mulu X3, X1 | jump x", "2: a branch needs a word of its own"},
        {"jump nowhere\nnop", "2: this program has no label \"nowhere\""},
        {"jump end\nfinish\nend:", "2: no instruction follows label \"end\""},
        {"x: nop\nx: finish", "3: label \"x\" is defined twice"},
        {"x: jump x", "2: the word after a branch"},
        {"x: jump x\njump x\nfinish", "2: the word after a branch"},
        {"x: jump x\nmul X3, X1, Y1", "3: only the first of mul's seven words"},
        {"nop\nnop\n\n", "3: program \"p\" runs past its last word"},
        {"x: beq X1, Y1, x\nnop", "3: program \"p\" runs past its last word"},
        {"jump y\ny: nop", "3: program \"p\" runs past its last word"},
        {"\x1B[2j", "2: unknown instruction \"?[2j\""},
        {"", "1: program \"p\" is empty"},
        {"finish\nprogram P", "3: program \"p\" is already defined at test.asm:1"},
        {"124e000a 124e", "2: \"124e\" is not a word of eight hex digits"},
        {"12ae000a", "2: the upper half of 12ae000a"},
        {"000a124e", "2: the lower half of 000a124e"},
        {"000a008f", "2: the lower half of 000a008f"},
        {"00000090", "2: 00000090 is a branch"},
    };
    for (const auto& [body, message] : cases) {
        EXPECT_EQ(refusal("program p\n" + body).substr(0, 9 + message.size()), "test.asm:" + message);
    }
    EXPECT_EQ(refusal("; nothing").find("test.asm: holds no program"), 0U);
    EXPECT_EQ(refusal("finish").find("test.asm:1: expected \"program NAME\""), 0U);
    EXPECT_NE(refusal(std::string("p\0r\0", 4)).find("UTF-16"), std::string::npos);
    EXPECT_NE(refusal("program p\nmulu X3, X1 | finish", Issue::Single).find("dual"), std::string::npos);
}

TEST(HuangAssembler, TheMemoryHolds1024Words) {
    std::string text = "program p\n";
    for (int i = 0; i < 1023; ++i) {
        text += "nop\n";
    }
    EXPECT_EQ(refusal(text + "finish"), "accepted");
    EXPECT_EQ(refusal(text + "nop\nfinish").find("test.asm:1026: the instruction memory is full"), 0U);
}

TEST(HuangAssembler, NoAcceptedProgramLeavesItsOwnWords) {
    const std::vector<std::string> lines{
        "nop", "finish", "jump a", "jump b", "beq X1, X1, a", "bne X1, X1, b", "mul X1, X1, X1", "a:", "b:"};
    const Parameters parameters(curve_of(CurveId::P256));
    RandomStream random(4, "programs");
    int finished = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text = "program p\n";
        for (auto count = random.below(8); count > 0; --count) {
            text += lines[random.below(lines.size())] + "\n";
        }
        try {
            const Firmware firmware = assembled(text + "program beyond\nfail\nfail");
            Registers r{};
            ASSERT_TRUE(run_program(firmware, firmware.programs.at("p"), parameters, r).succeeded) << text;
            ++finished;
        } catch (const InputError&) {
            continue;
        } catch (const SimulationError&) {
            continue;
        }
    }
    EXPECT_GT(finished, 50);
}

}  // namespace
}  // namespace obu::huang
