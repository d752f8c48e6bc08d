"""The #include lines and the link lists follow the layers of docs/architecture.md.

A linker that forgives a wrong order of static libraries hides a missing link, and one include path serves
every folder, so the build alone checks neither.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

INCLUDE_ROOTS = ["include", "models", "platform", "sw"]
PLAIN_C = ["sw/driver", "sw/firmware/c"]
SYSTEMC = "SystemC::systemc"
THIRD_PARTIES = {
    "CLI/": "CLI11::CLI11",
    "elfutils/": "PkgConfig::ELFUTILS",
    "expat.h": "EXPAT::EXPAT",
    "fmt/": "fmt::fmt",
    "gelf.h": "PkgConfig::ELFUTILS",
    "gmp": "PkgConfig::GMP",
    "nlohmann/": "nlohmann_json::nlohmann_json",
    "openssl/": "OpenSSL::Crypto",
    "pcap": "PkgConfig::PCAP",
    "systemc": SYSTEMC,
    "thread": "Threads::Threads",
    "tlm": SYSTEMC,
    "toml++/": "tomlplusplus::tomlplusplus",
    "zlib.h": "ZLIB::ZLIB",
}


@dataclass
class Target:
    folder: Path
    # Its headers in include/obusim.
    api: list
    links: set
    public_links: set


@pytest.fixture(scope="module")
def targets(build_folder):
    def target(fields):
        public = {name for name in fields["INTERFACE_LINK_LIBRARIES"].split() if "LINK_ONLY" not in name}
        links = public | set(fields["LINK_LIBRARIES"].split())
        return Target(Path(fields["SOURCE_DIR"]), fields["OBUSIM_API"].split(), links, public)

    described = json.loads((build_folder / "targets.json").read_text())
    return {name: target(fields) for name, fields in described.items()}


@pytest.fixture(scope="module")
def layers(checkout):
    """The manual's folders in order, each with what its row says."""
    text = (checkout / "docs/architecture.md").read_text().split("## The code")[1].split("\n## ")[0]
    folders = {}
    for names, meaning in re.findall(r"^\| (`.*?) \| (.*) \|$", text, re.MULTILINE):
        root = Path()
        for name in re.findall("`(.*?)`", names):
            folder = Path(name) if "/" in name else root / name
            root = folder.parent
            folders[folder] = meaning
    return folders


def layer_of(target, layers):
    """The innermost folder of the manual that holds it, if any does."""
    return next((folder for folder in [target.folder, *target.folder.parents] if folder in layers), None)


def reached(targets, names, through):
    found = set(names)
    for name in names & targets.keys():
        found |= reached(targets, getattr(targets[name], through), through)
    return found


def owner(targets, file):
    if file.parts[0] == "include":
        [name] = [name for name, target in targets.items() if file.name in target.api]
        return name
    return max(
        (len(target.folder.parts), name) for name, target in targets.items() if target.folder in file.parents
    )[-1]


def test_the_manual_lists_every_folder(targets, layers):
    assert {layer_of(target, layers) for target in targets.values()} <= layers.keys()


def test_a_folder_links_only_to_those_before_it(targets, layers):
    rank = {name: list(layers).index(layer_of(target, layers)) for name, target in targets.items()}
    upward = [
        f"{name} links {link}"
        for name, target in targets.items()
        for link in target.links & targets.keys()
        if rank[link] > rank[name]
    ]
    assert upward == []
    # Within a layer, such as among the engines, there is no cycle either.
    TopologicalSorter({name: target.links for name, target in targets.items()}).prepare()


def test_a_target_links_what_it_includes_and_in_public_if_its_api_does(checkout, targets):
    files = [
        file
        for root in INCLUDE_ROOTS
        for file in (checkout / root).rglob("*")
        if file.suffix in (".h", ".cpp") and not {checkout / name for name in PLAIN_C} & set(file.parents)
    ]
    assert files
    owners = {file: owner(targets, file.relative_to(checkout)) for file in files}
    own_headers = {
        file.relative_to(checkout).as_posix().removeprefix("include/"): owners[file] for file in files
    }

    def provider(included):
        """None for a header of the standard library or the system."""
        others = (name for start, name in THIRD_PARTIES.items() if included.startswith(start))
        return own_headers.get(included) or next(others, None)

    missing = set()
    for file, name in owners.items():
        is_public = file.is_relative_to(checkout / "include")
        links = targets[name].public_links if is_public else targets[name].links
        visible = reached(targets, links, "public_links") | {name, None}
        for included in re.findall(r'^#include ["<](.*)[">]', file.read_text(), re.MULTILINE):
            if (needed := provider(included)) not in visible:
                missing.add(f"{name} needs {'PUBLIC ' * is_public}{needed} for {file.name}")
    assert not missing, "\n".join(sorted(missing))


def test_plain_folders_and_engines_need_no_systemc(targets, layers):
    plain = {name for name, target in targets.items() if "No SystemC" in layers[layer_of(target, layers)]}
    assert plain
    for name in plain | {"obusim_ecdsa", "obusim_assembler"}:
        assert SYSTEMC not in reached(targets, {name}, "links"), name


def test_no_two_headers_define_the_same_type(checkout):
    """No compiler notices, until some file includes both."""
    homes = defaultdict(list)
    for header in (file for root in INCLUDE_ROOTS for file in (checkout / root).rglob("*.h")):
        namespaces = []
        for line in header.read_text().splitlines():
            if opened := re.match(r"namespace ([\w:]+) \{", line):
                namespaces.append(opened[1])
            elif line.startswith("}  // namespace"):
                namespaces.pop()
            elif defined := re.match(r"(?:class|struct|enum class|using) (\w+) ", line):
                homes["::".join([*namespaces, defined[1]])].append(header.name)
    assert "obu::Obu" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
