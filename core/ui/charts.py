"""Plotly figures of traces. The page draws them, in the colours of its theme."""

import html
from collections.abc import Mapping, Sequence
from itertools import accumulate

import plotly.graph_objects as go

from core.emotion.trace import TurnTrace
from core.ui.palette import colour

_WORDS_OF_THE_WINNER = 5
_WORDS_OF_THE_OTHERS = 2
_SPEAKER_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star")
_SPEAKER_DASHES = ("solid", "dot", "dash", "dashdot")
FAINT = "rgba(139, 147, 161, 0.22)"


def label_words(shares: Mapping[str, Mapping[str, float]]) -> go.Figure:
    """Under each class's bar its words lie end to end, so that they are seen to add up to it."""
    figure = figure_with(margin={"l": 0, "r": 0, "t": 2, "b": 2})
    names: list[str] = []
    winner = max(shares, key=lambda label: sum(shares[label].values()))
    for label, words in shares.items():
        ranked = sorted(words.items(), key=lambda word: -word[1])
        named = _WORDS_OF_THE_WINNER if label == winner else _WORDS_OF_THE_OTHERS
        parts, rest = ranked[:named], ranked[named:]
        if rest:
            parts.append((f"{len(rest)} more", sum(share for _, share in rest)))
        values = [share for _, share in parts]
        figure.add_bar(
            name=literal(label),
            y=[len(names) + row for row in range(len(parts) + 1)],
            x=[sum(values), *values],
            base=[0, 0, *accumulate(values[:-1])],
            text=[f"<b>{sum(values):.1%}</b>", *(f"{value:.1%}" for value in values)],
            marker={"color": colour(label), "opacity": [1] + [0.55] * len(parts)},
        )
        names += [f"<b>{literal(label).upper()}</b>", *(literal(word) for word, _ in parts)]
    return as_ranking(figure, names)


def distribution(probabilities: Mapping[str, float]) -> go.Figure:
    figure = figure_with(margin={"l": 0, "r": 0, "t": 2, "b": 2})
    figure.add_bar(
        y=list(range(len(probabilities))),
        x=list(probabilities.values()),
        text=[f"{value:.0%}" for value in probabilities.values()],
        marker_color=[colour(label) for label in probabilities],
    )
    return as_ranking(figure, [literal(label) for label in probabilities])


def timeline(turns: Mapping[int, TurnTrace], selected: int | None) -> go.Figure:
    """A line for each speaker. A point's `customdata` is its turn, for clicks."""
    labels = list(next(iter(turns.values())).probabilities)
    figure = figure_with(margin={"l": 0, "r": 8, "t": 4, "b": 0})
    speakers = dict.fromkeys(turn.speaker for turn in turns.values())
    for order, speaker in enumerate(speakers):
        own = {index: turn for index, turn in turns.items() if turn.speaker == speaker}
        figure.add_scatter(
            name=literal((speaker or "unnamed")[:24]),
            x=[index + 1 for index in own],
            y=[list(turn.probabilities).index(turn.label) for turn in own.values()],
            customdata=list(own),
            hovertext=[
                f"{literal(turn.label)}: {literal(turn.text[:70])}" for turn in own.values()
            ],
            hoverinfo="text+name",
            mode="lines+markers",
            line={"color": colour("neutral"), "width": 1.5, "dash": _cycle(_SPEAKER_DASHES, order)},
            marker={
                "color": [colour(turn.label) for turn in own.values()],
                "symbol": _cycle(_SPEAKER_SYMBOLS, order),
                "size": 13,
            },
        )
    if selected is not None and selected in turns:
        figure.add_vrect(
            selected + 0.7, selected + 1.3, fillcolor=FAINT, line_width=0, layer="below"
        )
    figure.update_xaxes(showgrid=False, tickformat="d", dtick=max(1, len(turns) // 15))
    figure.update_yaxes(_rows([literal(label) for label in labels]), gridcolor=FAINT)
    return figure.update_layout(showlegend=True)


def figure_with(**layout: object) -> go.Figure:
    axis = {"fixedrange": True, "automargin": True, "zeroline": False}
    return go.Figure(
        layout={"template": "none", "showlegend": False, "xaxis": axis, "yaxis": axis} | layout
    )


def literal(text: str) -> str:
    """Plotly reads tags in its labels, and shows `&quot;` as it is."""
    return html.escape(text, quote=False)


def as_ranking(figure: go.Figure, names: Sequence[str]) -> go.Figure:
    figure.update_traces(
        orientation="h", textposition="outside", constraintext="none", hoverinfo="skip"
    )
    figure.update_xaxes(range=[0, 1.28], visible=False)
    figure.update_yaxes(_rows(names), showgrid=False)
    return figure.update_layout(barmode="overlay", bargap=0.22)


def _rows(names: Sequence[str]) -> dict[str, object]:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "ticklabelstandoff": 6,
        "ticklabeloverflow": "allow",
        "range": [len(names) - 0.5, -0.5],
    }


def _cycle(choices: Sequence[str], order: int) -> str:
    return choices[order % len(choices)]
