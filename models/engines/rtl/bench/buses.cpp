#include "models/engines/rtl/bench/buses.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/lib/base/text.h"

namespace obu::rtl {
namespace {

constexpr std::uint64_t kAllOnes = ~std::uint64_t{0};

/// One signal of a bus. One that the core lacks ignores what it is given.
class Line {
public:
    Line(Device& device, const Pins& pins, bool is_inverted)
        : device_(&device), pins_(pins), is_inverted_(is_inverted) {}

    bool exists() const { return pins_.port != nullptr; }
    unsigned bits() const { return pins_.bits; }
    void set(std::uint64_t value) const { device_->set(pins_, is_inverted_ ? ~value : value); }
    void set_all(bool value) const { set(value ? kAllOnes : 0); }
    std::uint64_t get() const { return device_->get(pins_); }
    bool is_set(bool if_absent = false) const { return exists() ? (get() != 0) != is_inverted_ : if_absent; }

    // A port such as adr[31:2] leaves out the low bits of an address.
    void set_address(std::uint64_t address) const { set(exists() ? address >> pins_.port->first_bit : 0); }
    std::uint64_t last_address() const {
        return exists() ? kAllOnes >> (64 - std::min(64U, pins_.port->first_bit + pins_.bits)) : kAllOnes;
    }

private:
    Device* device_;
    Pins pins_;
    bool is_inverted_;
};

/// "s_axi_awaddr", "i_wb_dat" and "PSEL_i" all end in a signal's name.
bool is_named(const Port& port, const BusSignal& signal, const std::string& prefix) {
    std::string name = to_lower(port.name);
    if (port.is_input != signal.is_input || name.rfind(prefix, 0) != 0) {
        return false;
    }
    name = "_" + name.substr(prefix.size());
    const auto ends_in = [&name](const std::string& ending) {
        return name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending;
    };
    const auto is_called = [&](std::string_view word) {
        const std::string ending = fmt::format("_{}", word);
        return ends_in(ending) || ends_in(ending + (port.is_input ? "_i" : "_o"));
    };
    return is_called(signal.key) ||
           std::any_of(signal.other_names.begin(), signal.other_names.end(), is_called);
}

class Wiring {
public:
    Wiring(Device& device, const BusDescription& bus) : device_(device), bus_(bus) {}

    Line operator()(std::string_view key) const {
        const auto& signals = signals_of(bus_.kind);
        const BusSignal& signal =
            *std::find_if(signals.begin(), signals.end(), [key](const auto& one) { return one.key == key; });
        const auto given = bus_.ports.find(key);
        const Written port = given == bus_.ports.end() ? Written{guess(signal), bus_.where} : given->second;
        if (port.text.empty() && !signal.is_required) {
            return {device_, {}, false};
        }
        const bool is_inverted = port.text.rfind('!', 0) == 0;
        const Pins pins = device_.pins(port.text.substr(is_inverted ? 1 : 0), port.where, signal.is_input);
        if (pins.bits > 64 || pins.port->is_input != signal.is_input) {
            throw InputError(fmt::format("{}: bus.{} needs an {} of the core, of at most 64 bits", port.where,
                                         key, signal.is_input ? "input" : "output"));
        }
        const Line line(device_, pins, is_inverted);
        if (signal.is_input) {
            line.set(0);
        }
        return line;
    }

private:
    std::string guess(const BusSignal& signal) const {
        std::vector<std::string> names;
        for (const Port& port : device_.ports()) {
            if (is_named(port, signal, to_lower(bus_.prefix))) {
                names.push_back(port.name);
            }
        }
        if (names.size() > 1) {
            throw InputError(fmt::format("{}: bus.{} could be any of {}; name its port, or set bus.prefix",
                                         bus_.where, signal.key, fmt::join(names, ", ")));
        }
        if (names.empty() && signal.is_required) {
            throw InputError(
                fmt::format("{0}: no port looks like bus.{1}; add {1} = \"PORT\"", bus_.where, signal.key));
        }
        return names.empty() ? "" : names.front();
    }

