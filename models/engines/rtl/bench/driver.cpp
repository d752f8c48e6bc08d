#include "models/engines/rtl/bench/driver.h"

#include <fmt/core.h>

#include <algorithm>

namespace obu::rtl {
namespace {

mpz_class cut(const mpz_class& value, const Slice& slice) {
    return (value >> slice.low) & ((mpz_class(1) << slice.bits) - 1);
}

mpz_class with_bytes_reversed(const mpz_class& value, unsigned bits) {
    mpz_class reversed;
    for (unsigned low = 0; low < bits; low += 8) {
        reversed = reversed << 8 | cut(value, {low, 8});
    }
    return reversed;
}

}  // namespace

Driver::Driver(const Description& description, const std::filesystem::path& library, const Sources& sources)
    : description_(description), device_(library, sources) {
    for (const Written& clock : description.clocks) {
        device_.add_clock(device_.pins(clock.text, clock.where, true));
    }
    for (const Written& port : description.resets) {
        resets_.push_back(device_.pins(port.text, port.where, true));
        device_.set(resets_.back(), description.is_reset_high ? 0 : 1);
    }
    if (description.bus) {
        bus_ = connect_bus(device_, *description.bus);
    }
    for (const auto& [port, value] : description.ties) {
        const Pins pins = device_.pins(port.text, port.where, true);
        if (value >> pins.bits != 0) {
            throw InputError(fmt::format("{}: {} has only {} bits", port.where, port.text, pins.bits));
        }
        device_.set_wide(pins, value);
    }
    const auto check_all = [this](const Procedure& procedure) {
        std::for_each(procedure.steps.begin(), procedure.steps.end(),
                      [this](const Step& step) { check(step); });
    };
    for (const auto& [curve, procedures] : description.curves) {
        check_all(procedures.setup);
        for (const auto& [routine, procedure] : procedures.routines) {
            check_all(procedure);
        }
    }
}

std::vector<std::uint64_t> Driver::addresses(const Place& place, unsigned value_bits) const {
    const BusDescription& bus = *description_.bus;
    const unsigned width = bus_->word_bits();
    const unsigned bits = place.slice ? place.slice->low + place.slice->bits : value_bits;
    const std::uint64_t step = place.on_bus->address_step.value_or(
        bus.address_step.value_or(bus.kind == BusKind::Select ? 1 : (width + 7) / 8));
    std::vector<std::uint64_t> all(place.on_bus->words.value_or((bits + width - 1) / width));
    for (std::size_t word = 0; word < all.size(); ++word) {
        all[word] = place.on_bus->address + word * step;
    }
    return all;
}

unsigned Driver::check(const Place& place, unsigned value_bits, bool is_written,
                       const std::string& origin) const {
    if (!place.on_bus) {
        return device_.pins(place.name, origin, is_written, place.slice).bits;
    }
    const auto words = addresses(place, value_bits);
    if (words.back() > bus_->last_address()) {
        throw InputError(
            fmt::format("{}: the address {:#x} is past the port's last, {:#x}; if the port counts "
                        "words, give addresses in words, with bus.address_step = 1",
                        origin, words.back(), bus_->last_address()));
    }
    const auto bits = static_cast<unsigned>(words.size()) * bus_->word_bits();
    if (place.slice && place.slice->low + place.slice->bits > bits) {
        throw InputError(fmt::format("{}: {} has only {} bits", origin, place.name, bits));
    }
    return place.slice ? place.slice->bits : bits;
}

void Driver::check(const Step& step) const {
    for (const Condition& condition : step.conditions) {
        const unsigned needed = bit_length(condition.number);
        if (const unsigned bits = check(condition.place, needed, false, step.origin); bits < needed) {
            throw InputError(fmt::format("{}: the number has {} bits, but {} gives only {}", step.origin,
                                         needed, condition.place.name, bits));
        }
    }
    if (!step.place.name.empty()) {
        const bool is_written = step.kind != Step::Kind::Read;
        const unsigned needed = is_written ? step.value.slice.bits : step.result_slice.bits;
        if (const unsigned bits = check(step.place, needed, is_written, step.origin); bits < needed) {
            throw InputError(
                fmt::format("{}: the value has {} bits, but there is room for {}; move it in parts, "
                            "each with a range such as [{}:0]",
                            step.origin, needed, bits, bits - 1));
        }
    }
}

void Driver::reset() {
    // A reset that waits for an edge of its own must first be seen inactive.
    device_.settle();
    for (const bool is_active : {true, false}) {
        for (const Pins& pins : resets_) {
            device_.set(pins, is_active == description_.is_reset_high ? 1 : 0);
        }
        for (Cycles cycle = 0; cycle < (is_active ? description_.reset_cycles : 1); ++cycle) {
            device_.tick();
        }
    }
}

void Driver::make_ready(CurveId curve) {
    if (!curve_) {
        device_.allow(2 * description_.reset_cycles + 1);
        reset();
        // For a core that synchronises its reset.
        for (Cycles cycle = 0; cycle < description_.reset_cycles; ++cycle) {
            device_.tick();
        }
    }
    if (curve_ != curve) {
        curve_ = curve;
        run(description_.curves.at(curve).setup, {});
    }
}

void Driver::drive(const Pins& pins, const mpz_class& value) {
    const auto overlaps = [&pins](const Pins& other) {
        return other.port == pins.port && other.low < pins.low + pins.bits &&
               pins.low < other.low + other.bits;
    };
    if (driven_in_ == device_.cycle() && std::any_of(driven_.begin(), driven_.end(), overlaps)) {
        device_.tick();
    }
    if (driven_in_ != device_.cycle()) {
        driven_.clear();
        driven_in_ = device_.cycle();
    }
    driven_.push_back(pins);
    device_.set_wide(pins, value);
}

void Driver::write(const Step& step, const mpz_class& value) {
    const Place& place = step.place;
    if (!place.on_bus) {
        drive(device_.pins(place.name, step.origin, true, place.slice), value);
        return;
    }
    const auto words = addresses(place, step.value.slice.bits);
    const bool is_high_first = place.on_bus->is_high_first.value_or(description_.bus->is_high_first);
    const mpz_class whole = value << place.slice.value_or(Slice()).low;
    const unsigned width = bus_->word_bits();
    for (unsigned index = 0; index < words.size(); ++index) {
        const auto rank = static_cast<unsigned>(is_high_first ? words.size() - 1 - index : index);
        bus_->write(words[index], cut(whole, {rank * width, width}).get_ui());
    }
}

mpz_class Driver::read(const Place& place, unsigned bits) {
    if (!place.on_bus) {
        return device_.get_wide(device_.pins(place.name, "", false, place.slice));
    }
    const auto words = addresses(place, bits);
    const bool is_high_first = place.on_bus->is_high_first.value_or(description_.bus->is_high_first);
    mpz_class whole;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::size_t rank = is_high_first ? words.size() - 1 - index : index;
        whole |= mpz_class(bus_->read(words[index])) << (rank * bus_->word_bits());
    }
    return place.slice ? cut(whole, *place.slice) : whole;
}

