#include "models/units/signature/signature_unit.h"

#include <algorithm>

#include "models/tlm/record.h"

namespace obu {
namespace {

using engine_window::Answer;

constexpr std::array<std::string_view, 7> kOpNames{"sign",       "verify",   "multiply",  "multiply_add",
                                                   "decompress", "sm2_sign", "sm2_verify"};

bool signs(EcOp op) {
    return op == EcOp::Sign || op == EcOp::Sm2Sign;
}

double host_clock_mhz(const SignatureUnit::Params& params) {
    const double own = params.engine->facts().host_clock_mhz;
    return own > 0 ? own : params.clock_mhz;
}

}  // namespace

unsigned lanes_of(const Engine& engine) {
    const Cycles interval = engine.facts().pipeline_interval;
    if (interval == 0) {
        return 1;
    }
    EcJob job;
    job.curve = engine.facts().curves.front();
    job.e = job.r = job.s = curve_of(job.curve).order >> 1;
    job.p = engine_window::kStandInPoint;
    const auto cost = engine.estimate(job);
    // One more than fill the pipeline, for the job whose operands are on their way.
    return static_cast<unsigned>(
        std::min<Cycles>((cost.cycles + cost.host_cycles + interval - 1) / interval, 0xFFFF) + 1);
}

SignatureUnit::SignatureUnit(const sc_core::sc_module_name& name, const Params& params)
    : BusTarget(name),
      params_(params),
      clock_(params.clock_mhz),
      host_clock_(host_clock_mhz(params)),
      lanes_(params.lanes) {}

SignatureUnit::Status SignatureUnit::write(const Access& access, ByteSpan data) {
    if (access.offset >= lanes_.size()) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    const auto request = record_from<engine_window::Request>(data);
    auto& lane = lanes_[access.offset];
    if (access.time < lane.ready_at || request.op > EcOp::Sm2Verify) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    EcJob job{request.op, request.curve};
    std::size_t offset = sizeof request;
    for (U256* operand : engine_window::operands(job, request.uses_key)) {
        if (operand == nullptr) {
            break;
        }
        if (data.size() < offset + sizeof(U256)) {
            return tlm::TLM_BURST_ERROR_RESPONSE;
        }
        *operand = record_from<U256>(data.subspan(offset));
        offset += sizeof(U256);
    }
    lane = run(access, request, job);
    done->done_at(params_.first_lane + static_cast<unsigned>(access.offset), lane.ready_at);
    return tlm::TLM_OK_RESPONSE;
}

SignatureUnit::Lane SignatureUnit::run(const Access& access, const engine_window::Request& request,
                                       EcJob job) {
    const auto& facts = params_.engine->facts();
    if (std::count(facts.curves.begin(), facts.curves.end(), job.curve) == 0 ||
        (job.op >= EcOp::Sm2Sign && !facts.has_sm2_signatures)) {
        return {{Answer::Kind::UnsupportedCurve}, access.time};
    }
    auto start = std::max(access.time, next_issue_);
    if (request.uses_key) {
        (signs(job.op) ? job.d : job.k) = keys->private_key(request.key_number);
    }
    if (signs(job.op)) {
        const auto nonce = nonces->draw(job.curve, job.e, job.d, start);
        job.k = nonce.k;
        start = nonce.ready;
    }
    const auto [result, cost] = compute(job, request.is_assumed);
    const auto end = start + clock_.time(cost.cycles) + host_clock_.time(cost.host_cycles);
    next_issue_ = facts.pipeline_interval == 0 ? end : start + clock_.time(facts.pipeline_interval);
    activity({params_.block, params_.instance, start, next_issue_, access.info.message,
              kOpNames[static_cast<std::size_t>(job.op)]});
    return {{result.ok ? Answer::Kind::Passed : Answer::Kind::Failed, cost.cycles,
             signs(job.op) ? Point{result.r, result.s} : result.point},
            end};
}

JobRun SignatureUnit::compute(const EcJob& job, bool is_assumed) const {
    if (is_assumed) {
        return {{true, job.e, job.e, engine_window::kStandInPoint}, params_.engine->estimate(job)};
    }
    if (params_.backend == nullptr) {
        return params_.engine->execute(job);
    }
    return {params_.backend->compute(job), params_.engine->estimate(job)};
}

ByteSpan SignatureUnit::readable(std::uint64_t offset, SimTime time) const {
    return offset < lanes_.size() && time >= lanes_[offset].ready_at ? bytes_of(lanes_[offset].answer)
                                                                     : ByteSpan();
}

}  // namespace obu
