"""Plotly figures of a run."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from core.ui.charts import FAINT, as_ranking, figure_with
from core.ui.palette import colour

# Legible on both themes' cards, and the colour of no label.
_INDIGO = "#7471f0"


def calibration(bins: pd.DataFrame) -> go.Figure:
    """A dot's area grows with its bin, so that a stray one is not taken for a trend."""
    figure = figure_with(margin={"l": 0, "r": 14, "t": 4, "b": 0})
    figure.add_scatter(
        x=[0, 1],
        y=[0, 1],
        mode="lines",
        line={"color": colour("neutral"), "width": 1, "dash": "dot"},
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=bins["confidence"].tolist(),
        y=bins["accuracy"].tolist(),
        mode="lines+markers",
        line={"color": _INDIGO, "width": 1.5},
        marker={"size": (5 + 13 * (bins["size"] / bins["size"].max()) ** 0.5).tolist()},
        cliponaxis=False,
        hovertext=[
            f"{row.confidence:.0%} sure, {row.accuracy:.0%} right, of {row.size:,}"
            for row in bins.itertuples()
        ],
        hoverinfo="text",
    )
    axis = {"range": [-0.04, 1.06], "tickformat": ".0%", "dtick": 0.5, "gridcolor": FAINT}
    axis |= {"title_standoff": 6, "title_font_size": 12}
    figure.update_xaxes(**axis, title_text="confidence")
    return figure.update_yaxes(**axis, title_text="accuracy")


def errors_by_step(counts: Mapping[str, int]) -> go.Figure:
    """A bar's `customdata` is its place in `counts`, for clicks."""
    places, most = list(range(len(counts))), max(counts.values(), default=1)
    figure = figure_with(margin={"l": 0, "r": 0, "t": 2, "b": 2})
    figure.add_bar(
        y=places,
        x=[count / most for count in counts.values()],
        text=[f"{count:,}" for count in counts.values()],
        customdata=places,
        marker_color=_INDIGO,
    )
    # Plotly reports no click on a trace whose hover is skipped.
    return as_ranking(figure, list(counts)).update_traces(hoverinfo="none")
