"""Puts on record a command that ran against a lesson which the session had been told."""

from daemon.app import App
from daemon.notices import Occasion
from echokeep.features.deliveries.heeding import note_run


def command_ran(app: App, occasion: Occasion) -> None:
    if occasion.hook.command and occasion.hook.event in ("post-tool-use", "post-tool-use-failure"):
        note_run(app, occasion.hook)


LISTENERS = (command_ran,)
