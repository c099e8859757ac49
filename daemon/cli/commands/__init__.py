"""Each module here holds a `typer.Typer` named `app`, whose commands join the top level."""
