"""The frame of a report. Every method takes plain text and escapes it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib import resources
from typing import NamedTuple

from plotly.offline import get_plotlyjs

from ..simulator import terms
from .plots import Plot

VIEW_JOINT = "\t"
_MAX_TABLE_ROWS = 2000
# The browser itself keeps the page off the network.
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


class TableCell(NamedTuple):
    text: str
    order: float | None = None
    """What a column of numbers is sorted by."""
    aside: str = ""
    style: str = ""

    def html(self) -> str:
        order = "" if self.order is None else f' data-order="{float(self.order)!r}"'
        aside = f" <small>{escape(self.aside)}</small>" if self.aside else ""
        return f'<td class="{self.style}"{order}>{escape(self.text)}{aside}</td>'


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


class Page:
    def __init__(self, title: str, subtitle: str) -> None:
        self._title = title
        self._parts = [f"<header><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>"]
        self.plots: dict[str, Mapping[str, Plot]] = {}
        """By name, and then by the view that a menu chooses."""

    def verdict(self, sentence: str, mood: str, notes: Iterable[str] = ()) -> None:
        more = "".join(f"<p>{escape(note)}</p>" for note in notes)
        self._parts.append(f'<div class="verdict {mood}"><strong>{escape(sentence)}</strong>{more}</div>')

    def tiles(self, tiles: Mapping[str, str]) -> None:
        cells = "".join(f"<div><b>{escape(value)}</b>{escape(name)}</div>" for name, value in tiles.items())
        self._parts.append(f'<div class="tiles">{cells}</div>')

    def section(self, heading: str, note: str = "") -> None:
        self._parts.append(f"<h2>{escape(heading)}</h2>")
        if note:
            self.note(note)

    def note(self, text: str) -> None:
        self._parts.append(f'<p class="note">{escape(text)}</p>')

    def items(self, texts: Iterable[str]) -> None:
        self._parts.append(
            f'<ul class="card wide">{"".join(f"<li>{escape(text)}</li>" for text in texts)}</ul>'
        )

    def origin(self, version: str | None) -> None:
        """Stored figures are shown as they were, so say if another simulator made them."""
        if version not in (None, terms().version):
            self.note(
                f"These figures were made by obusim {version}, and this is {terms().version}. Its changelog "
                "lists the results that have been corrected since; run again to get today's."
            )

    def drawing(self, svg: str) -> None:
        self._parts.append(f'<div class="card wide">{svg}</div>')

    def menu(self, group: str, views: Mapping[str, Sequence[str]]) -> None:
        """A menu for each caption. Their choices, joined by VIEW_JOINT, name the group's view."""
        menus = []
        for caption, parts in views.items():
            options = "".join(f'<option value="{escape(part)}">{escape(part)}</option>' for part in parts)
            if len(parts) > 1:
                menus.append(
                    f'<label>{escape(caption)} <select data-group="{group}">{options}</select></label>'
                )
        if menus:
            self._parts.append(f'<div class="note menus">{"".join(menus)}</div>')

    def plot(self, name: str, views: Plot | Mapping[str, Plot], group: str = "") -> None:
        self.plots[name] = {"": views} if isinstance(views, Plot) else views
        rows = max(plot.rows for plot in self.plots[name].values())
        card, size = ("card wide", f' style="height: {130 + 30 * rows}px"') if rows else ("card", "")
        self._parts.append(
            f'<div class="{card}"><div class="plot"{size} data-name="{escape(name)}" data-group="{group}">'
            "</div></div>"
        )

    def table(self, columns: Sequence[str], rows: Sequence[Sequence[TableCell]], folded: str = "") -> None:
        shown = rows[:_MAX_TABLE_ROWS]
        head = "".join(
            f'<th class="{"number" if any(row[i].order is not None for row in shown) else ""}">'
            f"<button>{escape(column)}</button></th>"
            for i, column in enumerate(columns)
        )
        body = "".join(f"<tr>{''.join(cell.html() for cell in row)}</tr>\n" for row in shown)
        table = (
            f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
        )
        if folded:
            table = f"<details><summary>{escape(folded)}</summary>{table}</details>"
        self._parts.append(f'<div class="card wide">{table}</div>')
        if len(shown) < len(rows):
            self.note(f"These are the first {len(shown):,} of {len(rows):,} rows. The CSV files have all.")

    def html(self) -> str:
        plots = {
            name: [[view, plot.figure()] for view, plot in views.items()]
            for name, views in self.plots.items()
        }
        data = json.dumps(plots, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
        body = "\n".join(self._parts)
        return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="obusim-explore">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(self._title)}</title><link rel="icon" href="data:,">
<style>{_asset("page.css")}</style></head>
<body><main>
{body}
</main>
<script type="application/json" id="plots">{data}</script>
<script>{get_plotlyjs()}</script>
<script>{_asset("page.js")}</script>
</body></html>
"""
