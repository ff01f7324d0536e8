"""Picks the renderer for a forecast or a story."""

from typing import Literal

from faultcast.bot.report.forecast import wording
from faultcast.bot.report.forecast.page import render_page
from faultcast.bot.report.forecast.schema import Forecast, Story
from faultcast.bot.report.forecast.text import forecast_text, story_text
from faultcast.bot.report.render.comment import templates
from faultcast.bot.report.render.formats import json_line
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.render.wording import short_names

ForecastFormat = Literal["text", "markdown", "json", "html"]
_PLANNED_IN_MARKDOWN = 100


def render_forecast(
    forecast: Forecast, format: ForecastFormat, colour: bool = False, links: Links | None = None
) -> str:
    """The forecast in this format. Only Markdown uses `links`."""
    if format == "json":
        return json_line(forecast.model_dump_json(indent=2))
    if format == "text":
        return forecast_text(forecast, colour)
    if format == "html":
        return render_page(forecast)
    files = wording.in_view(forecast)[: wording.SHOWN_FILES]
    planned = forecast.plan.functions[:_PLANNED_IN_MARKDOWN]
    return _markdown(
        "forecast.md.j2",
        forecast=forecast,
        files=files,
        planned=planned,
        names=short_names(
            [
                *(file.path for file in files),
                *(function.path for function in planned),
                *wording.release_paths(forecast),
            ]
        ),
        words=wording,
        links=links,
    )


def render_story(story: Story, format: ForecastFormat, colour: bool = False) -> str:
    if format == "json":
        return json_line(story.model_dump_json(indent=2))
    if format == "markdown":
        return _markdown("story.md.j2", story=story, words=wording, links=None)
    return story_text(story, colour)


def _markdown(template: str, **values: object) -> str:
    return templates().get_template(template).render(values).strip() + "\n"
