#pragma once

#include <obusim/engine.h>

/// Some hash cores that work through a toy signature side by side, a digest's worth at a time.
class ToyEngine final : public obu::Engine {
public:
    explicit ToyEngine(std::size_t cores) : cores_(cores) {
        facts_.clock_mhz = 100;
        facts_.area = {{"kGE", 40.0 * static_cast<double>(cores)}};
    }

    const obu::EngineFacts& facts() const override { return facts_; }

    bool takes(const obu::Scheme& scheme, obu::Operation /*operation*/) const override {
        return scheme.facts().name == "toy";
    }

    /// A full model would run its own datapath here, and count the cycles.
    Run run(const obu::Job& job) override { return {job.scheme->compute(job), price(job)}; }

    obu::JobCost price(const obu::Job& job) const override {
        const obu::SchemeFacts& scheme = job.scheme->facts();
        const std::size_t bytes_a_step = cores_ * scheme.hash.digest_bytes;
        return {(scheme.signature_bytes + bytes_a_step - 1) / bytes_a_step * scheme.hash.block_cycles};
    }

private:
    obu::EngineFacts facts_;
    std::size_t cores_;
};

inline obu::EngineType toy_engine() {
    return {"toy",
            "hash cores for the toy scheme",
            {obu::integer_key("cores", 1, 1, 8, "", "hash cores")},
            [](const obu::KeyValues& values) {
                return std::make_unique<ToyEngine>(std::get<std::int64_t>(values.at("cores")));
            }};
}