    Device& device_;
    const BusDescription& bus_;
};

void expect_no_error(bool has_error, std::uint64_t address) {
    if (has_error) {
        throw CoreFault(fmt::format("it answered the access to {:#x} with a bus error", address));
    }
}

/// A bus on which reading and writing are one sequence.
class SharedBus : public Bus {
public:
    void write(std::uint64_t address, std::uint64_t word) final { access(address, word); }
    std::uint64_t read(std::uint64_t address) final { return access(address, std::nullopt); }

private:
    virtual std::uint64_t access(std::uint64_t address, std::optional<std::uint64_t> word) = 0;
};

class SelectBus final : public SharedBus {
public:
    SelectBus(Device& device, const Wiring& line, std::optional<unsigned> read_delay)
        : device_(device),
          select_(line("select")),
          write_enable_(line("write_enable")),
          read_enable_(line("read_enable")),
          address_(line("address")),
          write_data_(line("write_data")),
          read_data_(line("read_data")),
          byte_enable_(line("byte_enable")),
          acknowledge_(line("acknowledge")),
          read_delay_(read_delay.value_or(acknowledge_.exists() ? 0 : 1)) {}

    unsigned word_bits() const override { return write_data_.bits(); }
    std::uint64_t last_address() const override { return address_.last_address(); }

private:
    std::uint64_t access(std::uint64_t address, std::optional<std::uint64_t> word) override {
        address_.set_address(address);
        write_data_.set(word.value_or(0));
        request(word.has_value(), !word);
        while (!acknowledge_.is_set(true)) {
            device_.tick();
        }
        const unsigned delay = word ? 0 : read_delay_;
        for (unsigned cycle = 0; cycle < delay; ++cycle) {
            device_.tick();
            // A core that has acknowledged would take the request for another.
            request(false, !acknowledge_.exists());
        }
        const std::uint64_t data = read_data_.get();
        if (delay == 0) {
            device_.tick();
        }
        request(false, false);
        return data;
    }

    void request(bool writes, bool reads) const {
        select_.set_all(writes || reads);
        write_enable_.set_all(writes);
        read_enable_.set_all(reads);
        byte_enable_.set_all(writes || reads);
    }

    Device& device_;
    Line select_, write_enable_, read_enable_, address_, write_data_, read_data_, byte_enable_, acknowledge_;
    unsigned read_delay_;
};

class ApbBus final : public SharedBus {
public:
    ApbBus(Device& device, const Wiring& line)
        : device_(device),
          psel_(line("psel")),
          penable_(line("penable")),
          pwrite_(line("pwrite")),
          paddr_(line("paddr")),
          pwdata_(line("pwdata")),
          prdata_(line("prdata")),
          pstrb_(line("pstrb")),
          pready_(line("pready")),
          pslverr_(line("pslverr")) {}

    unsigned word_bits() const override { return pwdata_.bits(); }
    std::uint64_t last_address() const override { return paddr_.last_address(); }

private:
    std::uint64_t access(std::uint64_t address, std::optional<std::uint64_t> word) override {
        paddr_.set_address(address);
        pwdata_.set(word.value_or(0));
        pwrite_.set_all(word.has_value());
        pstrb_.set_all(word.has_value());
        psel_.set(1);
        device_.tick();
        penable_.set(1);
        while (!pready_.is_set(true)) {
            device_.tick();
        }
        const std::uint64_t data = prdata_.get();
        const bool has_error = pslverr_.is_set();
        device_.tick();
        psel_.set(0);
        penable_.set(0);
        expect_no_error(has_error, address);
        return data;
    }

    Device& device_;
    Line psel_, penable_, pwrite_, paddr_, pwdata_, prdata_, pstrb_, pready_, pslverr_;
};

/// Classic cycles, or pipelined ones if the core has a stall output.
class WishboneBus final : public SharedBus {
public:
    WishboneBus(Device& device, const Wiring& line)
        : device_(device),
          cyc_(line("cyc")),
          stb_(line("stb")),
          we_(line("we")),
          adr_(line("adr")),
          dat_w_(line("dat_w")),
          dat_r_(line("dat_r")),
          ack_(line("ack")),
          sel_(line("sel")),
          stall_(line("stall")),
          err_(line("err")) {}

