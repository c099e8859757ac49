"""Filling the templates. Every value is escaped unless `texts` made it."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse

from daemon.web import texts, verdicts, words

_templates = Environment(
    loader=PackageLoader("daemon.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["words"] = words
_templates.tests["titled_by_its_text"] = texts.titled_by_its_text
_templates.tests["worth_marking"] = texts.worth_marking
_templates.tests["trigger_tag"] = lambda tag: tag.startswith("when:")
for function in (
    *(texts.differing, texts.excerpt, texts.inline, texts.markdown, texts.visible, verdicts.fingerprint),
    *(words.counted, words.day, words.duration, words.from_home, words.happening, words.local_time),
    *(words.path_end, words.relative_time, words.sentence, words.session_name),
):
    _templates.filters[function.__name__] = function
_templates.filters["thousands"] = "{:,}".format


def render(template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(values), status)
