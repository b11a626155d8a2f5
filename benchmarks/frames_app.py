"""The baseline in the browser: the opening scene as one `st.plotly_chart` with frames."""

import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

import costlib
from costlib.samples import sample_table

st.set_page_config(layout="wide")
rate = float(st.sidebar.text_input("Learning rate", "0.1"))

data = costlib.Dataset.from_frame(sample_table("line").frame, ["car_age"], "price")
run = costlib.descend(costlib.Objective(data, standardize=False), learning_rate=rate)
land, x = costlib.landscape(run), data.x[:, 0]


def moving(step: int) -> list[go.Scatter | go.Scatter3d]:
    (w, b), costs = run.params[: step + 1].T, run.costs[: step + 1]
    fitted = w[-1] * x + b[-1]
    ends = [[(at, at, None), (y, p, None)] for at, y, p in zip(x, data.y, fitted, strict=True)]
    residuals = [[value for pair in ends for value in pair[axis]] for axis in (0, 1)]
    return [
        go.Scatter(x=x, y=fitted, mode="lines"),
        go.Scatter(x=residuals[0], y=residuals[1], mode="lines"),
        go.Scatter3d(x=w, y=b, z=costs, marker={"size": 2}),
        go.Scatter(y=costs, mode="lines"),
        go.Scatter(x=w, y=b, mode="lines+markers"),
    ]


figure = make_subplots(2, 2, specs=[[{}, {"type": "scene"}], [{}, {}]])
figure.add_trace(go.Scatter(x=x, y=data.y, mode="markers"), 1, 1)
figure.add_trace(go.Surface(x=land.u, y=land.v, z=land.costs, showscale=False), 1, 2)
figure.add_trace(go.Contour(x=land.u, y=land.v, z=land.costs, showscale=False), 2, 2)
figure.add_traces(moving(0), rows=[1, 1, 1, 2, 2], cols=[1, 1, 2, 1, 2])
figure.frames = [go.Frame(data=moving(k), traces=[3, 4, 5, 6, 7]) for k in range(len(run.costs))]
pace = {"frame": {"duration": 0, "redraw": True}, "transition": {"duration": 0}}
play = {"label": "Play", "method": "animate", "args": [None, pace]}
figure.update_layout(
    title=f"rate {rate}", showlegend=False, updatemenus=[{"type": "buttons", "buttons": [play]}]
)
st.plotly_chart(figure, height=560)