Driver::Probe Driver::probe_for(const Condition& condition) {
    const Place& place = condition.place;
    const unsigned bits = bit_length(condition.number);
    const std::uint64_t number = condition.number.get_ui();
    const bool wants_equal = condition.wants_equal;
    // A poll takes nearly all of a job's cycles, so the usual ones look nothing up and allocate nothing.
    if (!place.on_bus) {
        if (const Pins pins = device_.pins(place.name, "", false, place.slice); pins.bits <= 64) {
            return [this, pins, number, wants_equal] { return (device_.get(pins) == number) == wants_equal; };
        }
    } else if (addresses(place, bits).size() == 1) {
        const Slice slice = place.slice.value_or(Slice{0, 64});
        return [this, address = place.on_bus->address, slice, number, wants_equal] {
            const std::uint64_t mask = ~std::uint64_t{0} >> (64 - slice.bits);
            return (((bus_->read(address) >> slice.low) & mask) == number) == wants_equal;
        };
    }
    return [this, &condition, bits] {
        return (read(condition.place, bits) == condition.number) == condition.wants_equal;
    };
}

Driver::Probe Driver::probe_for(const std::vector<Condition>& conditions) {
    std::vector<Probe> probes;
    std::transform(conditions.begin(), conditions.end(), std::back_inserter(probes),
                   [this](const Condition& condition) { return probe_for(condition); });
    return [probes] {
        return std::any_of(probes.begin(), probes.end(), [](const Probe& one) { return one(); });
    };
}

void Driver::poll(const Step& step) {
    const Probe holds = probe_for(step.conditions);
    hasty_poll_ = &step;
    for (Cycles before = device_.cycle(); !holds(); before = device_.cycle()) {
        hasty_poll_ = nullptr;
        if (device_.cycle() == before) {
            device_.tick();
        }
    }
}

void Driver::perform(const Step& step, const Operands& operands, Readings& readings) {
    const Value& given = step.value;
    mpz_class value =
        cut(given.operand ? to_integer(operands.at(*given.operand)) : given.number, given.slice);
    switch (step.kind) {
        case Step::Kind::Write:
            write(step, step.reverses_bytes ? with_bytes_reversed(value, given.slice.bits) : value);
            break;
        case Step::Kind::Pulse: {
            // On a port, the next write lets a cycle pass first.
            const mpz_class before = step.place.on_bus ? mpz_class(0) : read(step.place, 0);
            write(step, value);
            write(step, before);
            break;
        }
        case Step::Kind::Poll:
            poll(step);
            break;
        case Step::Kind::Wait:
            for (Cycles cycle = 0; cycle < step.cycles; ++cycle) {
                device_.tick();
            }
            break;
        case Step::Kind::Reset:
            reset();
            break;
        case Step::Kind::Read:
            if (step.result == Result::Ok) {
                readings.emplace(Result::Ok, 1).first->second &= probe_for(step.conditions)() ? 1 : 0;
            } else {
                const Slice& slice = step.result_slice;
                value = cut(read(step.place, slice.bits), {0, (slice.bits + 7) / 8 * 8});
                value = step.reverses_bytes ? with_bytes_reversed(value, slice.bits) : value;
                mpz_class& result = readings[step.result];
                result += (cut(value, {0, slice.bits}) - cut(result, slice)) << slice.low;
            }
            break;
    }
}

Readings Driver::run(const Procedure& procedure, const Operands& operands) {
    device_.allow(description_.timeout_cycles);
    hasty_poll_ = nullptr;
    Readings readings;
    for (const Step& step : procedure.steps) {
        try {
            perform(step, operands, readings);
        } catch (const CoreFault& fault) {
            throw CoreFault(fmt::format("{}, in the step at {}", fault.what(), step.origin));
        }
    }
    // So that the core sees the last step before the next job's first.
    device_.allow(1);
    device_.tick();
    return readings;
}

}  // namespace obu::rtl
