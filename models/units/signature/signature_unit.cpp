#include "models/units/signature/signature_unit.h"

#include <algorithm>
#include <utility>

#include "models/tlm/point_table_window.h"
#include "models/tlm/record.h"
#include "models/tlm/report_types.h"
#include "obusim/errors.h"

namespace obu {
namespace {

using engine_window::Answer;

constexpr std::array<std::string_view, 5> kOperationNames{"sign", "verify", "unpack_key", "reconstruct_key",
                                                          "agree_key"};

double host_clock_mhz(const SignatureUnit::Params& params) {
    const double own = params.engine->facts().host_clock_mhz;
    return own > 0 ? own : params.clock_mhz;
}

}  // namespace

unsigned lanes_of(const Engine& engine, const Schemes& schemes) {
    const Cycles interval = engine.facts().pipeline_interval;
    const auto& all = schemes.all();
    const auto scheme = std::find_if(
        all.begin(), all.end(), [&](const Scheme* one) { return engine.takes(*one, Operation::Verify); });
    if (interval == 0 || scheme == all.end()) {
        return 1;
    }
    const SchemeFacts& facts = (*scheme)->facts();
    const auto typical = [](std::size_t bytes) { return Blob(Bytes(bytes, 0x33)); };
    const auto cost = engine.price({*scheme, Operation::Verify, typical(facts.hash.digest_bytes),
                                    typical(facts.signature_bytes), (*scheme)->stand_in_key()});
    // One more than fill the pipeline, for the job whose operands are on their way.
    return static_cast<unsigned>(
        std::min<Cycles>((cost.cycles + cost.host_cycles + interval - 1) / interval, 0xFFFF) + 1);
}

SignatureUnit::SignatureUnit(const sc_core::sc_module_name& name, const Params& params,
                             const Records& records)
    : BusTarget(name),
      records_(records),
      params_(params),
      clock_(params.clock_mhz),
      host_clock_(host_clock_mhz(params)),
      software_clock_(params.software->facts().host_clock_mhz),
      lanes_(params.lanes) {}

SignatureUnit::Status SignatureUnit::write(const Access& access, ByteSpan data) {
    if (access.offset >= lanes_.size()) {
        return take_points(access, data);
    }
    auto request = records_.unpack<engine_window::Request>(data);
    auto& lane = lanes_[access.offset];
    if (access.time < lane.ready_at || request.job.scheme == nullptr ||
        request.job.operation > Operation::AgreeKey) {
        return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
    if (data.size() < records_.bytes(request)) {
        return tlm::TLM_BURST_ERROR_RESPONSE;
    }
    Answer answer{engine_window::output_bytes(request.job)};
    lane.ready_at = run(access, request, answer);
    records_.pack(answer, lane.answer);
    done->done_at(params_.first_lane + static_cast<unsigned>(access.offset), lane.ready_at);
    return tlm::TLM_OK_RESPONSE;
}

SignatureUnit::Status SignatureUnit::take_points(const Access& access, ByteSpan data) {
    const std::uint64_t number = access.offset - engine_window::kPoints;
    if (!params_.tables || number >= lanes_.size()) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    const bool is_ready = PointTableState{number_from<std::uint8_t>(data)} == PointTableState::Ready;
    if (data.size() != 1 + (is_ready ? params_.tables->shape().bytes() : 0)) {
        return tlm::TLM_BURST_ERROR_RESPONSE;
    }
    lanes_[number].uses_points = true;
    lanes_[number].points = data.subspan(1).copy();
    return tlm::TLM_OK_RESPONSE;
}

SimTime SignatureUnit::run(const Access& access, engine_window::Request& request, Answer& answer) {
    Job& job = request.job;
    const bool is_software = !params_.engine->takes(*job.scheme, job.operation);
    if (is_software && !params_.software->takes(*job.scheme, job.operation)) {
        answer.kind = Answer::Kind::Unsupported;
        return access.time;
    }
    auto start = std::max(access.time, next_issue_);
    if (engine_window::uses_private_key(job.operation)) {
        job.private_key = keys->private_key(request.key_number, *job.scheme);
        if (job.private_key.size() != job.scheme->facts().secret_bytes()) {
            return access.time;
        }
    }
    if (job.operation == Operation::Sign) {
        const auto drawn = nonces->draw(job, start);
        job.nonce = drawn.nonce;
        start = drawn.ready;
    }
    Engine& engine = is_software ? *params_.software : *params_.engine;
    auto [result, cost] = compute(engine, job, request.is_assumed, lanes_[access.offset]);
    const SimTime host_time = (is_software ? software_clock_ : host_clock_).time(cost.host_cycles);
    const auto end = start + clock_.time(cost.cycles) + host_time;
    const Cycles interval = engine.facts().pipeline_interval;
    next_issue_ = interval == 0 ? end : start + clock_.time(interval);
    activity({params_.block, params_.instance, start, next_issue_, access.info.message,
              is_software ? kSoftwareJob : kOperationNames[static_cast<std::size_t>(job.operation)],
              host_time});
    done->note_cycles(params_.first_lane + static_cast<unsigned>(access.offset), cost.cycles);
    answer.kind = result.ok ? Answer::Kind::Passed : Answer::Kind::Failed;
    answer.output = std::move(result.output);
    return end;
}

Engine::Run SignatureUnit::verify_with_points(const Job& job, bool is_assumed, Bytes& points) const {
    const KeyTables& tables = *params_.tables;
    if (params_.backend == nullptr && !is_assumed) {
        const auto [result, cost] = tables.execute(in_numbers(job), points);
        return {in_bytes(job, result), cost};
    }
    const JobCost cost = tables.estimate(in_numbers(job), points.empty());
    // Only a datapath reads them.
    points.resize(tables.shape().bytes());
    return {is_assumed ? JobResult{true} : params_.backend->run(job), cost};
}

Engine::Run SignatureUnit::compute(Engine& engine, const Job& job, bool is_assumed, Lane& lane) const try {
    if (std::exchange(lane.uses_points, false)) {
        return verify_with_points(job, is_assumed, lane.points);
    }
    if (is_assumed) {
        return {{true, job.scheme->stand_in_key()}, engine.price(job)};
    }
    if (params_.backend == nullptr) {
        return engine.run(job);
    }
    return {params_.backend->run(job), engine.price(job)};
} catch (const SimulationError& error) {
    SC_REPORT_ERROR(report_type::kEngine, error.what());
    return {};
}

ByteSpan SignatureUnit::readable(std::uint64_t offset, SimTime time) const {
    const bool wants_points = offset >= engine_window::kPoints;
    const std::uint64_t number = wants_points ? offset - engine_window::kPoints : offset;
    if (number >= lanes_.size() || time < lanes_[number].ready_at) {
        return {};
    }
    return wants_points ? lanes_[number].points : lanes_[number].answer;
}

void SignatureUnit::reset() {
    lanes_.assign(lanes_.size(), {});
    next_issue_ = {};
}

}  // namespace obu