    unsigned word_bits() const override { return dat_w_.bits(); }
    std::uint64_t last_address() const override { return adr_.last_address(); }

private:
    std::uint64_t access(std::uint64_t address, std::optional<std::uint64_t> word) override {
        adr_.set_address(address);
        dat_w_.set(word.value_or(0));
        we_.set_all(word.has_value());
        sel_.set_all(true);
        cyc_.set(1);
        stb_.set(1);
        while (!ack_.is_set() && !err_.is_set()) {
            const bool is_taken = !stall_.is_set(true);
            device_.tick();
            if (is_taken) {
                stb_.set(0);
            }
        }
        const std::uint64_t data = dat_r_.get();
        const bool has_error = err_.is_set();
        device_.tick();
        cyc_.set(0);
        stb_.set(0);
        we_.set(0);
        // Many slaves take their acknowledge back only once they have seen the cycle end.
        device_.tick();
        expect_no_error(has_error, address);
        return data;
    }

    Device& device_;
    Line cyc_, stb_, we_, adr_, dat_w_, dat_r_, ack_, sel_, stall_, err_;
};

class Axi4LiteBus final : public Bus {
public:
    Axi4LiteBus(Device& device, const Wiring& line)
        : device_(device),
          aw_{line("awvalid"), line("awready"), line("awaddr")},
          w_{line("wvalid"), line("wready"), line("wdata")},
          b_{line("bready"), line("bvalid"), line("bresp")},
          ar_{line("arvalid"), line("arready"), line("araddr")},
          r_{line("rready"), line("rvalid"), line("rresp")},
          wstrb_(line("wstrb")),
          rdata_(line("rdata")) {}

    unsigned word_bits() const override { return w_.payload.bits(); }
    std::uint64_t last_address() const override {
        return std::max(aw_.payload.last_address(), ar_.payload.last_address());
    }

    void write(std::uint64_t address, std::uint64_t word) override {
        aw_.payload.set_address(address);
        w_.payload.set(word);
        wstrb_.set_all(true);
        exchange({&aw_, &w_, &b_}, address);
    }

    std::uint64_t read(std::uint64_t address) override {
        ar_.payload.set_address(address);
        return exchange({&ar_, &r_}, address);
    }

private:
    struct Channel {
        Line ours;
        Line theirs;
        Line payload;

        bool shakes_hands() const { return ours.is_set() && theirs.is_set(); }
    };

    /// Until each channel has had its handshake. The last is the response.
    std::uint64_t exchange(const std::vector<const Channel*>& channels, std::uint64_t address) {
        std::for_each(channels.begin(), channels.end(), [](const Channel* one) { one->ours.set(1); });
        std::uint64_t data = 0;
        bool has_error = false;
        for (std::size_t open = channels.size(); open > 0;) {
            std::vector<const Channel*> done;
            std::copy_if(channels.begin(), channels.end(), std::back_inserter(done),
                         [](const Channel* one) { return one->shakes_hands(); });
            if (channels.back()->shakes_hands()) {
                data = rdata_.get();
                has_error = channels.back()->payload.is_set();
            }
            device_.tick();
            std::for_each(done.begin(), done.end(), [](const Channel* one) { one->ours.set(0); });
            open -= done.size();
        }
        expect_no_error(has_error, address);
        return data;
    }

    Device& device_;
    Channel aw_, w_, b_, ar_, r_;
    Line wstrb_, rdata_;
};

}  // namespace

std::unique_ptr<Bus> connect_bus(Device& device, const BusDescription& description) {
    const Wiring wiring(device, description);
    switch (description.kind) {
        case BusKind::Select:
            return std::make_unique<SelectBus>(device, wiring, description.read_delay);
        case BusKind::Apb:
            return std::make_unique<ApbBus>(device, wiring);
        case BusKind::Wishbone:
            return std::make_unique<WishboneBus>(device, wiring);
        default:
            return std::make_unique<Axi4LiteBus>(device, wiring);
    }
}

}  // namespace obu::rtl
