#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>
#include <memory>

#include "models/lib/files/files.h"
#include "models/processors/rv32/dwarf_reader.h"
#include "obusim/errors.h"

namespace obu::rv32 {
namespace {

constexpr std::string_view kHowToBuild = "build it with -march=rv32imc -mabi=ilp32";

[[noreturn]] void refuse_elf(const Image& image, std::string_view cause, std::string_view advice) {
    throw InputError(fmt::format("{}: {}; {}", image.name, cause, advice));
}

[[noreturn]] void refuse_damaged(const Image& image) {
    refuse_elf(image, "the ELF file is cut short or damaged", "build it again");
}

GElf_Ehdr read_header(Elf* elf, const Image& image) {
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) == nullptr) {
        refuse_elf(image, "this is no ELF file", "give the program as the linker wrote it");
    }
    if (header.e_machine != EM_RISCV || header.e_ident[EI_DATA] != ELFDATA2LSB) {
        refuse_elf(image, "this program is not for a little-endian RISC-V",
                   "build it with riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32");
    }
    if (header.e_ident[EI_CLASS] != ELFCLASS32) {
        refuse_elf(image, "this is a 64-bit program, and the core has 32 bits", kHowToBuild);
    }
    if ((header.e_flags & EF_RISCV_FLOAT_ABI) != 0) {
        refuse_elf(image, "this program needs a floating-point unit, which the core lacks", kHowToBuild);
    }
    if (header.e_type != ET_EXEC) {
        refuse_elf(image, "this is an object file or a library", "link it into a static program");
    }
    return header;
}

/// A linker may put the file's own headers in front of the first section, below the start of the memory.
void drop_headers(Segment& segment, const std::vector<GElf_Shdr>& sections) {
    std::uint32_t skipped = segment.content.size();
    for (const GElf_Shdr& section : sections) {
        if ((section.sh_flags & SHF_ALLOC) != 0 && section.sh_size > 0 &&
            section.sh_addr >= segment.address) {
            skipped = std::min<std::uint32_t>(skipped, section.sh_addr - segment.address);
        }
    }
    segment = {segment.load_address + skipped, segment.content.substr(skipped), segment.address + skipped,
               segment.bytes - skipped};
}

void read_segments(Elf* elf, const GElf_Ehdr& header, const std::vector<GElf_Shdr>& sections,
                   const std::string& bytes, Image& image) {
    for (int index = 0; index < header.e_phnum; ++index) {
        GElf_Phdr part;
        if (gelf_getphdr(elf, index, &part) == nullptr) {
            refuse_damaged(image);
        }
        if (part.p_type != PT_LOAD || part.p_memsz == 0) {
            continue;
        }
        if ((part.p_filesz > 0 && part.p_offset + part.p_filesz > bytes.size()) ||
            part.p_filesz > part.p_memsz ||
            std::max(part.p_vaddr + part.p_memsz, part.p_paddr + part.p_filesz) > std::uint64_t{1} << 32) {
            refuse_damaged(image);
        }
        Segment segment{static_cast<std::uint32_t>(part.p_paddr),
                        part.p_filesz > 0 ? bytes.substr(part.p_offset, part.p_filesz) : "",
                        static_cast<std::uint32_t>(part.p_vaddr), static_cast<std::uint32_t>(part.p_memsz)};
        if (part.p_offset == 0 && !sections.empty()) {
            drop_headers(segment, sections);
        }
        if (segment.bytes > 0) {
            image.segments.push_back(std::move(segment));
        }
    }
    if (image.segments.empty()) {
        refuse_elf(image, "this program has nothing to load", "check the linker script");
    }
}

/// `labels` gets the names in the code that have no size.
void read_symbols(Elf* elf, Elf_Scn* table, const GElf_Shdr& header, Image& image,
                  std::map<std::uint32_t, std::string>& labels) {
    Elf_Data* data = elf_getdata(table, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
        const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
        const unsigned type = GELF_ST_TYPE(symbol.st_info);
        // The assembler's own names begin with one of these two.
        if (name == nullptr || *name == '\0' || *name == '$' || *name == '.' || type > STT_FUNC ||
            symbol.st_shndx == SHN_UNDEF) {
            continue;
        }
        const auto address = static_cast<std::uint32_t>(symbol.st_value);
        // Global symbols come last, and so win.
        image.symbols[name] = address;
        if (type == STT_OBJECT || symbol.st_shndx == SHN_ABS || !image.is_code(address)) {
            continue;
        }
        if (type == STT_FUNC && symbol.st_size > 0) {
            image.functions[address] = {name,
                                        {address, static_cast<std::uint32_t>(address + symbol.st_size)}};
        } else {
            labels[address] = name;
        }
    }
}

void add_labels(const std::map<std::uint32_t, std::string>& labels, Image& image) {
    // From the top, so that each ends where the next begins.
    for (auto label = labels.rbegin(); label != labels.rend(); ++label) {
        const std::uint32_t address = label->first;
        if (image.function_at(address) != nullptr) {
            continue;
        }
        std::uint32_t end = std::find_if(image.code.begin(), image.code.end(), [address](CodeRange range) {
                                return range.holds(address);
                            })->end;
        if (const auto next = image.functions.upper_bound(address); next != image.functions.end()) {
            end = std::min(end, next->first);
        }
        image.functions[address] = {label->second, {address, end}, true};
    }
}

}  // namespace

Image read_elf(const std::string& path) {
    return parse_elf(path, read_file(path));
}

Image parse_elf(const std::string& path, std::string bytes) {
    Image image;
    image.name = path;
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(bytes.data(), bytes.size()), elf_end);
    const GElf_Ehdr header = read_header(elf.get(), image);
    image.entry = static_cast<std::uint32_t>(header.e_entry);
    if (header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize > bytes.size()) {
        refuse_damaged(image);
    }

    std::vector<GElf_Shdr> sections;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
        const GElf_Shdr* found = gelf_getshdr(section, &sections.emplace_back());
        if (found == nullptr) {
            refuse_damaged(image);
        }
        if ((found->sh_flags & SHF_EXECINSTR) != 0 && found->sh_size <= bytes.size()) {
            image.code.push_back({static_cast<std::uint32_t>(found->sh_addr),
                                  static_cast<std::uint32_t>(found->sh_addr + found->sh_size)});
        }
    }
    read_segments(elf.get(), header, sections, bytes, image);

    std::map<std::uint32_t, std::string> labels;
    for (std::size_t index = 0; index < sections.size(); ++index) {
        if (sections[index].sh_type == SHT_SYMTAB) {
            read_symbols(elf.get(), elf_getscn(elf.get(), index + 1), sections[index], image, labels);
        }
    }
    add_labels(labels, image);
    read_dwarf(elf.get(), image);
    return image;
}

}  // namespace obu::rv32
