"""The picture that `/stats` posts."""

import io
import threading
from datetime import date

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.storage.scores import Trend
from inference.orders import Rendered

WIDTH, HEIGHT, DPI = 1200, 860, 170
PAGE, INK, QUIET, LINE = "#faf7f0", "#221c33", "#655e75", "#e2dccd"
YELLOW, PURPLE, GREY = "#ffc21a", "#5b3df5", "#aca5c0"
DRAWING = threading.Lock()  # matplotlib is not thread-safe


def draw_trend(trend: Trend) -> Rendered:
    file = io.BytesIO()
    with DRAWING:
        _figure(trend).savefig(file, format="png")
    return Rendered(file.getvalue(), "png", "image/png", WIDTH, HEIGHT, animated=False)


def _figure(trend: Trend) -> Figure:
    days = trend.days
    figure = Figure((WIDTH / DPI, HEIGHT / DPI), DPI, facecolor=PAGE)
    spacing = {"left": 0.1, "right": 0.95, "top": 0.89, "bottom": 0.09, "hspace": 0.42}
    rate, votes = figure.subplots(2, sharex=True, height_ratios=[3, 2], gridspec_kw=spacing)
    places = range(len(days))

    voted = [at for at in places if days[at].votes]
    dots = [days[at].laugh_rate for at in voted]
    rate.scatter(voted, dots, 20, YELLOW, clip_on=False, zorder=3, label="Each day")
    line = [float("nan") if week.laugh_rate is None else week.laugh_rate for week in trend.weeks]
    rate.plot(places, line, color=PURPLE, linewidth=2.5, clip_on=False, label="Over seven days")
    rate.set(ylim=(0, 1), yticks=[0, 0.25, 0.5, 0.75, 1])
    rate.yaxis.set_major_formatter(PercentFormatter(1))

    laughs = [day.laughs for day in days]
    votes.bar(places, laughs, color=YELLOW, label="Laughs")
    votes.bar(places, [day.groans for day in days], bottom=laughs, color=GREY, label="Groans")
    votes.set_ylim(0, max(3, *(day.votes for day in days)) * 1.05)
    votes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    dates = {at: date.fromisoformat(days[at].label) for at in places[::-7]}
    votes.set_xticks(list(dates), [f"{day.day} {day:%b}" for day in dates.values()])

    for axes, title in [(rate, "Laugh rate"), (votes, "Votes")]:
        axes.set(facecolor=PAGE, axisbelow=True)
        axes.set_title(title, loc="left", color=INK, fontsize=14, fontweight="bold", pad=14)
        axes.spines[:].set_visible(False)
        axes.grid(axis="y", color=LINE)
        axes.tick_params(colors=QUIET, length=0, pad=6)
        axes.legend(
            loc="lower right", bbox_to_anchor=(1, 1.02), ncols=2, frameon=False, labelcolor=QUIET
        )
    return figure
