"""Picks the renderer for a forecast or a story."""

from typing import Literal

from faultcast.bot.report.forecast import text
from faultcast.bot.report.forecast.schema import Forecast, Story
from faultcast.bot.report.render.comment import templates
from faultcast.bot.report.render.formats import json_line
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.render.wording import short_names

ForecastFormat = Literal["text", "markdown", "json", "html"]
_PLANNED_IN_MARKDOWN = 100


def render_forecast(
    forecast: Forecast, format: ForecastFormat, colour: bool = False, links: Links | None = None
) -> str:
    if format == "json":
        return json_line(forecast.model_dump_json(indent=2))
    if format == "text":
        return text.forecast_text(forecast, colour)
    files, planned = (
        text.in_view(forecast)[: text.SHOWN_FILES],
        forecast.plan.paths[:_PLANNED_IN_MARKDOWN],
    )
    tests = [test.path for test in forecast.since.tests] if forecast.since else []
    page = (
        templates()
        .get_template("forecast.md.j2")
        .render(
            forecast=forecast,
            files=files,
            planned=planned,
            modules=forecast.modules[: text.SHOWN_MODULES],
            names=short_names([*(file.path for file in files), *planned, *tests]),
            summary=text.summary(forecast),
            plan_summary=text.plan_summary(forecast),
            links=links,
        )
    )
    return page.strip() + "\n"


def render_story(story: Story, format: ForecastFormat, colour: bool = False) -> str:
    if format == "markdown":
        return (
            templates().get_template("story.md.j2").render(story=story, links=None).strip() + "\n"
        )
    return (
        json_line(story.model_dump_json(indent=2))
        if format == "json"
        else text.story_text(story, colour)
    )
